"""The rows of the benchmark, and what Bobbin must reach in each."""

from dataclasses import dataclass

from .contenders import ANY_ORDER


@dataclass(frozen=True)
class Target:
    """Bobbin is at least `speedup` times as good as `rival`, or as the best peer."""

    speedup: float
    rival: str | None = None
    subject: str | None = None  # the one form of Bobbin that must reach it, if not all


@dataclass(frozen=True)
class Metric:
    """A figure in a runner's answer. Lower is better."""

    key: str
    unit: str
    targets: tuple[Target, ...]
    scale: float = 1  # from the runner's unit to this one
    label: str = ""  # tells it from the row's other figures

    def title(self) -> str:
        return f"{self.label} {self.unit}" if self.label else f"{self.unit} each"


@dataclass(frozen=True)
class Row:
    """A workload, and how much of it makes a sample."""

    name: str
    summary: str
    tasks: int
    metrics: tuple[Metric, ...]
    task_ns: int = 0  # if not 0, tasks are calibrated to take this long with no pool
    workload: str | None = None  # the runners' name for it, if that is not the row's

    def rivals(self) -> set[str]:
        """The contenders that a target names."""
        return {t.rival for metric in self.metrics for t in metric.targets if t.rival}


def _time_each(*targets: Target) -> tuple[Metric, ...]:
    return (Metric("ns", "ns", targets),)


def _us_each(*targets: Target) -> tuple[Metric, ...]:
    return (Metric("ns", "µs", targets, scale=1e-3),)


_NEAR_GLIB = (Target(1 / 1.25, "glib"),)
_AS_SEMAPHORES = (Target(1, "semaphores"),)

ROWS = (
    Row("submit", "tiny tasks from one thread", 2_000_000, _time_each(Target(2))),
    Row("submit4", "tiny tasks from four threads", 2_000_000, _time_each(Target(2))),
    Row("submit32", "tiny tasks from 32 threads", 2_000_000, _time_each()),
    Row("roundtrip", "tasks, each submitted and waited for", 10_000,
        _time_each(Target(1), Target(8, "glib"))),
    Row("work", "tasks of 1 µs", 200_000, _time_each(Target(1.7, "serial")), task_ns=1000),
    Row("spawn", "leaves of 200 ns, from tasks that submit two each", 2**18,
        _time_each(Target(1.25, "tbb-group", subject=ANY_ORDER)), task_ns=200),
    Row("busy", "round trips of 5 µs, while other threads fill every CPU", 1000,
        (Metric("us", "µs", _AS_SEMAPHORES),
         Metric("paced_us", "µs", _AS_SEMAPHORES, label="paced")),
        task_ns=5000),
    Row("blocking", "sleeps of 2 ms, on a new pool of 1,000 threads", 10_000,
        _us_each(Target(1, "glib"))),
    Row("futures", "tiny tasks, each with a future", 500_000, _time_each(Target(1)),
        workload="submit"),
    Row("caller-runs", "tiny tasks from one thread, run by it when 16 are queued", 500_000,
        _time_each(Target(1)), workload="submit"),
    Row("caller-runs4", "tiny tasks from four threads, run by them when 16 are queued", 500_000,
        _time_each(Target(1)), workload="submit4"),
    Row("discard", "tasks that a full queue discards", 200_000, _time_each(Target(1)),
        workload="overload"),
    Row("trickle", "tasks, one a millisecond", 100,
        (Metric("cpu_us", "µs", _NEAR_GLIB, label="CPU"),
         Metric("wait_us", "µs", _NEAR_GLIB, label="wait"))),
    Row("cancel", "tasks, queued and then cancelled", 50_000, _time_each(Target(1))),
    Row("overload", "tasks that find a small queue full", 200_000, _time_each()),
    Row("lifecycle", "pools, each made, given one task and destroyed", 300, _us_each()),
    Row("timers", "timers of 1-11 minutes, armed and then cancelled", 500_000,
        _time_each(Target(2))),
    Row("lateness", "timers that fire, 0.4 ms apart", 400,
        (Metric("median_us", "µs", (Target(1),), label="median"),
         Metric("p99_us", "µs", (Target(1),), label="p99"))),
    Row("group", "tiny tasks in a group, then a wait", 500_000, _time_each(Target(2))),
    Row("serial-group", "tiny tasks in order, one at a time", 500_000, _time_each(Target(2))),
    Row("wave", "tiny tasks in 512 columns, each after two others, built and run", 512 * 512,
        _time_each(Target(3.6, "tbb-graph"))),
    Row("chain", "tiny tasks, each after the last, built and run", 2**18, _time_each(Target(2))),
    Row("fib", "x fib(36), a fork at every level", 1, _us_each(Target(1 / 1.5, "serial"))),
    Row("fib-cutoff", "x fib(36), with the automatic cutoff", 2, _us_each(Target(1.7, "serial"))),
    Row("treesum", "x the sum of 2^23 nodes, a fork at every level", 1, _us_each()),
    Row("treesum-cutoff", "x the sum of 2^23 nodes, with the automatic cutoff", 2,
        _us_each(Target(1.5, "serial"))),
    Row("queens", "x 12 queens, a fork for each placement", 3, _us_each(Target(1, "serial"))),
    Row("unbalanced", "x a search of an unbalanced tree", 1, _us_each()),
    Row("mergesort", "x a merge sort of 2^18 keys", 2, _us_each()),
    Row("loop", "loops over 1,024 floats", 20_000, _time_each(Target(2))),
    Row("loop64k", "loops over 65,536 floats", 3000, _time_each(Target(1))),
    Row("skewed", "loops on a cold pool, with all the cost in the last quarter", 2,
        _us_each(Target(1 / 1.05))),
    Row("matmul", "products of 256 x 256 matrices", 10, _us_each()),
    Row("few-long", "loops of four long iterations", 5, _us_each()),
    Row("mixed", "x 8 tiny loops and then one of 150 µs, through one body", 200,
        _us_each(Target(1, "pthreadpool")), task_ns=150_000),
    Row("nested", "loops of 256 loops over 256 floats", 200, _us_each()),
    Row("reduce", "sums of 2^20 squares", 30, _us_each()),
    Row("pipeline", "items through tiny serial, parallel and serial stages, 16 in flight", 500_000,
        _time_each(Target(2, "tbb-group"))),
    Row("fft32", "transforms of 32 x 32 by FFTW", 5000, _us_each(Target(1))),
    Row("fft128", "transforms of 128 x 128 by FFTW", 1000, _us_each(Target(1))),
    Row("fft512", "transforms of 512 x 512 by FFTW", 30, _us_each(Target(1))),
)
