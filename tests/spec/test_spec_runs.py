import pytest

from checker.pipeline import compile_run
from checker.source import BadInput, Setting, Word
from checker.spec import load_spec, runs_of
from tests.commands import finish, start, write

pytestmark = pytest.mark.usefixtures("project")

SPEC = """
model: door.py
code: |
  A = param(0)
  B = param(0)
params: {a: 1, b: 1}
fixes:
  five: {params: {a: 5}}
  six: {params: {A: 6}}
  retry: {params: {retry: on}}
"""


def configurations(more, fixes=(), **overrides):
    settings = [Setting(Word(name), Word(str(value))) for name, value in overrides.items()]
    runs = runs_of(load_spec(write("a.yml", SPEC + more)), fixes, settings)
    return [tuple(compile_run(run).params.values()) for run in runs]


def test_a_parameter_takes_the_last_of_params_matrix_fixes_and_set():
    matrix = "matrix: {a: [2, 3]}"
    assert configurations("") == [(False, 1, 1)]
    assert configurations(matrix) == [(False, 2, 1), (False, 3, 1)]
    assert configurations(matrix, ["five"]) == [(False, 5, 1)]
    assert configurations(matrix, ["five", "SIX"]) == [(False, 6, 1)]
    assert configurations(matrix, ["six", "five"]) == [(False, 5, 1)]
    assert configurations(matrix, ["five"], A=9) == [(False, 9, 1)]


def test_one_value_spelt_two_ways_is_one_run():
    assert configurations("matrix: {retry: [on, true, no], b: 4}") == [(True, 1, 4), (False, 1, 4)]


def test_where_sees_the_settled_values():
    more = "matrix: {a: [1, 2]}\nwhere: A == 1 or not RETRY"
    assert configurations(more) == [(False, 1, 1), (False, 2, 1)]
    assert configurations(more, ["retry"]) == [(True, 1, 1)]
    with pytest.raises(BadInput, match="where"):
        configurations(more, ["retry"], a=2)


def test_where_refuses_a_default_that_moves_with_the_matrix():
    text = "model: door.py\ncode: |\n  A = param(1)\n  B = param(A + 1)\nmatrix: {a: [1, 2]}\nwhere: b == 3"
    with pytest.raises(BadInput, match="B, whose default depends on the matrix"):
        runs_of(load_spec(write("a.yml", text)))


def test_a_huge_matrix_is_refused():
    values = list(range(2000))
    with pytest.raises(BadInput, match="10,000"):
        configurations(f"matrix: {{a: {values}, b: {values}}}")


def test_an_unknown_fix_gets_the_nearest():
    with pytest.raises(BadInput, match="did you mean `retry`"):
        configurations("", ["retyr"])


@pytest.mark.parametrize("spelling", ["dormant_all", "DormantAll", "DORM_DormantAll"])
def test_an_enum_member_may_be_spelt_as_in_the_engine(spelling):
    spec = load_spec(write("a.yml", f"model: Dormancy\nmatrix: {{dormancy: [DORM_Initial, {spelling}]}}"))
    assert [compile_run(run).params["DORMANCY"] for run in runs_of(spec)] == ["INITIAL", "DORMANT_ALL"]


def test_a_matrix_alone_needs_no_heavy_library():
    write("a.yml", SPEC + "matrix: {a: [2, 3]}")
    script = "import sys, checker.spec as s; s.runs_of(s.load_spec('a.yml')); print(*sys.modules)"
    modules = finish(start(python=("-c", script))).out.split()
    assert "checker.spec" in modules
    assert not {"z3", "numpy", "llvmlite", "networkx"} & set(modules)
