"""How a run's time grows with the length of its model: `python -m benchmarks.model_length`."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import tools
from benchmarks.measure import in_turns

_HEAD = """\
from typing import Annotated
from checker.lang import Machine, action, require
class Long(Machine):
    at: Annotated[int, range({size} + 1)] = 0
    sum: Annotated[int, range(50)] = 0
"""
_SIZES = 200, 2000
_MOST_GROWTH = 13


def _many_actions(size: int) -> str:
    action = "    seen{0}: bool = False\n    @action\n    def step{0}(self) -> None:\n"
    body = "        require(self.at == {0})\n        self.seen{0} = True\n        self.at += 1\n"
    return "".join((action + body).format(number) for number in range(size))


def _one_long_action(size: int) -> str:
    branch = "        if self.sum == {0} % 50:\n            self.sum = (self.sum * 7 + {0}) % 50\n"
    return "    @action\n    def step(self) -> None:\n" + "".join(map(branch.format, range(size)))


def _growth(members: Callable[[int], str], folder: Path) -> float:
    jobs = {}
    for size in _SIZES:
        text = _HEAD.format(size=size) + members(size) + "long = Long()\n"
        (folder / f"long{size}.py").write_text(text, encoding="utf-8")
        (folder / f"long{size}.yml").write_text(f"model: long{size}.py\n", encoding="utf-8")
        jobs[str(size)] = partial(tools.checker, folder / f"long{size}.yml", [])
    short, long = map(tools.search_seconds, in_turns(jobs, 3).values())
    return long / short


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        growths = {shape.__name__[1:]: _growth(shape, Path(folder)) for shape in (_many_actions, _one_long_action)}
    for name, growth in growths.items():
        print(f"{name}: ten times the length takes {growth:.1f} times as long (at most {_MOST_GROWTH})")
    return int(max(growths.values()) > _MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
