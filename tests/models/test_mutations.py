"""Break one rule of a model, and some spec no longer gives the verdict that it expects."""

from pathlib import Path

import pytest
from ruamel.yaml import YAML

from checker.api import verify
from tests.models.mutations import DORMANCY, POSSESSION

ROOT = Path(__file__).parents[2]


def test_every_rule_has_a_mutation():
    rules = {f"{model}{number}" for model in "PD" for number in range(1, 14)}
    assert {mutation.rule for mutation in POSSESSION + DORMANCY} == rules


@pytest.mark.parametrize("mutation", POSSESSION + DORMANCY, ids=lambda mutation: f"{mutation.rule} {mutation.fault}")
def test_a_spec_notices(mutation, tmp_path):
    yaml = YAML(typ="safe")
    spec = yaml.load(ROOT / "specs" / f"{mutation.spec}.yml")
    source = (ROOT / "models" / f"{spec['model']}.py").read_text("utf-8")
    assert source.count(mutation.old) == 1
    (tmp_path / "mutant.py").write_text(source.replace(mutation.old, mutation.new), "utf-8")
    yaml.dump(spec | {"model": "mutant.py"}, tmp_path / "mutant.yml")
    expected = (spec["fixes"][mutation.fix] if mutation.fix else spec).get("expect", {})

    [run] = verify(
        tmp_path / "mutant.yml",
        fixes=mutation.fix.split(),
        params=dict(setting.split("=") for setting in mutation.params.split()),
        properties=mutation.caught_by,
        prune=False,
        workers=1,
    ).runs

    assert {run.verdicts[mutation.caught_by], expected.get(mutation.caught_by, "holds")} == {"holds", "violated"}
