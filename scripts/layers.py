"""Checks that a folder of C has no cycle of calls between its modules, and no upward include.

A module is a .c file with the .h of the same name. A layer is a module or a folder directly under
the one that is checked. Taking a function's address, or using a variable, counts as a call.
"""

import argparse
import graphlib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# With a section for each symbol and nothing inlined, the relocations are the call graph.
CALL_GRAPH_FLAGS = ["-O0", "-g", "-ffunction-sections", "-fdata-sections", "-Dalways_inline="]


class Symbol(NamedTuple):
    name: str
    file: Path
    is_global: bool


# A symbol, and what it uses: another in the same object, or the name of one elsewhere.
Use = tuple[Symbol, Symbol | str]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def from_here(path: str) -> Path:
    return Path(os.path.relpath(path))


def include_faults(root: Path, files: list[Path], layers: list[str],
                   compiler: list[str]) -> Iterator[str]:
    def layer_of(file: Path) -> str:
        return Path(file.relative_to(root).parts[0]).stem

    for file in files:
        if layer_of(file) not in layers:
            yield f"{file} is in no layer"
            continue
        above = layers[layers.index(layer_of(file)) + 1:]
        rule = output_of(*compiler, "-MM", file).replace("\\\n", " ")
        for header in map(from_here, shlex.split(rule)[1:]):
            if header.is_relative_to(root) and layer_of(header) in above:
                yield f"{file} includes {header}, which is in a higher layer"


def symbols_of(binary: Path) -> dict[str, Symbol]:
    """Each under its name and under that of its section, since a relocation may use either."""
    symbols = {}
    table = output_of("nm", "--format=sysv", "--line-numbers", "--defined-only", binary)
    for name, kind, section, file in re.findall(
            r"^(\S+) *\|.*\| +(\w) +\|.*\|(\S+)\t(.+):\d+$", table, re.MULTILINE):
        symbols[name] = symbols[section] = Symbol(name, from_here(file), kind.isupper())
    return symbols


def uses_in(binary: Path, symbols: dict[str, Symbol]) -> Iterator[Use]:
    user = None
    for line in output_of("objdump", "--reloc", binary).splitlines():
        if heading := re.match(r"RELOCATION RECORDS FOR \[(.+)\]", line):
            user = symbols.get(heading[1])
        elif user and (relocation := re.match(r"[0-9a-f]+ +\S+ +([\w.]+)", line)):
            yield user, symbols.get(relocation[1], relocation[1])


def call_graph(root: Path, files: list[Path], compiler: list[str]) -> dict[Path, dict[Path, str]]:
    """For each module, those that it calls, each with an example."""
    uses: list[Use] = []
    # A name may have a definition for each platform.
    exported: dict[str, list[Symbol]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        binary = Path(scratch, "module.o")
        for file in (file for file in files if file.suffix == ".c"):
            output_of(*compiler, *CALL_GRAPH_FLAGS, "-c", file, "-o", binary)
            symbols = symbols_of(binary)
            uses += uses_in(binary, symbols)
            for symbol in set(symbols.values()):
                if symbol.is_global:
                    exported.setdefault(symbol.name, []).append(symbol)

    graph: dict[Path, dict[Path, str]] = {}
    for user, used in uses:
        for callee in exported.get(used, []) if isinstance(used, str) else [used]:
            start, end = user.file.with_suffix(""), callee.file.with_suffix("")
            if start != end and start.is_relative_to(root) and end.is_relative_to(root):
                example = f"{user.file}: {user.name} calls {callee.name}"
                graph.setdefault(start, {}).setdefault(end, example)
    return graph


def cycle_faults(graph: dict[Path, dict[Path, str]]) -> Iterator[str]:
    """Each cycle is reported and then cut, so that the next can be found."""
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
        calls = [graph[start].pop(end) for start, end in zip(cycle, cycle[1:])]
        yield "\n    ".join(["a cycle of calls:", *calls])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=from_here)
    parser.add_argument("layers", nargs="+", help="lowest first")
    parser.add_argument("--compiler", type=shlex.split, default="gcc", help="with its flags")
    parser.add_argument("--without", type=from_here, help="a folder to leave out")
    given = parser.parse_args()
    if not any(given.folder.rglob("*.c")):
        parser.error(f"there is no C in {given.folder}")
    files = [file for file in sorted(given.folder.rglob("*.[ch]"))
             if given.without not in file.parents]
    try:
        faults = [*include_faults(given.folder, files, given.layers, given.compiler),
                  *cycle_faults(call_graph(given.folder, files, given.compiler))]
    except subprocess.CalledProcessError as error:
        faults = [str(error)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
