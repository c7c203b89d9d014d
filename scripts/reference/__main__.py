"""Writes reference.md and man/ from a checkout's headers and docs/command.md."""

import argparse
import shutil
import sys
from pathlib import Path

from . import headers, man, markdown

READ_FIRST = ["base", "pool", "task", "group", "parallel", "pipeline"]


def in_reading_order(paths: list[Path]) -> list[Path]:
    rank = {name: index for index, name in enumerate(READ_FIRST)}
    return sorted(paths, key=lambda path: (rank.get(path.stem, len(rank)), path))


def write_man_pages(
    folder: Path, lowdown: str, overview: headers.Header, parts: list[headers.Header], command: str
) -> None:
    sources = {
        "man1/bobbin.1": man.command_page(command),
        "man3/bobbin.3": man.overview_page(overview, parts),
        **{f"man3/{man.page_name(part)}.3": man.header_page(part, parts) for part in parts},
    }
    shutil.rmtree(folder, ignore_errors=True)  # a name may have gone since the last build
    for name, source in sources.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(man.roff(lowdown, path, source), "utf-8")
    for part in parts:
        for alias in man.aliases(part, parts):
            (folder / f"man3/{alias}.3").write_text(f".so man3/{man.page_name(part)}.3\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--lowdown", default="lowdown")
    options = parser.parse_args()

    paths = in_reading_order(list(options.checkout.glob("include/bobbin/*.h")))
    overview = headers.read(options.checkout / "include/bobbin/bobbin.h")
    parts = [headers.read(path) for path in paths if path.stem != overview.name]
    if names := headers.uncommented(paths, parts):
        sys.exit(f"These have no comment in the reference: {', '.join(names)}")

    command = (options.checkout / "docs/command.md").read_text("utf-8")
    write_man_pages(options.output / "man", options.lowdown, overview, parts, command)
    # Last, since the build takes this file to mean that all are there.
    (options.output / "reference.md").write_text(markdown.reference(overview, parts), "utf-8")


main()
