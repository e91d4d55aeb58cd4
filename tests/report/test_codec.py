import json
from dataclasses import replace

import pytest

from checker.result import codec
from checker.result.trace import FailedStep
from checker.result.verdicts import Failure, Result
from checker.source import BadInput, Position
from tests.report import samples

# The least that the JSON contract promises.
BARE = {
    "format": 1,
    "runs": [
        {
            "spec": "door.yml",
            "fixes": [],
            "params": {"RETRY": False},
            "states": 4,
            "complete": True,
            "bounded": False,
            "seconds": 0.4,
            "warnings": [],
            "properties": {
                "no_errors": {"verdict": "holds"},
                "door_opens": {
                    "verdict": "violated",
                    "trace": {
                        "initial": {"client": {"pawn": None}},
                        "steps": [
                            {"kind": "action", "machine": "client", "name": "go", "args": [None], "state": {}},
                        ],
                        "loop_start": 1,
                    },
                },
            },
        }
    ],
}
TRACE = ("runs", 0, "properties", "door_opens", "trace")


def changed(path, value):
    document = holder = json.loads(json.dumps(BARE))
    for key in path[:-1]:
        holder = holder[key]
    if value is ...:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return document


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_result_comes_back_equal_however_a_shell_saved_it(tmp_path, encoding):
    error = FailedStep("action", "서버", "go", [1, None], "a.py", 3, samples.HOSTILE)
    failure = Failure("no such name", Position("a.yml", 1, 2, "text"))
    result = Result(
        [samples.run(properties={"no_errors": samples.violated(error=error)}), samples.run(failure=failure)]
    )
    (tmp_path / "saved.json").write_text(codec.dumps(result), encoding=encoding, newline="\r\n")
    assert codec.load(tmp_path / "saved.json") == result


def test_the_text_is_the_document_in_ascii():
    result = samples.result("문.yml")
    assert codec.dumps(result).isascii()
    assert json.loads(codec.dumps(result)) == codec.to_document(result)


def test_none_is_left_out_but_for_the_loop_and_a_models_values():
    trace = replace(samples.lost_request(), loop_start=None, initial={"client": {"pawn": None}})
    properties = {"no_errors": samples.holds(), "safe": samples.violated(trace)}
    written = codec.to_document(samples.result(properties=properties))["runs"][0]["properties"]
    assert not {"trace", "error", "reason"} & set(written["no_errors"])
    assert written["safe"]["trace"]["loop_start"] is None
    assert written["safe"]["trace"]["initial"] == {"client": {"pawn": None}}
    assert "args" not in written["safe"]["trace"]


def test_optional_keys_may_be_missing_and_unknown_ones_are_ignored():
    result = codec.from_document(BARE)
    assert result.runs[0].properties["door_opens"].trace.steps[0].args == [None]
    assert codec.from_document(changed((*TRACE, "added_later"), {"a": 1})) == result


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("format",), 2, "has format 2, and this checker reads up to format 1"),
        (("format",), True, 'no "format" number'),
        (("format",), ..., 'no "format" number'),
        (("runs",), {}, "runs must be a list"),
        (("runs", 0), 3, r"runs\[0\] must be an object"),
        (("runs", 0, "states"), ..., r'runs\[0\] has no "states"'),
        (("runs", 0, "states"), True, "states must be a whole number"),
        (("runs", 0, "seconds"), float("nan"), "seconds must be a number"),
        (("runs", 0, "seconds"), 10**400, "seconds must be a number"),
        (("runs", 0, "spec"), None, "spec must be text"),
        ((*TRACE[:-1], "verdict"), ["holds"], "must be one of holds, violated, unknown"),
        ((*TRACE[:-1], "explanation"), {"steps": []}, "differ in length"),
        ((*TRACE, "loop_start"), 2, "loop_start is outside the trace"),
        ((*TRACE, "loop_start"), -1, "loop_start is outside the trace"),
        ((*TRACE, "initial", "client", "pawn"), nested(200), "nested too deeply"),
    ],
)
def test_a_damaged_document_is_refused_with_the_place(path, value, message):
    with pytest.raises(BadInput, match=message):
        codec.from_document(changed(path, value))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not JSON"),
        (b'{\n"format": 1,', r"saved.json:2:\d+"),
        (b"\x80\x81 picture", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"9" * 5000, "not JSON"),
        (b"[]", "not a result"),
        (None, "cannot read"),
    ],
    ids=["empty", "cut short", "binary", "deep", "long number", "list", "missing"],
)
def test_a_file_that_is_no_result_is_refused(tmp_path, data, message):
    if data is not None:
        (tmp_path / "saved.json").write_bytes(data)
    with pytest.raises(BadInput, match=message):
        codec.load(tmp_path / "saved.json")
