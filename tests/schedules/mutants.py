#!/usr/bin/env python3
"""Deletes each wake-up of src/ in turn, in a copy, and requires the seeded scheduler to notice.

A mutant may survive only if a comment just above its line says why, starting "Only for speed:" or
"Only as a safeguard:".
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]

# A statement that calls a function with one of these words in its name is a wake-up.
WAKING_WORDS = (
    "wake|signal|tell|summon|recall|settle|give_turn|announce|interrupt_cancelled"
    "|notifier_set|update_notifier|start_threads"
)
# Despite their names, these wake nobody, or only as a part of what they do.
OTHER_CALLS = re.compile(
    r"tell_group_of_start|settle_takers|settle_out_of_hand|signal_watchers"
)
WAKE_UP = re.compile(
    rf"^ +(?P<text>(?P<call>[\w>-]*(?:{WAKING_WORDS})\w*|worker_start)\((?P<first>[^,;]*)[^;]*\)"
    r"|news \|= [^;]*);",
    re.MULTILINE,
)
# Every wake-up comes down to one of these, so no use of them may escape the pattern above.
PRIMITIVE = re.compile(r"^ .*\b(os_wake_\w+|os_notifier_set|event_signal)\(", re.MULTILINE)
# The comment may stand above an `if` or a `for` that the wake-up is the body of.
EXCUSE = re.compile(
    r"/\* Only (for speed|as a safeguard):((?!\*/).)*\*/\s*((if|for) [^\n]*\s*)?$", re.DOTALL
)
NOT_COPIED = shutil.ignore_patterns(".git", "build", "build-*", "node_modules")


@dataclass(frozen=True)
class Mutant:
    path: Path
    name: str
    source: str
    is_excused: bool


def without_wake_up(site: re.Match[str]) -> str:
    """What is left of the statement: a call that also unlocks still does that."""
    if "unlock" not in (site["call"] or ""):
        return "(void)0"
    return f"pool_unlock({site['first']})"


def mutants_of(path: Path, tree: Path) -> Iterator[Mutant]:
    source = path.read_text()
    sites = [site for site in WAKE_UP.finditer(source) if not OTHER_CALLS.search(site["text"])]

    def place(offset: int) -> str:
        return f"{path.relative_to(tree)}:{len(source[: offset + 1].splitlines())}"

    for use in PRIMITIVE.finditer(source):
        if not any(site.start() <= use.end() <= site.end() for site in sites):
            sys.exit(f"{place(use.start())}: a wake-up that this script cannot delete")
    for site in sites:
        start, end = site.span("text")
        before, after = source[:start], source[end:]
        name = f"{place(site.start())}: {' '.join(site['text'].split())}"
        is_excused = EXCUSE.search(before) is not None
        yield Mutant(path, name, before + without_wake_up(site) + after, is_excused)


def all_mutants(tree: Path) -> list[Mutant]:
    paths = sorted(set(tree.glob("src/*/*.[ch]")) - set(tree.glob("src/os/*")))
    return [mutant for path in paths for mutant in mutants_of(path, tree)]


def build(*arguments: str | Path) -> None:
    result = subprocess.run(["cmake", *arguments], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)


def first_failure(tree: Path, schedules: int) -> str | None:
    """Builds the copy as it stands, and returns the test that fails on it, if any."""
    build("--build", tree / "build", "--target", "test_schedules")
    for test, rounds in (("scenes_", None), ("schedules.c", schedules)):
        settings = {"BOBBIN_TEST": test, "BOBBIN_TEST_DEADLINE": "3600"}
        if rounds:
            settings["BOBBIN_ROUNDS"] = str(rounds)
        result = subprocess.run(
            [tree / "build/tests/schedules/test_schedules"],
            env=os.environ | settings,
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode != 0:
            failed = re.search(r"FAILED (\S+)", result.stdout)
            if not failed:
                sys.exit(result.stdout + result.stderr)
            seed = re.search(r"BOBBIN_SEED=\d+( hung)?", result.stderr)
            return f"{failed[1]} {seed[0] if seed else ''}"
    return None


def judge(mutant: Mutant, tree: Path, schedules: int) -> str:
    original = mutant.path.read_text()
    mutant.path.write_text(mutant.source)
    failure = first_failure(tree, schedules)
    mutant.path.write_text(original)
    verdict = "caught" if failure else "explained" if mutant.is_excused else "SURVIVED"
    print(f"{verdict:9} {mutant.name}" + (f"  [{failure}]" if failure else ""), flush=True)
    return verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a part of the mutants' names")
    parser.add_argument("--schedules", type=int, default=50000, help="the most for each mutant")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="bobbin-mutants-") as folder:
        tree = Path(folder, "tree")
        shutil.copytree(ROOT, tree, ignore=NOT_COPIED)
        mutants = [mutant for mutant in all_mutants(tree) if options.pattern in mutant.name]
        if not mutants:
            sys.exit("no wake-up matches that pattern")
        build("-S", tree, "-B", tree / "build", "-G", "Ninja")
        if failure := first_failure(tree, options.schedules):
            sys.exit(f"the library fails as it is: {failure}")
        counts = Counter(judge(mutant, tree, options.schedules) for mutant in mutants)
    print(
        f"{len(mutants)} wake-ups: {counts['caught']} caught, {counts['explained']} explained,"
        f" {counts['SURVIVED']} survived"
    )
    return 1 if counts["SURVIVED"] else 0


if __name__ == "__main__":
    sys.exit(main())
