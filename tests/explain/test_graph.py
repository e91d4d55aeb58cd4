"""`checker graph`"""

from pathlib import Path

import pygraphviz
import pytest

from checker.cli.group import run
from tests.inline import CASES

POSSESS = str(Path(__file__).parents[2] / "specs" / "possess.yml")
DOOR = str(CASES / "door.yml")


def drawn(tmp_path, *arguments, status=0):
    assert run(["graph", *arguments, "--format", "dot", "--out", str(tmp_path)]) == status
    (path,) = tmp_path.rglob("*.dot")
    return pygraphviz.AGraph(string=path.read_text("utf-8"))


def test_the_whole_graph_has_every_state_and_step(tmp_path):
    graph = drawn(tmp_path, DOOR)
    assert (len(graph.nodes()), len(graph.edges())) == (4, 3)
    assert sum("(lost)" in edge.attr["label"] for edge in graph.edges()) == 1


@pytest.mark.parametrize(
    ("fields", "nodes", "edges"), [("Server.Is_Open", 2, 1), ("server.inbox", 2, 2), ("server", 3, 3)]
)
def test_a_field_a_channel_or_a_machine(tmp_path, fields, nodes, edges):
    graph = drawn(tmp_path, DOOR, "--fields", fields)
    assert (len(graph.nodes()), len(graph.edges())) == (nodes, edges)


def test_the_clients_pointers_are_drawn_alike_by_any_number_of_workers(tmp_path):
    fields = "--fields", "client.pawn, client.acknowledged_pawn"
    one, three = (drawn(tmp_path / workers, POSSESS, *fields, "--workers", workers) for workers in "13")
    assert one.string() == three.string()
    assert len(one.nodes()) >= 5


def test_a_stopped_search_says_so(tmp_path):
    graph = drawn(tmp_path, POSSESS, "--fields", "client.pawn", "--max-states", "50", status=3)
    assert "search not complete" in graph.graph_attr["label"]


@pytest.mark.parametrize(("format", "mark"), [("svg", b"<svg"), ("png", b"\x89PNG")])
def test_pictures(tmp_path, format, mark):
    assert run(["graph", DOOR, "--format", format, "--out", str(tmp_path)]) == 0
    assert mark in (tmp_path / "door" / f"state-graph.{format}").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([POSSESS], "--fields"),
        ([DOOR, "--max-nodes", "3"], "more than 3 nodes"),
        ([DOOR, "--fields", "server.is_opne"], "did you mean server.is_open?"),
        ([DOOR, "--fields", "asked"], "did you mean client.asked?"),
    ],
)
def test_refusals(tmp_path, capsys, arguments, complaint):
    assert run(["graph", *arguments, "--out", str(tmp_path)]) == 2
    assert complaint in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
