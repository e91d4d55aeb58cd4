"""On generated protocols, every claim is checked against the reference, which runs the model in CPython."""

import copy
import random
from collections import Counter

from checker.source import BadInput
from tests.differential import compare
from tests.differential.campaigns import protocol_case
from tests.differential.cases import Case
from tests.inline import CASES, IMPORTS
from tests.reference import values
from tests.reference.search import Graph, TooBig
from tests.reference.traces import find_args, replay, validate

KINDS = ["eventually", "always_eventually", "eventually_always", "leads_to(lambda: maze.room in ASKS)"]


def maze_case(seed):
    """A small graph whose doors mostly lead one way. Protocols seldom have a point of no return, and these often do."""
    rng = random.Random(seed)
    lines = ["class Maze(Machine):", "    room: Annotated[int, range(7)] = 0"]
    for number in range(11):
        here = rng.randrange(6)
        lines += [
            f"    @action(fair={rng.choice([None, 'weak', 'weak', 'strong'])!r})",
            f"    def door{number}(self) -> None:",
            f"        require(self.room == {here * (number > 1)})",
            f"        self.room = {rng.randrange(here * (rng.random() < 0.8), 7)}",
        ]
    lines += ["maze = Maze()", f"ASKS = {rng.sample(range(7), 2)}"]
    for number, kind in enumerate(KINDS):
        lines += [f"@{kind}", f"def p{number}() -> bool:", f"    return maze.room in {rng.sample(range(1, 7), 3)}"]
    return Case(IMPORTS + "\n".join(lines))


def keeping(graph, keep):
    """The graph with fewer edges. What is enabled stays, and so does what a loop owes."""
    fewer = copy.copy(graph)
    fewer.edges = [[edge for edge in edges if keep(edge[0])] for edges in graph.edges]
    fewer.failures = [[failure for failure in failures if keep(failure[0])] for failures in graph.failures]
    return fewer


def is_recoverable(graph, name, args, history):
    fair, kind = keeping(graph, graph.model.fairness), graph.model.properties[name].role.kind
    true = graph.where(name, args)
    asks = graph.where(name, args, premise=True) - true if kind == "leads_to" else set()
    if kind == "eventually":
        goals = true
    else:
        goals = true & set().union(*fair.fair_components(true if kind == "eventually_always" else graph.everything()))
    rests = set().union(*fair.fair_components(graph.everything() - asks)) if kind == "leads_to" else set()
    owed_at_first = False
    for state in history:
        owed_at_first = state in asks or (owed_at_first and state not in true)

    def owed(before, state):
        return owed_at_first if before is None else state in asks or (before and state not in true)

    return bool(fair.shortest(lambda due, state: state in goals or (state in rests and not due), owed, history[-1:]))


def expected_point(graph, name, outcome):
    args = find_args(graph.model.properties[name], outcome)
    states = [graph.number[state] for state in replay(graph.model, outcome["trace"])[0]]
    recoverable = [step for step in range(len(states)) if is_recoverable(graph, name, args, states[: step + 1])]
    return recoverable[-1] + 1 if recoverable and recoverable[-1] < outcome["trace"]["loop_start"] else None


def steps_of(outcome):
    return Counter(
        repr([step[key] for key in ("kind", "machine", "name", "args")]) for step in outcome["trace"]["steps"]
    )


def check_case(case, seed):
    """Yields a label for each kind of claim that it checked."""
    try:
        graph = case.graph(400)
        names = [*graph.model.properties, "no_deadlock"]
        options = {"prune": seed % 2 == 0, "exhaustive": True}
        raw = compare.check(case, names, **options)
    except (TooBig, BadInput, values.BadInput):
        return
    told = compare.check(case, names, explain=True, counterexamples=2, **options)
    for name, outcome in told["properties"].items():
        if not outcome["trace"]:
            continue
        validate(graph, name, outcome)
        assert steps_of(outcome) == steps_of(raw["properties"][name])
        if outcome["trace"] != raw["properties"][name]["trace"]:
            yield "reordered"
        explanation = outcome["explanation"]
        if outcome["trace"]["loop_start"] is not None:
            point = explanation["point_of_no_return"]
            assert (point and point["step"]) == expected_point(graph, name, outcome), name
            yield f"{outcome['kind']} has {'a' if point else 'no'} point of no return"
        if explanation["needs_loss"] is not None:
            lossless = keeping(graph, lambda step: step.kind != "lose")
            assert explanation["needs_loss"] == (Graph.judge(lossless, name).verdict != "violated"), name
            yield f"needs a loss: {explanation['needs_loss']}"
        for other in outcome["others"]:
            validate(graph, name, other | {"args": other["trace"]["args"]})
            assert other["avoids"]
            yield "another cause"


def check_until_seen(make_case, seeds, wanted):
    """Goes on until each kind of claim has come up, so that a change to a generator cannot leave one unchecked."""
    for seed in seeds:
        wanted -= set(check_case(make_case(seed), seed))
        if not wanted:
            return
    raise AssertionError(f"no model gave {wanted}")


def test_stories_and_causes_of_protocols():
    check_until_seen(protocol_case, range(33, 200), {"reordered", "another cause", "needs a loss: False"})


def test_a_bug_that_needs_a_loss():
    """Generated protocols seldom have one."""
    assert "needs a loss: True" in set(check_case(Case((CASES / "door.py").read_text(encoding="utf-8")), 0))


def test_points_of_no_return_in_mazes():
    kinds = [kind.partition("(")[0] for kind in KINDS]
    wanted = {f"{kind} has {one} point of no return" for kind in kinds for one in ("a", "no")}
    check_until_seen(maze_case, range(200), wanted)
