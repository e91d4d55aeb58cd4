"""Checks a model that a test spells out."""

import textwrap
from pathlib import Path

from checker import pipeline
from checker.budget import Budget
from checker.engine.compiled import Compiled
from checker.engine.search import Search
from checker.engine.space import StateSpace
from checker.run import Options, Run
from checker.source import Setting, Source, Word

CASES = Path(__file__).parent / "conformance" / "cases"
IMPORTS = """\
from enum import Enum, auto
from typing import Annotated, NamedTuple
from checker.lang import Channel, Machine, action, always, always_eventually, choose, eventually, eventually_always
from checker.lang import leads_to, message, param, reachable, require, setup
"""


def run_of(text, check=None):
    words = None if check is None else tuple(map(Word, check))
    return Run("inline.yml", Source("inline.py", IMPORTS + textwrap.dedent(text)), check=words)


def case_with(model, code, check, **params):
    """A conformance model, continued by more code."""
    source = Source(f"{model}.py", (CASES / f"{model}.py").read_text(encoding="utf-8"))
    settings = tuple(Setting(Word(name), Word(str(value))) for name, value in params.items())
    patch = Source("inline.py", textwrap.dedent(code))
    return Run("inline.yml", source, (patch,), settings, tuple(map(Word, check)))


def checked(model, check=None, on_progress=None, **options):
    run = model if isinstance(model, Run) else run_of(model, check)
    return pipeline.check(run, Options(**{"prune": False, "explain": False, **options}), on_progress)


def searched(run):
    program, budget = pipeline.compile_run(run), Budget()
    finished = Search(Compiled(program, budget, keep_edges=False), budget)
    list(finished.checkpoints())
    return StateSpace(finished)
