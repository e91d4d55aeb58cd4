import pytest

from checker.api import as_json, verify
from tests.conformance.rows import ROWS
from tests.reference.search import Graph
from tests.reference.spec import load
from tests.reference.traces import validate


@pytest.mark.parametrize("prune", [False, True], ids=["unpruned", "pruned"])
@pytest.mark.parametrize("row", ROWS, ids=str)
def test_known_answers(row, prune):
    result = verify(row.spec, fixes=row.fixes, params=row.settings, exhaustive=True, prune=prune)
    (run,) = as_json(result)["runs"]
    model, names = load(row.spec, row.fixes, row.settings)
    assert (run["complete"], run["bounded"]) == (True, row.bounded)
    assert run["states"] <= row.states if prune else run["states"] == row.states
    verdicts = {name: outcome["verdict"] for name, outcome in run["properties"].items()}
    assert verdicts == {name: "violated" if name in row.violated else "holds" for name in names}
    traced = {name: outcome for name, outcome in run["properties"].items() if "trace" in outcome}
    graph = Graph(model) if traced else None
    assert {name: validate(graph, name, outcome) for name, outcome in traced.items()} == row.violated | row.reached
