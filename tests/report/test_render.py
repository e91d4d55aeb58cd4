import json
import shutil
from pathlib import Path

import pytest

from checker.result import codec
from tests.commands import checker, finish, start, write
from tests.report import fuzz, samples

HEAVY = ("networkx", "graphviz", "pygraphviz", "rich", "numpy", "llvmlite", "z3")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_render_gives_what_verify_gave_without_the_model(project):
    verified = checker("verify", "door.yml", "--counterexamples", "2")
    first = contents("out")
    shutil.move("out/door/result.json", "saved.json")
    shutil.rmtree("out")
    Path("door.py").unlink()
    Path("door.yml").unlink()
    rendered = checker("render", "saved.json")
    assert (rendered.status, rendered.out, rendered.err) == (0, verified.out, "")
    assert contents("out") == first


def test_render_leaves_its_input_as_it_is(project):
    saved = Path("out/door/result.json")
    saved.parent.mkdir(parents=True)
    text = codec.dumps(samples.result()).replace('"states"', '"added_later": 1, "states"')
    saved.write_text(text)
    assert checker("render", saved).status == 0
    assert saved.read_text() == text
    assert Path("out/door/door_opens.svg").exists()


def test_render_fails_when_it_cannot_write(project):
    Path("saved.json").write_text(codec.dumps(samples.result()))
    assert checker("render", "saved.json", "--out", "door.py").status == 2


@pytest.mark.parametrize("saved", fuzz.SAVED, ids=lambda path: path.stem)
def test_results_saved_in_format_1_still_draw(project, saved):
    done = checker("render", saved, "--verbose")
    assert (done.status, done.err) == (0, "")
    assert "How to break" in done.out
    assert list(project.glob("out/**/*.sequence.svg"))


@pytest.mark.parametrize(("found", "imported"), [(samples.holds(), ()), (samples.violated(), HEAVY[:3])])
def test_only_drawing_imports_heavy_libraries_and_it_is_quiet(project, found, imported):
    Path("saved.json").write_text(codec.dumps(samples.result(properties={"p": found})))
    lines = finish(start("render", "saved.json", python=("-X", "importtime", "-m", "checker"))).err.splitlines()
    assert all(line.startswith("import time:") for line in lines)
    assert {line.split("|")[-1].strip() for line in lines}.intersection(HEAVY) == set(imported)


def test_damaged_results_are_drawn_or_refused(tmp_path):
    drawn = [fuzz.render(seed, tmp_path) for seed in range(60)]
    assert 10 < sum(drawn) < 50


def test_a_saved_review_needs_its_baseline_and_survives_broken_text(project):
    document = json.loads((fuzz.SAVED_FOLDER / "review.json").read_text())
    document["review"]["suggestions"] = [{"description": "", "diff": "\ud800", "code": ""}]
    assert checker("render", write("saved.json", json.dumps(document))).status == 0
    document["review"]["rows"][0]["fixes"] = ["a", "b"]
    assert "must start with the row that has no fix" in checker("render", write("saved.json", json.dumps(document))).err
