"""Running the command as a user would, in a folder of the test's own."""

import contextlib
import io
import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

from checker.cli.group import run

ROOT = Path(__file__).resolve().parent.parent

# With SIZE at its top, no search of this ends within a test.
COUNTERS = """
from typing import Annotated
from checker.lang import Machine, action, always, param, require

SIZE = param(2)

class Counter(Machine):
    value: Annotated[int, range(SIZE)] = 0

    @action
    def count(self) -> None:
        require(self.value < SIZE - 1)
        self.value += 1

counters = [Counter() for _ in range(5)]

@always
def first_stays_zero() -> bool:
    return counters[0].value == 0

@always
def in_range() -> bool:
    return counters[1].value < SIZE
"""
ENDLESS = 1000


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def document(self):
        return json.loads(self.out)

    @property
    def runs(self):
        return self.document["runs"]


def checker(*args):
    """In this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run([str(arg) for arg in args])
    return Finished(status, out.getvalue(), err.getvalue())


def start(*args, python=("-m", "checker"), **environment):
    """In a process of its own."""
    return subprocess.Popen(
        [sys.executable, *python, *map(str, args)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
    )


def finish(process, encoding="utf-8"):
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    return Finished(process.returncode, out.decode(encoding), err.decode(encoding))


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def verdicts(run):
    return {name: found["verdict"] for name, found in run["properties"].items()}
