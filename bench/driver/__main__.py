"""The command line."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from .contenders import Contender, native, standard
from .markdown import table
from .race import Results, race
from .report import describe_in_a_line, describe_results, describe_sample
from .rows import ROWS, Row
from .runner import RunnerError, Sample, start_runner
from .simulation import MAX_CORES, SIMULATED_ROWS, SimulatedRow, simulate, simulated_contenders
from .summary import summarize
from .variants import Variant, all_variants

Named = TypeVar("Named", Row, SimulatedRow, Contender, Variant)
Race = Callable[[Row, Sequence[Contender]], Results]


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def core_counts(text: str) -> list[int]:
    counts = [count(word) for word in text.split(",")]
    if max(counts) > MAX_CORES:
        raise argparse.ArgumentTypeError(f"there can be at most {MAX_CORES} cores")
    return counts


def _names(items: Sequence[Named]) -> str:
    return ", ".join(dict.fromkeys(item.name for item in items))


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/run", description="Races Bobbin against other pools in one interleaved run.",
        epilog="example: bench/run build --rows roundtrip --contenders bobbin,moodycamel")
    add = parser.add_argument
    add("build", type=Path, metavar="BUILD_DIR", help="a build made with -DBOBBIN_BENCH=ON")
    add("-r", "--rows", metavar="A,B", help=f"of {_names(ROWS)}")
    add("-c", "--contenders", metavar="A,B", help=f"of {_names(standard(Path(), 1))}")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("-w", "--wide", metavar="A,B", nargs="?", const="",
            help=f"race these variants, or all, instead: {_names(all_variants(Path(), 1))}")
    instead("--simulate", metavar="CORES,...", type=core_counts,
            help=f"run on simulated machines instead, where the rows are {_names(SIMULATED_ROWS)}"
                 f" and the contenders {_names(simulated_contenders(Path()))}")
    add("--grain", metavar="NS", type=count, default=1000,
        help="the mean length of a simulated piece of work (default: %(default)s)")
    add("-n", "--rounds", type=count, default=11, help="samples of each (default: %(default)s)")
    add("-t", "--threads", type=count, default=len(os.sched_getaffinity(0)),
        help="in each pool (default: one for each CPU, %(default)s)")
    add("--tasks", type=count, help="in a sample, in place of the row's own number")
    add("-v", "--verbose", action="store_true", help="print each sample as it is taken")
    return parser


def _pick(parser: argparse.ArgumentParser, known: Sequence[Named],
          names: str | None) -> list[Named]:
    choices = [item.name for item in known]
    wanted = names.split(",") if names else choices
    for name in wanted:
        if name not in choices:
            parser.error(f"'{name}' is not one of {_names(known)}")
    return [item for item in known if item.name in wanted]


def _entrants(row: Row, contenders: Sequence[Contender]) -> list[Contender]:
    return [contender for contender in contenders if row.name in contender.rows]


def _race_rows(rows: Sequence[Row], contenders: Sequence[Contender], run: Race) -> None:
    races = []
    for row in rows:
        if entrants := _entrants(row, contenders):
            print(f"\n{row.name}: {row.tasks:,} {row.summary}", flush=True)
            races.append(run(row, entrants))
            print(*describe_results(races[-1]), sep="\n", flush=True)
    print("", *table(summarize(races)), sep="\n")


def _race_variants(rows: Sequence[Row], variants: Sequence[Variant], run: Race) -> None:
    for variant in variants:
        print(f"\n{variant.name}", flush=True)
        for row in (row for row in rows if row.name in variant.rows):
            shortened = replace(row, tasks=min(row.tasks, variant.max_tasks))
            results = run(shortened, _entrants(row, variant.contenders))
            print(describe_in_a_line(results), flush=True)


def _simulate(parser: argparse.ArgumentParser, options: argparse.Namespace, programs: Path) -> None:
    rows = _pick(parser, SIMULATED_ROWS, options.rows)
    contenders = _pick(parser, simulated_contenders(programs), options.contenders)
    print(f"Simulated, with pieces of about {options.grain:,} ns.",
          "A percentage is the share of all cores' time that went into them.",
          "A time is the CPU that each burst cost beyond them.", "", sep="\n")
    for line in table(simulate(rows, contenders, options.simulate, options.grain)):
        print(line, flush=True)


def _measure(parser: argparse.ArgumentParser, options: argparse.Namespace, programs: Path) -> None:
    def observe(contender: Contender, sample: Sample, cache_line_ns: Sequence[float]) -> None:
        if options.verbose:
            print(describe_sample(contender, sample, cache_line_ns), flush=True)

    rows = _pick(parser, ROWS, options.rows)
    rows = [replace(row, tasks=options.tasks or row.tasks) for row in rows]
    contenders = _pick(parser, standard(programs, options.threads), options.contenders)
    variants = _pick(parser, all_variants(programs, options.threads), options.wide)
    print(f"Pools of {options.threads} threads on {len(os.sched_getaffinity(0))} CPUs."
          " Figures are medians; a ratio above 1 is better.")
    with start_runner("serial", native(programs, 1, "serial").command) as serial:
        def run(row: Row, entrants: Sequence[Contender]) -> Results:
            return race(row, entrants, options.rounds, serial, observe)

        if options.wide is None:
            _race_rows(rows, contenders, run)
        else:
            _race_variants(rows, variants, run)


def main() -> None:
    parser = _make_parser()
    options = parser.parse_args()
    run = _simulate if options.simulate else _measure
    try:
        run(parser, options, options.build.absolute() / "bench")
    except (RunnerError, OSError) as error:
        sys.exit(f"bench/run: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
