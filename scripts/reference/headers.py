"""Reads declarations and their comments from the public headers.

A header begins with a comment whose first paragraph is its summary. A declaration follows a
`/** comment */`; so does a field or an enumerator, unless a `/**< comment */` ends its line. A name
that ends in an underscore is private.
"""

import re
from dataclasses import dataclass
from pathlib import Path

TEXT = r"(?:(?!\*/).)*"  # of a comment, up to its end
COMMENT = re.compile(rf"/\*{TEXT}\*/", re.S)
DECLARATION = re.compile(
    rf"^/\*\*(?P<text>{TEXT})\*/\n"
    r"(?P<code>(?:\#define\ [^\n]*\n)+ | \w[^\n]*\{\n(?P<body>.*?)^\}[^;]*; | \w[^;{]*;)",
    re.S | re.M | re.X,
)
MEMBER = re.compile(
    rf"^\ {{4}}(?:/\*\*(?P<before>{TEXT})\*/\s+)?"
    r"(?P<code>BOBBIN_\w+(?:\ =\ \w+)?,? | \w[^;]*;)"
    rf"(?:\ +/\*\*<(?P<after>{TEXT})\*/)?",
    re.S | re.M | re.X,
)
PUBLIC_NAME = re.compile(r"\b(?:bobbin|BOBBIN)_\w*[^\W_]\b")
NOT_INTERFACE = re.compile(r"BOBBIN_(API|INLINE|ONE_UNIT|\w+_H)")


@dataclass(frozen=True)
class Member:
    names: list[str]
    text: str


@dataclass(frozen=True)
class Declaration:
    names: list[str]
    code: str
    paragraphs: list[str]
    members: list[Member]


@dataclass(frozen=True)
class Header:
    name: str
    summary: str
    paragraphs: list[str]
    declarations: list[Declaration]


def paragraphs_of(comment: str) -> list[str]:
    text = re.sub(r"(?m)^ +\*( |$)", "", comment)
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]


def member_names(code: str) -> list[str]:
    callbacks = re.findall(r"\(\*(\w+)\)", code)
    names = callbacks or re.findall(r"(\w+)(?: = \w+|\[\w+\])?(?:[,;]|$)", code)
    return [name for name in names if not name.endswith("_")]


def members_of(body: str) -> list[Member]:
    members = [
        Member(member_names(found["code"]), " ".join(paragraphs_of(comment)))
        for found in MEMBER.finditer(body)
        for comment in [found["before"] or found["after"] or ""]
    ]
    return [member for member in members if member.names]


def declared_names(code: str) -> list[str]:
    return (
        re.findall(r"#define (\w+)", code)
        or re.findall(r"\} (\w+);", code)
        or re.findall(r"^struct (\w+) \{", code)
        or re.findall(r"(\w+)[(;]", code)[:1]
    )


def as_users_see_it(code: str) -> str:
    code = re.sub(rf"\s*{COMMENT.pattern}", "", code, flags=re.S).strip()
    code = re.sub(r"(?s)^typedef enum \{.*\}", "typedef enum { ... }", code)
    code = re.sub(r"(?m)^(#define \w+\(.*?\)) .*", r"\1", code)
    code = re.sub(r"(?m)(^ +.*\w_(\[\d+\])?;\n)+", "    /* private */\n", code)
    if marker := re.match(r"BOBBIN_(API|INLINE) ", code):
        return code.removeprefix(marker[0]).replace("\n" + " " * marker.end(), "\n")
    return code


def declaration_of(found: re.Match[str]) -> Declaration:
    code = as_users_see_it(found["code"])
    members = members_of(found["body"] or "")
    return Declaration(declared_names(code), code, paragraphs_of(found["text"]), members)


def read(path: Path) -> Header:
    source = path.read_text("utf-8")
    summary, *paragraphs = paragraphs_of(source.removeprefix("/*").partition("*/")[0])
    declarations = [declaration_of(found) for found in DECLARATION.finditer(source)]
    return Header(path.stem, summary, paragraphs, declarations)


def uncommented(paths: list[Path], headers: list[Header]) -> list[str]:
    """Starts from every name in the files, so what `read` cannot parse is found too."""
    code = "".join(COMMENT.sub("", path.read_text("utf-8")) for path in paths)
    names = {name for name in PUBLIC_NAME.findall(code) if not NOT_INTERFACE.fullmatch(name)}
    for declaration in (each for header in headers for each in header.declarations):
        names -= set(declaration.names)
        for member in declaration.members:
            names -= set(member.names)
            if not member.text:
                names.add(f"{declaration.names[0]}.{member.names[0]}")
    return sorted(names)
