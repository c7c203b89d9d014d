"""Who races, in which rows, and how to start them."""

import sys
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from pathlib import Path

ANY_ORDER = "bobbin-any-order"

THROUGHPUT_ROWS = frozenset({"submit", "submit4", "submit32", "work"})
_LASTING_ROWS = THROUGHPUT_ROWS | {"roundtrip", "trickle"}  # for threads that are never joined
EXECUTOR_ROWS = _LASTING_ROWS | {"lifecycle"}
FORK_ROWS = frozenset({"fib", "treesum", "queens", "unbalanced", "mergesort"})
CUTOFF_ROWS = frozenset({"fib-cutoff", "treesum-cutoff"})
FLAT_LOOP_ROWS = frozenset({"loop", "loop64k", "skewed", "matmul", "few-long", "mixed"})
PARALLEL_ROWS = FORK_ROWS | FLAT_LOOP_ROWS | {"nested", "reduce"}
TIMER_ROWS = frozenset({"timers", "lateness"})
_FFTW_ROWS = frozenset({"fft32", "fft128", "fft512"})
GROUP_ROWS = frozenset({"group", "serial-group"})
_GRAPH_ROWS = frozenset({"wave", "chain"})
_NATIVE_POOL_ROWS = EXECUTOR_ROWS | {"spawn", "busy", "blocking"}
# Those that a queue's order can change.
_QUEUE_ROWS = _NATIVE_POOL_ROWS | GROUP_ROWS | _GRAPH_ROWS | {"cancel"}
ALL_ROWS = _QUEUE_ROWS | TIMER_ROWS | PARALLEL_ROWS | CUTOFF_ROWS | {"pipeline"}

# A heap that is large and already mapped, and the collector with the best throughput.
_JAVA = ("java", "-XX:+UseParallelGC", "-Xms768m", "-Xmn512m", "-XX:+AlwaysPreTouch")


class Role(Enum):
    SUBJECT = auto()  # held to the targets
    PEER = auto()
    BASELINE = auto()  # shown, but never "the best peer"


@dataclass(frozen=True)
class Contender:
    name: str
    role: Role
    command: tuple[str, ...]
    rows: frozenset[str] = EXECUTOR_ROWS
    max_tasks: int = sys.maxsize  # keeps the samples of a slow contender short
    warm_ups: int = 1


def native(programs: Path, threads: int, name: str, role: Role = Role.PEER,
           rows: frozenset[str] = EXECUTOR_ROWS, options: tuple[str, ...] = ()) -> Contender:
    command = (str(programs / f"bench-{name}"), "-t", str(threads), *options)
    return Contender(name, role, command, rows)


def jdk(programs: Path, threads: int, pool: str, rows: frozenset[str] = EXECUTOR_ROWS) -> Contender:
    command = (*_JAVA, "-jar", str(programs / "bench-jdk.jar"), pool, str(threads))
    return Contender(f"jdk-{pool}", Role.PEER, command, rows, warm_ups=10)


def bobbin_variant(programs: Path, threads: int, variant: str, rows: frozenset[str]) -> Contender:
    return native(programs, threads, "bobbin", Role.SUBJECT, rows, options=("-v", variant))


def like_jdk(programs: Path, threads: int, name: str, rows: frozenset[str]) -> list[Contender]:
    """A variant of Bobbin, and the JDK's pool of the same name."""
    return [bobbin_variant(programs, threads, name, rows), jdk(programs, threads, name, rows)]


def with_futures(programs: Path, threads: int, rows: frozenset[str]) -> list[Contender]:
    peers = [jdk(programs, threads, pool, rows) for pool in ("fork-join", "executor")]
    return [bobbin_variant(programs, threads, "futures", rows),
            *(replace(peer, command=(*peer.command, "futures")) for peer in peers)]


def standard(programs: Path, threads: int) -> list[Contender]:
    """A name can come more than once, set up differently for different rows."""
    program, java = partial(native, programs, threads), partial(jdk, programs, threads)
    return [
        program("bobbin", Role.SUBJECT, ALL_ROWS),
        program("bobbin-shared", Role.SUBJECT, ALL_ROWS),
        replace(bobbin_variant(programs, threads, "any-order", _QUEUE_ROWS), name=ANY_ORDER),
        replace(program("bobbin-fftw", Role.SUBJECT, _FFTW_ROWS), name="bobbin"),
        *with_futures(programs, threads, frozenset({"futures"})),
        *like_jdk(programs, threads, "caller-runs", frozenset({"caller-runs", "caller-runs4"})),
        *like_jdk(programs, threads, "discard", frozenset({"discard"})),
        java("fork-join", EXECUTOR_ROWS | {"spawn"}),
        java("executor", EXECUTOR_ROWS | {"spawn", "cancel"}),
        replace(java("recursive", frozenset({"fib"})), warm_ups=3),
        java("scheduled", TIMER_ROWS),
        program("tbb", rows=_LASTING_ROWS | {"spawn", "busy"}),
        program("tbb-group", rows=THROUGHPUT_ROWS | PARALLEL_ROWS | {"spawn", "group", "pipeline"}),
        program("tbb-graph", rows=_GRAPH_ROWS),
        program("asio", rows=frozenset({"serial-group"})),
        program("fftw", rows=_FFTW_ROWS),
        program("openmp", rows=PARALLEL_ROWS | _GRAPH_ROWS),
        program("pthreadpool", rows=FLAT_LOOP_ROWS),
        program("moodycamel", rows=_NATIVE_POOL_ROWS),
        program("glib", rows=_NATIVE_POOL_ROWS),
        program("semaphores", rows=frozenset({"roundtrip", "busy", "blocking"})),
        program("libuv", rows=_LASTING_ROWS | TIMER_ROWS),
        replace(program("thread-per-task", rows=_LASTING_ROWS), max_tasks=1000),
        program("serial", Role.BASELINE, PARALLEL_ROWS | CUTOFF_ROWS | {"submit", "work", "spawn"}),
    ]
