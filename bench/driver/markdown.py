"""Tables that can be read in a terminal, and pasted into docs/benchmarks.md."""

from collections.abc import Iterable, Iterator, Sequence

_LEAST_WIDTH = 12


def table(lines: Iterable[Sequence[str]]) -> Iterator[str]:
    """The first line is the heading. Its widths serve for all, so each can be shown as it comes."""
    rest = iter(lines)
    heading = next(rest)
    widths = [max(len(title), _LEAST_WIDTH) for title in heading]

    def join(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(str.ljust, cells, widths))} |"

    yield join(heading)
    yield join("-" * width for width in widths)
    yield from map(join, rest)
