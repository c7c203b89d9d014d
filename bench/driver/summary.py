"""The lines of the table that ends a run, with the heading first."""

from collections.abc import Iterable, Iterator
from statistics import median

from .contenders import ANY_ORDER, Contender
from .race import Results
from .report import figure, ratio
from .rows import Metric


def _median(results: Results, contender: Contender | None, metric: Metric) -> str:
    if not contender:
        return ""
    return f"{figure(median(results.values(contender, metric)))} {metric.unit}"


def _missed(results: Results, metric: Metric) -> str:
    missed = (verdict.subject.name for verdict in results.verdicts(metric) if verdict.is_missed())
    return ", ".join(f"`{name}`" for name in dict.fromkeys(missed))


def summarize(races: Iterable[Results]) -> Iterator[list[str]]:
    yield ["Row".ljust(20), "Bobbin", "In any order", "Best peer".ljust(32), "Ratio",
           "Target missed by"]
    for results in races:
        bobbin = results.find("bobbin")
        for metric in results.row.metrics:
            best = results.best_peer(metric)
            yield [f"`{results.row.name}` {metric.label}".rstrip(),
                   _median(results, bobbin, metric),
                   _median(results, results.find(ANY_ORDER), metric),
                   f"`{best.name}`, {_median(results, best, metric)}" if best else "",
                   ratio(results, bobbin, best, metric) if bobbin and best else "",
                   _missed(results, metric)]
