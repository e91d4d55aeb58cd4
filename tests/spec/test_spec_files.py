import codecs
import itertools
import json
import re
from pathlib import Path

import pytest

from checker.pipeline import compile_run
from checker.source import BadInput
from checker.spec import load_spec, runs_of
from checker.spec.schema import json_schema
from tests.commands import ROOT, write
from tests.spec import fuzz

pytestmark = pytest.mark.usefixtures("project")

CLEAN = """\
model: sub/door.py
params: {retry: true}
check: [door_opens]
expect: {door_opens: violated}
code: |
  LIMIT = param(2)
fixes:
  more:
    params: {limit: 3}
"""


def meaning(path):
    spec = load_spec(path)
    programs = [compile_run(run) for fixes in ([], ["more"]) for run in runs_of(spec, fixes)]
    return (
        [(program.params, [each.name for each in program.properties]) for program in programs],
        [(name.text.lower(), verdict) for name, verdict in spec.expect],
    )


SAVED = {
    "clean": CLEAN.encode(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "no last newline": CLEAN.rstrip().encode(),
    "korean": f"# 문 열기\ndescription: 문이 열린다\n{CLEAN}".encode(),
    "backslash": CLEAN.replace("sub/", ".\\sub\\").encode(),
    "backslash in double quotes": CLEAN.replace("sub/door.py", '"sub\\door.py"').encode(),
    "escaped backslash": CLEAN.replace("sub/door.py", '"sub\\\\door.py"').encode(),
    "tabs after colons": CLEAN.replace(": ", ":\t").encode(),
    "pasted from a web page": CLEAN.replace(" ", "\N{NO-BREAK SPACE}").encode(),
    "tabs at line ends": CLEAN.replace("\n", "\t\n").encode(),
    "tabs on idle lines": CLEAN.replace("check", "\t\n\t# note\ncheck").encode(),
    "upper case": CLEAN.upper().replace("PARAM(", "param(").encode(),
    "quoted values": CLEAN.replace("true", '"true"').replace("3", "'3'").encode(),
    "yes": CLEAN.replace("true", "Yes").encode(),
    "one name for a list": CLEAN.replace("[door_opens]", "door_opens").encode(),
    "empty sections": f"{CLEAN}  idle:\nmatrix:\nwhere: ~\ndescription: ''\n".encode(),
    "document markers": f"%YAML 1.2\n---\n{CLEAN}...\n".encode(),
    "a last empty document": f"{CLEAN}---\n".encode(),
    "anchors": CLEAN.replace("{retry", "&base {retry").replace("{limit", "{<<: *base, limit").encode(),
    "indented": "".join(f"  {line}" for line in CLEAN.splitlines(True)).encode(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_spec_as_people_save_it_means_the_same(saved):
    write("내 게임/sub/door.py", Path("door.py").read_text())
    path = Path("내 게임/my spec.YAML")
    path.write_bytes(SAVED[saved])
    assert meaning(path) == (
        [({"RETRY": True, "LIMIT": 2}, ["door_opens"]), ({"RETRY": True, "LIMIT": 3}, ["door_opens"])],
        [("door_opens", "violated")],
    )


BOMB = "model: door.py\nparams:\n  a0: &a0 [x, x]\n" + "".join(
    f"  a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)
)

REFUSED = [
    ("", "1:1", "has no `model`"),
    ("```yaml\nmodel: door.py\n```", "1:1", "Markdown"),
    ("- model: door.py", "1:1", "pairs"),
    ("modle: door.py", "1:1", "did you mean `model`"),
    ("model: door.py\nfixes:\n  a:\n    parms: {}", "4:5", "did you mean `params`"),
    ("model: door.py\nModel: door.py", "2:1", "first given on line 1"),
    ("model: door.py\nparams: {retry: on, RETRY: off}", "2:21", "repeated"),
    ("model: dor.py", "1:8", "door.py"),
    ("model: dormancey", "1:8", "dormancy"),
    ("model: door.py\ncode: gone.py", "2:7", "gone.py"),
    ("model: door.py\nparams: {retri: true}", "2:10", "RETRY"),
    ("model: door.py\nparams: {retry: 7}", "2:17", "RETRY"),
    ("model: door.py\nparams: {retry: [on, off]}", "2:17", "matrix"),
    ("model: door.py\nparams:\n  retry:", "3:3", "has no value"),
    ("model: door.py\nmatrix: {retry: []}", "2:17", "no values"),
    ("model: door.py\nmatrix: {retry: [on, maybe]}", "2:22", "maybe"),
    ("model: door.py\nwhere: RETRY and NOPE", "2:", "NOPE"),
    ("model: door.py\nwhere: open('pwned', 'w')", "2:", ""),
    ("model: door.py\nexpect: {door_opens: fails}", "2:22", "holds, violated, unknown"),
    ("model: door.py\ncheck: [door_opens", "2:8", "not valid YAML"),
    ("model: door.py\nparams:\n\tretry: on", "3:1", "tab"),
    ("model: door.py\nparams: *base", "2:9", "anchor"),
    ("model: door.py\nparams: &self {<<: *self}", "2:20", "anchor"),
    ("model: door.py\n---\nmodel: door.py", "3:1", "second YAML document"),
    ("model: !!python/object/apply:os.mkdir [pwned]", "1:8", "plain data"),
    ("model: door.py\n? [a]\n: b", "2:3", "must be a name"),
    ("model: door.py\ndescription: a\x07", "2:15", "U+0007"),
    ("model: door.py\ncode: >\n  # note\n  X = 1", "2:1", "`code: |`"),
    ("model: door.py\ncode: |\n\n    X = 1\n    Y = nope", "5:9", "nope"),
    ("model: door.py\ncode: Y = nope", "2:11", "nope"),
    ("model: door.py\ncode: &shared |\n  Y = nope", "3:7", "nope"),
    (r'model: "\UFFFFFFFF"', "1:1", "escape"),
    ("%YAML 1.9\n---\nmodel: door.py", "1:1", "directive"),
    ("model: door.py\ncode: |\n    \x85  X = 1", "", "not valid YAML"),
    pytest.param("model: " + "[" * 100, "1:", "nested", id="deep"),
    pytest.param(BOMB, "", "aliases", id="aliases"),
]


@pytest.mark.parametrize(("text", "place", "words"), REFUSED)
def test_a_mistake_is_refused_at_its_place(text, place, words):
    with pytest.raises(BadInput) as caught:
        compile_run(runs_of(load_spec(write("bad.yml", text)))[0])
    assert str(caught.value).startswith(f"bad.yml:{place}")
    assert words in f"{caught.value.message} {caught.value.hint}"
    assert text.split("\n")[caught.value.position.line - 1].endswith(caught.value.position.line_text.lstrip())
    assert not Path("pwned").exists()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("model: door.py # 문".encode("cp949"), "UTF-8"),
        (b"model: door.py\n" + b"#" * 10_000_000, "limit"),
    ],
    ids=["code page", "huge"],
)
def test_a_file_that_cannot_be_read_names_the_cause(data, words):
    Path("bad.yml").write_bytes(data)
    with pytest.raises(BadInput, match=words):
        load_spec("bad.yml")


def test_utf16_is_read_or_named():
    Path("wide.yml").write_bytes(codecs.BOM_UTF16_LE + "model: door.py".encode("utf-16-le"))
    with pytest.raises(BadInput, match="UTF-16"):
        load_spec("wide.yml")


def test_code_may_be_a_file():
    write("extra/more.py", "LIMIT = param(5)")
    [run] = runs_of(load_spec(write("a.yml", "model: door.py\ncode: extra\\more.py")))
    assert compile_run(run).params == {"RETRY": False, "LIMIT": 5}


def test_the_schema_in_the_docs_is_current():
    assert json.loads((ROOT / "docs" / "spec.schema.json").read_text()) == json_schema()


def test_the_manual_names_every_key():
    manual = (ROOT / "docs" / "spec.md").read_text(encoding="utf-8")
    assert set(json_schema()["properties"]) <= set(re.findall(r"^\| `(\w+)`", manual, re.MULTILINE))


def test_fuzzed_specs_are_read_or_refused(project):
    outcomes = {fuzz.read(project, data) for data in itertools.islice(fuzz.inputs(seed=0), 300)}
    assert outcomes == {"accepted", "refused"}
