"""What a review costs, in checks of one spec: `python -m benchmarks.review`."""

from __future__ import annotations

import sys
import tempfile
from functools import partial

from benchmarks.measure import CHECKER, Measurement, in_turns, measure

_SPEC = "specs/possess.yml"
_TARGET = 6
_ROUNDS = 5


def _command(*args: str, status: int) -> Measurement:
    with tempfile.TemporaryDirectory() as out:
        return measure([*CHECKER, *args, _SPEC, "--out", out], statuses=[status])


def main() -> int:
    jobs = {
        "verify": partial(_command, "verify", status=1),
        "review": partial(_command, "review", "--combine", "1", status=0),
    }
    runs = in_turns(jobs, _ROUNDS)
    for name, run in runs.items():
        print(f"{name:<8}{run.seconds:6.2f} s")
    ratio = runs["review"].seconds / runs["verify"].seconds
    print(f"review over verify: {ratio:.2f} (at most {_TARGET}: {'met' if ratio <= _TARGET else 'MISSED'})")
    return int(ratio > _TARGET)


if __name__ == "__main__":
    sys.exit(main())
