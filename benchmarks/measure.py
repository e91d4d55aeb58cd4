"""Times whole processes. Linux only, like the peers."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHECKER = (sys.executable, "-m", "checker")


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    output: str

    def then(self, later: Measurement) -> Measurement:
        """Two commands of one job. The last is the one whose memory and output count."""
        return Measurement(self.seconds + later.seconds, later.peak_bytes, later.output)


def measure(
    command: Sequence[str | Path],
    folder: Path = ROOT,
    statuses: Collection[int] = (0,),
    environment: Mapping[str, str] | None = None,
) -> Measurement:
    started = time.perf_counter()
    variables = {**os.environ, **(environment or {})}
    with subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - started
    if process.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, command))} exited with {process.returncode}:\n{output}")
    return Measurement(seconds, usage.ru_maxrss * 1024, output)


def in_turns(jobs: Mapping[str, Callable[[], Measurement]], rounds: int) -> dict[str, Measurement]:
    """Each job's median run. Taking turns spreads the machine's moods over all of them."""
    runs: dict[str, list[Measurement]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            runs[name].append(job())
    medians = {name: statistics.median_low(run.seconds for run in timed) for name, timed in runs.items()}
    return {name: next(run for run in timed if run.seconds == medians[name]) for name, timed in runs.items()}
