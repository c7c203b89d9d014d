"""Writes reference.md."""

import re
import textwrap
from collections.abc import Callable, Iterator

from .headers import Declaration, Header

# Comments leave out the backquotes where a word is plainly code.
CODE = re.compile(r"`([^`]+)`|\b([A-Za-z]\w*_\w+(?:\(\)|=\w+)?|NULL|errno|\w+\(\))")

INTRODUCTION = """\
# Reference

Every call and type of the C interface, generated from the comments in the headers. The same text is
installed as man pages: try `man 3 bobbin` or `man bobbin_submit`."""


def mark_code(text: str, mark: Callable[[str], str]) -> str:
    return CODE.sub(lambda found: mark(found[1] or found[2]), text)


def wrap(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, 100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


class Reference:
    def __init__(self, headers: list[Header]) -> None:
        self.headers = headers
        self.anchors = {
            name: "-".join(declaration.names).lower()
            for header in headers
            for declaration in header.declarations
            for name in declaration.names
        }

    def link(self, code: str) -> str:
        anchor = self.anchors.get(code.removesuffix("()"))
        return f"[`{code}`](#{anchor})" if anchor else f"`{code}`"

    def prose(self, paragraphs: list[str]) -> list[str]:
        return [wrap(mark_code(paragraph, self.link)) for paragraph in paragraphs]

    def contents(self) -> Iterator[str]:
        yield "| Header | Declares |"
        yield "| --- | --- |"
        for header in self.headers:
            names = [name for declaration in header.declarations for name in declaration.names]
            yield f"| [{header.name}.h](#{header.name}h) | {', '.join(map(self.link, names))} |"

    def members(self, declaration: Declaration) -> Iterator[str]:
        for member in declaration.members:
            names = ", ".join(f"`{name}`" for name in member.names)
            yield wrap(f"- **{names}**: {mark_code(member.text, self.link)}", "  ")

    def section(self, header: Header) -> Iterator[str]:
        yield f"## {header.name}.h"
        yield from self.prose([header.summary, *header.paragraphs])
        for declaration in header.declarations:
            yield f"### {', '.join(declaration.names)}"
            yield f"```c\n{declaration.code}\n```"
            yield from self.prose(declaration.paragraphs)
            if declaration.members:
                yield "\n".join(self.members(declaration))


def reference(overview: Header, headers: list[Header]) -> str:
    page = Reference(headers)
    blocks = [INTRODUCTION, *page.prose(overview.paragraphs), "\n".join(page.contents())]
    blocks += [block for header in headers for block in page.section(header)]
    return "\n\n".join(blocks) + "\n"
