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

ROOT = Path(__file__).resolve().parents[2]

# Every call of these is a wake-up. The first line is all that src/os/ offers. So the wake-up in a
# function that is not listed is still deleted, but only for all its callers at once.
WAKERS = """
    os_wake_one os_wake_all os_notifier_set
    wake_sleepers event_signal header_signal latch_signal_news
    wait_queue_wake_first wait_queue_wake_all
    idle_wake roster_wake_spares wake_workers pool_ensure_searcher pool_recruit
    sharing_wake_joiners crew_wake_leader crew_call_if_needed
    group_signal group_signal_end group_signal_window group_update_notifier
    ready_wake_helpers dispatch_note_movement
    timers_wake interrupt_cancelled_tasks
    room_note_change room_note_progress room_clear room_wake_first room_wake_all
    stall_wake stalls_wake_all stalls_note_retirement ready_wake_helpers dispatch_note_movement
    tell_followers settle settle_and_unlock settle_idle_waiters tell_idle_waiters
    release_idle_waiters
""".split()
# These leave a wake-up for later.
REMINDERS = [
    r"[\w.>-]+ \|?= EFFECT_HELPERS",
    r"[\w.>-]+ \|?= EFFECT_INTERRUPT",
    r"[\w.>-]+ \|?= EFFECT_RECONSIDER",
    r"[\w.>-]+ \|?= EFFECT_ROOM",
    r"[\w.>-]+ \|?= EFFECT_SETTLE",
    r"[\w.>-]+must_settle \|?= [^;]*",
    r"news \|= \w+",
]
KINDS = [rf"{waker}\([^;]*\)" for waker in WAKERS] + REMINDERS
WAKE_UP = re.compile(rf"^ +(?P<text>{'|'.join(KINDS)});", re.MULTILINE)
CALL = re.compile(rf"^ +(?![ *]).*?\b({'|'.join(WAKERS)})\(", re.MULTILINE)
# The comment may stand above an `if` or a `for` that the wake-up is the body of.
EXCUSE = re.compile(
    r"/\* Only (for speed|as a safeguard):((?!\*/).)*\*/\s*((if|for) [^;{]*)?$", re.DOTALL
)
NOT_COPIED = shutil.ignore_patterns(".git", "build", "build-*", "node_modules")

# The copy is built once, and the environment tells each run which wake-up to leave out.
SWITCH = """
#include <stdlib.h>
int deleted_wake_up;
__attribute__((constructor)) static void choose_wake_up(void)
{
    deleted_wake_up = atoi(getenv("DELETED_WAKE_UP"));
}
"""


@dataclass(frozen=True)
class Mutant:
    number: int  # from 1
    path: Path  # from the project's root
    line: int
    span: tuple[int, int]
    text: str
    is_excused: bool

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {' '.join(self.text.split())}"


def find_mutants() -> list[Mutant]:
    mutants: list[Mutant] = []
    for file in sorted(set(ROOT.glob("src/*/*.[ch]")) - set(ROOT.glob("src/os/*"))):
        path, source = file.relative_to(ROOT), file.read_text()
        sites = list(WAKE_UP.finditer(source))
        for call in CALL.finditer(source):
            if not any(site.start() == call.start() for site in sites):
                sys.exit(f"{path}: a call of {call[1]} is not a statement, so cannot be deleted")
        for site in sites:
            before = source[: site.start("text")]
            line, is_excused = before.count("\n") + 1, EXCUSE.search(before) is not None
            mutants.append(
                Mutant(len(mutants) + 1, path, line, site.span("text"), site["text"], is_excused)
            )
    for kind in KINDS:
        if not any(re.fullmatch(kind, mutant.text) for mutant in mutants):
            sys.exit(f"nothing matches {kind}: if it was renamed, rename it in {__file__} too")
    return mutants


def add_switches(tree: Path, mutants: list[Mutant]) -> None:
    for mutant in reversed(mutants):
        source = (tree / mutant.path).read_text()
        start, end = mutant.span
        # A call that also unlocks still does that.
        rest = mutant.text.replace("settle_and_unlock", "pool_unlock")
        rest = "0" if rest == mutant.text else rest
        switch = f"deleted_wake_up == {mutant.number} ? (void){rest} : (void)({mutant.text})"
        (tree / mutant.path).write_text(source[:start] + switch + source[end:])
    for path in {tree / mutant.path for mutant in mutants}:
        path.write_text("extern int deleted_wake_up;\n#line 1\n" + path.read_text())
    with (tree / "tests/schedules/schedules.c").open("a") as test:
        test.write(SWITCH)


def cmake(*arguments: str | Path) -> None:
    result = subprocess.run(["cmake", *arguments], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)


def run_until_failure(program: Path, settings: dict[str, str]) -> str | None:
    seed = ""
    with subprocess.Popen(
        [program],
        env=os.environ | settings | {"BOBBIN_TEST_DEADLINE": "3600"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as run:
        for line in run.stdout or []:
            if found := re.search(r"BOBBIN_SEED=\d+", line):
                seed = found[0]
            if failed := re.match(r"FAILED (\S+)", line):
                run.terminate()
                return f"{failed[1]} {seed}"
    if run.returncode != 0:
        sys.exit(f"{program} ended with status {run.returncode}, and named no test")
    return None


def first_failure(program: Path, number: int, schedules: int) -> str | None:
    """The test that fails without that wake-up, if any. The quickest are tried first."""
    for tests in (
        {"BOBBIN_TEST": "schedules.c", "BOBBIN_ROUNDS": "200"},
        {"BOBBIN_TEST": "scenes_"},
        {"BOBBIN_TEST": "schedules.c", "BOBBIN_ROUNDS": str(schedules)},
    ):
        if failure := run_until_failure(program, tests | {"DELETED_WAKE_UP": str(number)}):
            return failure
    return None


def judge(mutant: Mutant, program: Path, schedules: int) -> str:
    failure = first_failure(program, mutant.number, schedules)
    verdict = "caught" if failure else "explained" if mutant.is_excused else "SURVIVED"
    print(f"{verdict:9} {mutant}" + (f"  [{failure}]" if failure else ""), flush=True)
    return verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex for the mutants' names")
    parser.add_argument("--schedules", type=int, default=50000, help="the most for each mutant")
    parser.add_argument("--list", action="store_true", help="only find the wake-ups")
    options = parser.parse_args()

    mutants = [mutant for mutant in find_mutants() if re.search(options.pattern, str(mutant))]
    if not mutants:
        sys.exit("no wake-up matches that pattern")
    if options.list:
        print(*mutants, sep="\n")
        return 0
    with tempfile.TemporaryDirectory(prefix="bobbin-mutants-") as folder:
        tree = Path(folder, "tree")
        shutil.copytree(ROOT, tree, ignore=NOT_COPIED)
        add_switches(tree, mutants)
        cmake("-S", tree, "-B", tree / "build", "-G", "Ninja")
        cmake("--build", tree / "build", "--target", "test_schedules")
        program = tree / "build/tests/schedules/test_schedules"
        if failure := first_failure(program, 0, options.schedules):
            sys.exit(f"the library fails as it is: {failure}")
        counts = Counter(judge(mutant, program, options.schedules) for mutant in mutants)
    print(
        f"{len(mutants)} wake-ups: {counts['caught']} caught, {counts['explained']} explained,"
        f" {counts['SURVIVED']} survived"
    )
    return 1 if counts["SURVIVED"] else 0


if __name__ == "__main__":
    sys.exit(main())
