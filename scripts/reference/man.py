"""Lays the man pages out as Markdown, and has lowdown turn that into roff."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from .headers import Declaration, Header
from .markdown import mark_code

CODE_WIDTH = 72  # what an 80-column terminal leaves after the margin

SYNOPSIS = """\
# SYNOPSIS

```
#include <bobbin/bobbin.h>

cc program.c $(pkg-config --cflags --libs bobbin)
```"""


def prose(text: str) -> str:
    return mark_code(text, lambda code: f"`{code}`")


def name_section(names: list[str], summary: str) -> str:
    return f"# NAME\n\n{', '.join(names)} - {summary[0].lower()}{summary[1:].rstrip('.')}"


def see_also(pages: list[str]) -> str:
    return "# SEE ALSO\n\n" + re.sub(r"(\w+)\.(\d)", r"`\1`(\2)", ", ".join(pages))


def narrowed(code: str) -> str:
    """Gives each parameter a line of its own, in a prototype that is too wide."""
    if "{" in code or max(map(len, code.splitlines())) <= CODE_WIDTH:
        return code
    name, parameters = " ".join(code.split()).split("(", 1)
    return f"{name}(\n    " + re.sub(r", (?![^(]*\)[,)])", ",\n    ", parameters)


def entry(declaration: Declaration) -> Iterator[str]:
    yield f"## {', '.join(declaration.names)}"
    yield f"```\n{narrowed(declaration.code)}\n```"
    yield from map(prose, declaration.paragraphs)
    for member in declaration.members:
        yield f"`{', '.join(member.names)}`\n: {prose(member.text)}"


def page_name(header: Header) -> str:
    return f"bobbin_{header.name}"


def aliases(header: Header, headers: list[Header]) -> list[str]:
    """The other names that open a header's page."""
    taken = set(map(page_name, headers))
    return [name for each in header.declarations for name in each.names if name not in taken]


def header_page(header: Header, headers: list[Header]) -> str:
    names = aliases(header, headers)
    others = [f"{page_name(other)}.3" for other in headers if other is not header]
    blocks = [name_section([page_name(header), *names], header.summary), SYNOPSIS, "# DESCRIPTION"]
    blocks += map(prose, header.paragraphs)
    blocks += [block for declaration in header.declarations for block in entry(declaration)]
    return "\n\n".join([*blocks, see_also(["bobbin.3", *others])])


def overview_page(overview: Header, headers: list[Header]) -> str:
    blocks = [name_section(["bobbin"], overview.summary), SYNOPSIS, "# DESCRIPTION"]
    blocks += map(prose, overview.paragraphs)
    blocks.append("Each header has a page, which the name of any of its calls also opens:")
    blocks += [f"`{page_name(header)}`(3)\n: {header.summary}" for header in headers]
    return "\n\n".join([*blocks, see_also(["bobbin.1", "pthreads.7"])])


def table_as_list(table: re.Match[str]) -> str:
    """A terminal is too narrow for tables of prose."""
    titles, _, *rows = (re.split(r" *(?<!\\)\| *", line)[1:-1] for line in table[0].splitlines())
    entries = [f"*{titles[0]}:*\n"]
    for term, *cells in rows:
        labels = [f"*{title}:* " for title in titles[1:]] if len(cells) > 1 else [""]
        parts = [label + cell for label, cell in zip(labels, cells) if cell]
        entries.append(f"{term}\n: {'; '.join(parts)}\n")
    return "\n".join(entries)


def command_page(manual: str) -> str:
    body = re.sub(r"(?m)(^\|.*\n)+", table_as_list, manual.split("\n", 1)[1])
    body = re.sub(r"(?m)^## (.*)", lambda title: f"# {title[1].replace('`', '').upper()}", body)
    body = re.sub(r"(?m)^###", "##", body)
    body = re.sub(r"\[([^]]+)\]\(([\w-]+\.md)[^)]*\)", r"\1 (*docs/\2*)", body)
    name = name_section(["bobbin"], "simulate, size and tune thread pools")
    synopsis = "# SYNOPSIS\n\n`bobbin` *command* *[option...]*"
    return "\n\n".join([name, synopsis, "# DESCRIPTION", body, see_also(["bobbin.3"])])


def roff(lowdown: str, path: Path, markdown: str) -> str:
    now = float(os.environ.get("SOURCE_DATE_EPOCH", time.time()))  # for reproducible packages
    metadata = {
        "title": path.stem.upper(),
        "section": path.suffix[1:],
        "date": time.strftime("%Y-%m-%d", time.gmtime(now)),
        "source": "Bobbin",
        "volume": "Bobbin Manual",
    }
    command = [lowdown, "-s", "-Tman", "--out-no-smarty"]
    command += ["--parse-no-intraemph", "--parse-no-super", "--parse-no-metadata"]
    command += [f"-M{key}={value}" for key, value in metadata.items()]
    text = subprocess.check_output(command, input=markdown, encoding="utf-8")
    text = re.sub(r"\\f(C|\(C[RB]|\[C[RB]\])", r"\\fB", text)  # a terminal has no other code font
    text = re.sub(r"(?m)^\.(S[HS])\n(.*)", r".\1 \2", text)  # whatis needs NAME on that line
    text = re.sub(r"(?m)^(\.S[HS] .*\n)\.[LP]P\n", r"\1", text)
    text = re.sub(r"(?m)^[^.\n].*", lambda line: re.sub(r"(?<!\\)-", r"\\-", line[0]), text)
    return re.sub(r"(?m)^\.TH .*\n", r"\g<0>.nr HY 0\n.nh\n.ad l\n", text)  # keeps names whole
