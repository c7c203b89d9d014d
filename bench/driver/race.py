"""Runs one row in interleaved rounds, and compares the results."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from statistics import median

from .contenders import Contender, Role
from .rows import Metric, Row, Target
from .runner import Runner, Sample, start_runner

# After so many rounds, peers so many times behind the best sit out. That brings the samples that
# decide the row closer together in time.
_HEATS = {1: 6.0, 3: 2.0}

_WARM_UP_FRACTION = 5
_PROBE_TRIPS = 1000
_CALIBRATION_NS = 5_000_000

Observer = Callable[[Contender, Sample, Sequence[float]], None]


@dataclass(frozen=True)
class Verdict:
    """How one form of Bobbin did against a target."""

    target: Target
    subject: Contender
    rival: Contender | None  # None if it did not race
    speedups: Sequence[float]

    def is_missed(self) -> bool:
        return self.rival is not None and median(self.speedups) < self.target.speedup


@dataclass
class Results:
    row: Row
    samples: dict[Contender, list[Sample]]  # one for each round that the contender ran
    cache_line_ns: list[float] = field(default_factory=list)

    def values(self, contender: Contender, metric: Metric) -> list[float]:
        return [sample[metric.key] * metric.scale for sample in self.samples[contender]]

    def speedups(self, contender: Contender, rival: Contender, metric: Metric) -> list[float]:
        """How many times as good as its rival a contender was, in each round that both ran."""
        rounds = zip(self.values(contender, metric), self.values(rival, metric))
        return [theirs / ours for ours, theirs in rounds]

    def find(self, name: str) -> Contender | None:
        return next((entrant for entrant in self.samples if entrant.name == name), None)

    def best_peer(self, metric: Metric) -> Contender | None:
        peers = [entrant for entrant in self.samples if entrant.role is Role.PEER]
        peers.sort(key=lambda peer: median(self.values(peer, metric)))
        return peers[0] if peers else None

    def verdicts(self, metric: Metric) -> Iterator[Verdict]:
        for target in metric.targets:
            rival = self.find(target.rival) if target.rival else self.best_peer(metric)
            for subject in self.samples:
                if subject.role is Role.SUBJECT and target.subject in (None, subject.name):
                    speedups = self.speedups(subject, rival, metric) if rival else []
                    yield Verdict(target, subject, rival, speedups)

    def is_outclassed(self, contender: Contender, margin: float) -> bool:
        def trails(metric: Metric) -> bool:
            best = self.best_peer(metric) or contender
            return median(self.speedups(best, contender, metric)) > margin

        return (contender.role is Role.PEER and contender.name not in self.row.rivals()
                and all(map(trails, self.row.metrics)))


def _calibrate(row: Row, serial: Runner) -> tuple[int, ...]:
    """The parameters that follow the number of tasks in a request."""
    if not row.task_ns:
        return ()
    steps, tasks = 500, _CALIBRATION_NS // row.task_ns
    for _ in range(2):  # twice, as a task's cost is not quite proportional to its steps
        task_ns = median(serial.run("work", tasks, steps)["ns"] for _ in range(5))
        steps = max(1, round(steps * row.task_ns / task_ns))
    return (steps,)


def _probe_cache_line(serial: Runner) -> list[float]:
    if len(os.sched_getaffinity(0)) < 2:
        return []
    return [serial.run("cache-line", _PROBE_TRIPS)["ns"]]


def _running_order(entrants: Sequence[Contender], number: int) -> list[Contender]:
    """Rotates, and reverses every other round, so that nobody always follows the same rival."""
    first = number % len(entrants)
    order = [*entrants[first:], *entrants[:first]]
    return order[::-1] if number % 2 and len(order) > 2 else order


def race(row: Row, entrants: Sequence[Contender], rounds: int, serial: Runner,
         observe: Observer) -> Results:
    """Each row gets fresh processes, so that it does not depend on which rows ran before."""
    workload, parameters = row.workload or row.name, _calibrate(row, serial)
    results = Results(row, {entrant: [] for entrant in entrants})
    tasks = {entrant: min(row.tasks, entrant.max_tasks) for entrant in entrants}
    with ExitStack() as stack:
        runners = {}
        for entrant in entrants:
            runners[entrant] = stack.enter_context(start_runner(entrant.name, entrant.command))
            for _ in range(entrant.warm_ups):
                runners[entrant].run(workload, tasks[entrant] // _WARM_UP_FRACTION + 1, *parameters)
        for number in range(rounds):
            if margin := _HEATS.get(number):
                entrants = [entrant for entrant in entrants
                            if not results.is_outclassed(entrant, margin)]
            for entrant in _running_order(entrants, number):
                cache_line_ns = _probe_cache_line(serial)
                sample = runners[entrant].run(workload, tasks[entrant], *parameters)
                results.cache_line_ns += cache_line_ns
                results.samples[entrant].append(sample)
                observe(entrant, sample, cache_line_ns)
    return results
