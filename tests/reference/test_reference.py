"""The reference is only worth comparing with if it is right itself."""

import copy

import pytest

from tests.conformance.rows import CASES, ROWS
from tests.reference.search import Graph
from tests.reference.spec import load
from tests.reference.traces import BadTrace, validate


@pytest.mark.parametrize("row", [row for row in ROWS if row.states < 10_000], ids=str)
def test_known_answers(row):
    model, names = load(row.spec, row.fixes, row.settings)
    graph = Graph(model)
    verdicts = {name: graph.judge(name) for name in names}
    assert (len(graph.states), graph.bounded) == (row.states, row.bounded)
    assert {name: v.verdict for name, v in verdicts.items()} == {
        name: "violated" if name in row.violated else "holds" for name in names
    }
    assert {name: v.length for name, v in verdicts.items() if v.path} == row.violated | row.reached


def door_state(asked, inbox=(), is_open=False):
    messages = [{"name": name, "args": []} for name in inbox]
    return {"server": {"is_open": is_open, "inbox": messages}, "client": {"asked": asked}}


def door_step(kind, machine, name, state):
    return {"kind": kind, "machine": machine, "name": name, "args": [], "state": state}


PRESS = door_step("action", "client", "press_use", door_state(1, ["server_open_door"]))
LOSE = door_step("lose", "server", "server_open_door", door_state(1))
DELIVER = door_step("deliver", "server", "server_open_door", door_state(1, is_open=True))


def validate_door(steps, loop_start):
    trace = {"initial": door_state(0), "steps": copy.deepcopy(steps), "loop_start": loop_start}
    return validate(Graph(load(CASES / "door.yml")[0]), "door_opens", {"trace": trace})


def test_true_evidence_is_accepted():
    assert validate_door([PRESS, LOSE], 2) == 2


@pytest.mark.parametrize(
    ("steps", "loop_start", "complaint"),
    [
        ([LOSE], 1, "no such step"),
        ([PRESS, LOSE | {"kind": "deliver"}], 2, "cannot be there"),
        ([PRESS, LOSE], 1, "does not close"),
        ([PRESS], 1, "unfair"),
        ([PRESS, DELIVER], 2, "keeps the property"),
        ([PRESS, LOSE], None, "has a loop"),
    ],
)
def test_false_evidence_is_rejected(steps, loop_start, complaint):
    with pytest.raises(BadTrace, match=complaint):
        validate_door(steps, loop_start)
