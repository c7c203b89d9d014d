"""Runs contenders on the simulated machine, where one sample is exact."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .contenders import ANY_ORDER, Contender, Role
from .report import figure
from .runner import RunnerError, parse_sample

MAX_CORES = 256
_TIMEOUT_S = 1800


@dataclass(frozen=True)
class SimulatedRow:
    name: str
    key: str = "percent"
    unit: str = "%"


SIMULATED_ROWS = (
    *map(SimulatedRow, ("flat", "producers", "spawn", "group", "requests", "strands", "graph",
                        "built-graph", "fork", "loop", "loops")),
    SimulatedRow("idle-tasks", "cpu_us", " µs"),
    SimulatedRow("idle-loops", "cpu_us", " µs"),
)


def simulated_contenders(programs: Path) -> list[Contender]:
    every_row = frozenset(row.name for row in SIMULATED_ROWS)
    task_rows = frozenset({"flat", "producers", "spawn", "idle-tasks"})

    def peer(name: str, rows: frozenset[str]) -> Contender:
        return Contender(name, Role.PEER, (str(programs / f"simulated-{name}"),), rows)

    bobbin = str(programs / "simulated-bobbin")
    return [
        Contender("bobbin", Role.SUBJECT, (bobbin,), every_row),
        Contender(ANY_ORDER, Role.SUBJECT, (bobbin, "-v", "any-order"), every_row),
        peer("asio", task_rows | {"strands"}),
        peer("moodycamel", task_rows),
        peer("semaphores", task_rows - {"spawn"}),
    ]


def _cell(contender: Contender, row: SimulatedRow, cores: int, grain_ns: int) -> str:
    if row.name not in contender.rows:
        return ""
    if not Path(contender.command[0]).exists():
        raise RunnerError(f"there is no {contender.command[0]}; the simulated machine is built"
                          " only by GCC, for x86-64 and glibc")
    request = [row.name, str(cores), str(grain_ns)]
    try:
        answer = subprocess.run([*contender.command, *request], stdout=subprocess.PIPE, text=True,
                                timeout=_TIMEOUT_S, check=True).stdout
    except subprocess.SubprocessError as error:
        raise RunnerError(str(error)) from error
    return figure(parse_sample(answer)[row.key]) + row.unit


def simulate(rows: Sequence[SimulatedRow], contenders: Sequence[Contender],
             core_counts: Sequence[int], grain_ns: int) -> Iterator[list[str]]:
    """The lines of a table, each as soon as it is known, with the heading first."""
    yield ["Row", "Cores", *(f"`{contender.name}`" for contender in contenders)]
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        lines = [(row, cores, [pool.submit(_cell, one, row, cores, grain_ns) for one in contenders])
                 for row in rows for cores in core_counts]
        for row, cores, cells in lines:
            yield [f"`{row.name}`", str(cores), *(cell.result() for cell in cells)]
    finally:
        pool.shutdown(cancel_futures=True)
