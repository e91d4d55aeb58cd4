"""YAML to runs: fixes, matrix, and positions for errors."""

from checker.spec.bundled import bundled_model
from checker.spec.load import load_spec
from checker.spec.parameters import Parameters
from checker.spec.paths import find_specs
from checker.spec.runs import configurations_of, run_of, runs_of
from checker.spec.spec import Expectations, Fix, Spec

__all__ = [
    "Expectations",
    "Fix",
    "Parameters",
    "Spec",
    "bundled_model",
    "configurations_of",
    "find_specs",
    "load_spec",
    "run_of",
    "runs_of",
]
