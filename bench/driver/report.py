"""Turns the results of a row into text."""

from collections.abc import Iterator, Sequence
from statistics import median

from .contenders import Contender, Role
from .race import Results
from .rows import Metric, Target
from .runner import Sample


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


def _spread(values: Sequence[float]) -> str:
    return f"{_figure(min(values))}-{_figure(max(values))}"


def _ratio(results: Results, contender: Contender, rival: Contender | None, metric: Metric) -> str:
    if not rival:
        return "-"
    ratio = median(results.speedups(contender, rival, metric))
    return f"{ratio:.2f}x" if ratio >= 0.1 else f"1/{1 / ratio:,.0f}"


def _table(results: Results, metric: Metric) -> Iterator[str]:
    best = results.best_peer(metric)
    layout = "  {:<18}{:>12}{:>22}{:>8}{:>20}"
    yield layout.format("", metric.title, "range", "rounds",
                        f"vs {best.name if best else 'best peer'}")
    for entrant in results.samples:
        values = results.values(entrant, metric)
        yield layout.format(entrant.name, _figure(median(values)), _spread(values), len(values),
                            _ratio(results, entrant, best, metric))


def _verdicts(results: Results, metric: Metric, target: Target) -> Iterator[str]:
    rival = results.find(target.rival) if target.rival else results.best_peer(metric)
    goal = f"  target {target.speedup:.2f}x {target.rival or 'the best peer'}"
    for subject in results.samples:
        if subject.role is not Role.SUBJECT or target.subject not in (None, subject.name):
            continue
        if not rival:
            yield f"{goal}: {subject.name} not judged, as that rival did not race"
            continue
        speedups = results.speedups(subject, rival, metric)
        verdict = "met" if median(speedups) >= target.speedup else "MISSED"
        yield (f"{goal}: {subject.name} {median(speedups):.2f}x {rival.name}"
               f" (rounds {min(speedups):.2f}-{max(speedups):.2f}), {verdict}")


def describe_results(results: Results) -> Iterator[str]:
    if trips := results.cache_line_ns:
        yield f"  cache line round trip: median {_figure(median(trips))} ns, {_spread(trips)}"
    for metric in results.row.metrics:
        yield from _table(results, metric)
        for target in metric.targets:
            yield from _verdicts(results, metric, target)


def describe_in_a_line(results: Results) -> str:
    """The first entrant against the best peer, on the row's first metric."""
    subject, metric = next(iter(results.samples)), results.row.metrics[0]
    figure = _figure(median(results.values(subject, metric)))
    line = f"  {results.row.name:<12}{figure:>9} {metric.title}"
    if best := results.best_peer(metric):
        line += f"{_ratio(results, subject, best, metric):>9} {best.name}"
    if trips := results.cache_line_ns:
        line = f"{line:<62}cache line {_figure(median(trips))} ns"
    return line


def describe_sample(contender: Contender, sample: Sample, cache_line_ns: Sequence[float]) -> str:
    figures = [f"{key}={_figure(value)}" for key, value in sample.items()]
    figures += [f"(cache line {_figure(trip)} ns)" for trip in cache_line_ns]
    return f"    {contender.name:<18} {' '.join(figures)}"
