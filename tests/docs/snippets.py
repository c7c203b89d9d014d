"""snippets.py PAGE...: compiles and runs every C and C++ block. README.md, beside it, says how."""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pages

SCAFFOLDS = Path(__file__).parent / "scaffolds"
LANGUAGES = {"c": "c", "cpp": "c++"}
COMPILERS = {"c": [os.environ["CC"], "-std=c11"], "c++": [os.environ["CXX"], "-std=c++17"]}
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wno-unused-parameter"]
SCAFFOLD_FLAGS = ["-D_GNU_SOURCE", f"-I{SCAFFOLDS.parents[1]}", os.environ["TEST_SUPPORT"]]
LOOKS_LIKE_CODE = re.compile(r"(?m)^#include|bobbin(_|::)\w+.*;")


def run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def build_and_run(
    source: Path, language: str, flags: list[str], folder: Path
) -> subprocess.CompletedProcess[str]:
    command = [*COMPILERS[language], *WARNINGS, "-I.", "-x", language, str(source), "-x", "none"]
    built = run([*command, *flags, *shlex.split(os.environ["FLAGS"]), "-o", "program"], folder)
    return run(["./program"], folder) if built.returncode == 0 else built


def located(page: pages.Page, first_line: int, code: str) -> str:
    return f'#line {first_line} "{page.path}"\n{code}'


def check_program(page: pages.Page, block: pages.Block, folder: Path) -> Iterator[str]:
    source = folder / "source"
    source.write_text(located(page, block.first_line, block.text))
    flags = ["-std=c++20"] if "co_await" in block.text else []
    outcome = build_and_run(source, LANGUAGES[block.tag], flags, folder)
    if outcome.returncode != 0:
        yield f"{block.place}: status {outcome.returncode}\n{outcome.stdout}"
    for line in re.findall(r"(?m)(?://|/\*) prints (.*?)(?: \*/)?$", block.text):
        if line not in outcome.stdout.splitlines():
            yield f"{block.place}: it does not print '{line}', but:\n{outcome.stdout}"


def write_fragment(page: pages.Page, block: pages.Block, stem: Path) -> list[str]:
    """Parts the leading functions from the statements, and returns the names of the files."""
    leading = re.match(r"(?:static .*(?:\}\n|\n\{\n(?:.*\n)*?\}\n)\n?)*", block.text)
    functions = leading[0] if leading else ""
    statements = block.text.removeprefix(functions)
    parts = {
        ".functions": (block.first_line, functions),
        ".statements": (block.first_line + functions.count("\n"), statements),
    }
    for suffix, (line, code) in parts.items():
        stem.with_suffix(suffix).write_text(located(page, line, code))
    return [stem.name + suffix for suffix, (_, code) in parts.items() if code]


def check_scaffold(scaffold: Path, place: str, folder: Path) -> Iterator[str]:
    outcome = build_and_run(scaffold, "c", SCAFFOLD_FLAGS, folder)
    if outcome.returncode != 0:
        yield f"{place}: in {scaffold}:\n{outcome.stdout}"


def check_fragments(page: pages.Page, blocks: list[pages.Block], folder: Path) -> Iterator[str]:
    scaffold = SCAFFOLDS / f"{page.path.stem}.h"
    source = scaffold.read_text() if scaffold.exists() else ""
    for index, block in enumerate(blocks):
        repeats = sum(earlier.anchor == block.anchor for earlier in blocks[:index])
        name = f"{block.anchor}-{repeats + 1}" if repeats else block.anchor
        files = write_fragment(page, block, folder / name)
        left_out = [file for file in files if f'\n#include "{file}"' not in source]
        if left_out == [f"{name}.statements"] and re.search(r"(?m)^config\.", block.text):
            write_fragment(page, block, folder / "configuration")
            yield from check_scaffold(SCAFFOLDS / "any" / "configuration.h", block.place, folder)
        elif left_out:
            yield f'{block.place}: give it a main(), or #include "{left_out[0]}" in {scaffold}'
    if source:
        yield from check_scaffold(scaffold, str(page.path), folder)


def failures(page: pages.Page) -> Iterator[str]:
    fragments = []
    with tempfile.TemporaryDirectory() as folder:
        for block in page.blocks:
            if block.tag in LANGUAGES:
                print(f"Checking {block.place}")
                if re.search(r"(?m)^int main\(", block.text):
                    yield from check_program(page, block, Path(folder))
                else:
                    fragments.append(block)
            elif LOOKS_LIKE_CODE.search(block.text):
                yield f"{block.place}: this looks like code, so tag it c or cpp"
        yield from check_fragments(page, fragments, Path(folder))


pages.check_each(failures)
