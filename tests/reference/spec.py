"""Reads a clean spec file. Its matrix is left to the caller, who sets one combination's parameters."""

from pathlib import Path

from ruamel.yaml import YAML

from tests.reference.loader import Program
from tests.reference.model import Model

BUNDLED = Path(__file__).parents[2] / "models"


def load(path, fixes=(), settings=None):
    """Returns the model, and the names of the properties to check."""
    path = Path(path)
    spec = YAML(typ="safe", pure=True).load(path.read_text("utf-8-sig"))
    parts = [spec, *(spec["fixes"][fix] for fix in fixes)]
    layers = [*(part.get("params") or {} for part in parts), settings or {}]
    params = {name.lower(): value for layer in layers for name, value in layer.items()}
    code = [read_code(path, part["code"]) for part in parts if part.get("code")]
    file = path.parent / spec["model"] if spec["model"].endswith(".py") else BUNDLED / f"{spec['model']}.py"
    model = Model(Program(file, code, params))
    return model, list(dict.fromkeys(["no_errors", *(spec.get("check") or model.properties)]))


def read_code(spec_path, code):
    if code.endswith(".py"):
        return (spec_path.parent / code).read_text("utf-8-sig"), code
    return code, f"the code in {spec_path.name}"
