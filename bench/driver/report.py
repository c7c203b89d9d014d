"""Turns the results of a row into text."""

from collections.abc import Iterator, Sequence
from statistics import median

from .contenders import Contender
from .race import Results, Verdict
from .rows import Metric
from .runner import Sample


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


def _spread(values: Sequence[float]) -> str:
    return f"{figure(min(values))}-{figure(max(values))}"


def ratio(results: Results, contender: Contender, rival: Contender | None, metric: Metric) -> str:
    if not rival:
        return "-"
    times = median(results.speedups(contender, rival, metric))
    return f"{times:.2f}x" if times >= 0.1 else f"1/{1 / times:,.0f}"


def _table(results: Results, metric: Metric) -> Iterator[str]:
    best = results.best_peer(metric)
    layout = "  {:<18}{:>12}{:>22}{:>8}{:>20}"
    yield layout.format("", metric.title(), "range", "rounds",
                        f"vs {best.name if best else 'best peer'}")
    for entrant in results.samples:
        values = results.values(entrant, metric)
        yield layout.format(entrant.name, figure(median(values)), _spread(values), len(values),
                            ratio(results, entrant, best, metric))


def _describe_verdict(verdict: Verdict) -> str:
    target, speedups = verdict.target, verdict.speedups
    line = (f"  target {target.speedup:.2f}x {target.rival or 'the best peer'}:"
            f" {verdict.subject.name}")
    if not verdict.rival:
        return f"{line} not judged, as that rival did not race"
    return (f"{line} {median(speedups):.2f}x {verdict.rival.name}"
            f" (rounds {min(speedups):.2f}-{max(speedups):.2f}),"
            f" {'MISSED' if verdict.is_missed() else 'met'}")


def describe_results(results: Results) -> Iterator[str]:
    if trips := results.cache_line_ns:
        yield f"  cache line round trip: median {figure(median(trips))} ns, {_spread(trips)}"
    for metric in results.row.metrics:
        yield from _table(results, metric)
        yield from map(_describe_verdict, results.verdicts(metric))


def describe_in_a_line(results: Results) -> str:
    """The first entrant against the best peer, on the row's first metric."""
    subject, metric = next(iter(results.samples)), results.row.metrics[0]
    value = figure(median(results.values(subject, metric)))
    line = f"  {results.row.name:<12}{value:>9} {metric.title()}"
    if best := results.best_peer(metric):
        line += f"{ratio(results, subject, best, metric):>9} {best.name}"
    if trips := results.cache_line_ns:
        line = f"{line:<62}cache line {figure(median(trips))} ns"
    return line


def describe_sample(contender: Contender, sample: Sample, cache_line_ns: Sequence[float]) -> str:
    figures = [f"{key}={figure(value)}" for key, value in sample.items()]
    figures += [f"(cache line {figure(trip)} ns)" for trip in cache_line_ns]
    return f"    {contender.name:<18} {' '.join(figures)}"
