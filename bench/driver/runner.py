"""A runner process, and the conversation with it."""

import select
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

Sample = dict[str, float]

_ANSWER_TIMEOUT_S = 120
_QUIET_TIMEOUT_S = 10
_QUIET_POLL_S = 0.001


class RunnerError(Exception):
    """A runner failed a check, crashed or hung."""


def parse_sample(answer: str) -> Sample:
    return {key: float(value) for key, value in (pair.split("=") for pair in answer.split())}


class Runner:
    def __init__(self, name: str, process: "subprocess.Popen[bytes]") -> None:
        self._name = name
        self._process = process

    def run(self, workload: str, *parameters: int) -> Sample:
        """Runs a workload, and returns its figures once the process has gone quiet."""
        request = " ".join([workload, *map(str, parameters)])
        sample = parse_sample(self._ask(request))
        self._await_quiet()
        return sample

    def _ask(self, request: str) -> str:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        with suppress(BrokenPipeError):  # reported below, with the exit status
            requests.write(f"{request}\n".encode())
        if not select.select([answers], [], [], _ANSWER_TIMEOUT_S)[0]:
            raise RunnerError(f"{self._name} hung in '{request}'")
        answer = answers.readline().decode()
        if not answer.endswith("\n"):
            status = self._process.wait()
            raise RunnerError(f"{self._name} ended with status {status} in '{request}'")
        return answer

    def _is_busy(self) -> bool:
        for thread in Path(f"/proc/{self._process.pid}/task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):  # it has just exited
                if (thread / "stat").read_text().rpartition(") ")[2].startswith("R"):
                    return True
        return False

    def _await_quiet(self) -> None:
        """A worker that still spins, or a compiler thread, would slow the next contender."""
        deadline = time.monotonic() + _QUIET_TIMEOUT_S
        while self._is_busy():
            if time.monotonic() > deadline:
                raise RunnerError(f"{self._name} keeps a CPU busy while it is idle")
            time.sleep(_QUIET_POLL_S)


@contextmanager
def start_runner(name: str, command: Sequence[str]) -> Iterator[Runner]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as process:
        try:
            yield Runner(name, process)
        finally:
            process.kill()
