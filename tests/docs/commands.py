"""commands.py PAGE...: runs the `bobbin` lines of sh blocks, which must succeed.

Each page has a folder of its own, in which its `printf` lines are run too, to make input. A trace
that the page leaves to the reader to record is stood in for by $SAMPLE_TRACE.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pages


def inputs_of(line: str) -> list[str]:
    words = shlex.split(line, comments=True)
    return [
        word
        for before, word in zip(words, words[1:])
        if word.endswith((".json", ".csv")) and before not in ("-o", "--output", ">")
    ]


def reason_to_skip(line: str, folder: Path) -> str | None:
    if re.match(r"bobbin (top|record)\b", line):
        return "it needs a running process, which tests/cli/watch.sh has"
    missing = [name for name in inputs_of(line) if not (folder / name).exists()]
    if missing:
        return f"there is no {missing[0]}"
    if re.search(r"^bobbin view|\.html\b", line) and os.environ["HAS_PAGE"] != "1":
        return "the page is not built"
    return None


def run(line: str, folder: Path) -> subprocess.CompletedProcess[str]:
    # With no display, `bobbin view` opens no browser.
    environment = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "", "TMPDIR": str(folder)}
    environment["PATH"] = f"{Path(os.environ['BOBBIN']).parent}:{os.environ['PATH']}"
    command = ["bash", "-o", "pipefail", "-c", line]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def failures_in(block: pages.Block, folder: Path) -> Iterator[str]:
    for line in re.findall(r"(?m)^(?:bobbin|printf) .*", block.text.replace("\\\n", "")):
        for name in inputs_of(line):
            if re.fullmatch(r"[\w.-]+\.json", name) and not (folder / name).exists():
                shutil.copy(os.environ["SAMPLE_TRACE"], folder / name)
        if reason := reason_to_skip(line, folder):
            print(f"Skipped, as {reason}: {line}")
        elif (outcome := run(line, folder)).returncode != 0:
            yield f"{block.place}: status {outcome.returncode} from {line}\n{outcome.stderr}"
        else:
            print(f"Ran {line}")


def failures(page: pages.Page) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        for block in page.blocks:
            if block.tag == "sh":
                yield from failures_in(block, Path(folder))


pages.check_each(failures)
