"""Bobbin's other configurations, each with the peers that have the same feature."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from .contenders import (ANY_ORDER, EXECUTOR_ROWS, FORK_ROWS, THROUGHPUT_ROWS, Contender, Role,
                         bobbin_variant, like_jdk, native, standard, with_futures)

_HOT_ROWS = EXECUTOR_ROWS - {"trickle", "lifecycle"}
_SIZE_ROWS = (_HOT_ROWS - {"submit32"}) | {"group", "queens", "loop64k", "matmul"}
_NARROW_TASKS = 20_000


@dataclass(frozen=True)
class Variant:
    name: str
    contenders: list[Contender]
    rows: frozenset[str]
    max_tasks: int = 500_000


def _rivals(contenders: Iterable[Contender], crowded: bool = False) -> list[Contender]:
    """Bobbin once, and the peers that can win a row."""
    left_out = {"bobbin-shared", ANY_ORDER, "glib", "libuv", "semaphores", "serial",
                "thread-per-task"}
    if crowded:  # with more threads than CPUs, their spinning makes one sample take minutes
        left_out |= {"openmp", "pthreadpool"}
    return [contender for contender in contenders if contender.name not in left_out]


def all_variants(programs: Path, threads: int) -> list[Variant]:
    def bobbin(name: str, rows: frozenset[str]) -> Contender:
        return bobbin_variant(programs, threads, name, rows)

    def paired(name: str, rows: frozenset[str], max_tasks: int = 500_000) -> Variant:
        return Variant(name, like_jdk(programs, threads, name, rows), rows, max_tasks)

    def alone(name: str, rows: frozenset[str] = _HOT_ROWS) -> Variant:
        return Variant(name, [bobbin(name, rows)], rows)

    everyone = _rivals(standard(programs, threads))
    peers = [contender for contender in everyone if contender.role is Role.PEER]
    cpus = os.sched_getaffinity(0)
    pinned = ("taskset", "--cpu-list", str(min(cpus)))
    cpp_rows = _HOT_ROWS | {"loop", "loop64k", "matmul"}
    cpp = native(programs, threads, "bobbin-cpp", Role.SUBJECT, cpp_rows)
    return [
        *(Variant(f"threads-{size}", _rivals(standard(programs, size), size > len(cpus)),
                  _SIZE_ROWS)
          for size in (1, 8, 64)),
        Variant("one-cpu", [replace(one, command=pinned + one.command)
                            for one in _rivals(standard(programs, threads), True)], _SIZE_ROWS),
        *(paired(name, _HOT_ROWS, _NARROW_TASKS)
          for name in ("hand-off", "capacity-1", "capacity-16", "cached")),
        *(paired(name, THROUGHPUT_ROWS)
          for name in ("lifo", "priority-7", "priority-million", "caller-runs")),
        *(paired(name, frozenset({"overload"}))
          for name in ("abort", "discard-oldest")),
        Variant("futures", with_futures(programs, threads, THROUGHPUT_ROWS), THROUGHPUT_ROWS),
        Variant("cpp", [cpp, *peers], cpp_rows),
        Variant("join", [bobbin("join", FORK_ROWS), *peers], FORK_ROWS - {"fib"}),
        *(alone(name) for name in ("unbounded", "done", "copy-16", "copy-200")),
        *(alone(name) for name in ("measured", "traced")),
    ]
