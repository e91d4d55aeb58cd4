"""The bundled models are the largest real code that there is to compare on."""

import pytest

from checker.api import as_json, verify
from tests.reference.search import Graph
from tests.reference.spec import BUNDLED, load
from tests.reference.traces import validate


@pytest.mark.parametrize(
    ("name", "fixes", "params"),
    [
        ("possess", [], {}),
        ("fastarray", [], {}),
        ("fastarray", ["flush_first"], {"push_model": True}),
        ("door", [], {"system": "iris"}),
    ],
    ids=str,
)
def test_the_headline_specs_agree_with_the_reference(name, fixes, params):
    spec = BUNDLED.parent / "specs" / f"{name}.yml"
    model, names = load(spec, fixes, params)
    graph = Graph(model)
    (run,) = as_json(verify(spec, fixes=fixes, params=params, exhaustive=True, prune=False))["runs"]
    assert (run["states"], run["bounded"]) == (len(graph.states), graph.bounded)
    found = {
        name: (outcome["verdict"], validate(graph, name, outcome) if "trace" in outcome else None)
        for name, outcome in run["properties"].items()
    }
    assert found == {name: (graph.judge(name).verdict, graph.judge(name).length) for name in names}
