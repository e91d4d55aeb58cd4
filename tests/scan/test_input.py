"""Files as people save them, and the limits."""

import random

import pytest

from checker.cpp.project import read_project
from checker.cpp.sources import MAX_FILE_BYTES, read_sources, strip_comments
from checker.scan.properties import Properties
from checker.scan.scanner import scan
from checker.scan.suspects import find_suspects
from tests.scan.mutation import mutated
from tests.scan.scanning import CASES, FORGETFUL_GATE, GATE, found

SAVED = {
    "byte order mark": FORGETFUL_GATE.encode("utf-8-sig"),
    "CRLF": FORGETFUL_GATE.replace("\n", "\r\n").encode(),
    "UTF-16": FORGETFUL_GATE.replace("\n", "\r\n").encode("utf-16"),
    "Korean code page": FORGETFUL_GATE.replace("a comment", "수문을 올린다").encode("cp949"),
    "Shift JIS, ending in a backslash": FORGETFUL_GATE.replace("a comment", "水位の表").encode("shift_jis"),
    "Western code page": FORGETFUL_GATE.replace("a comment", "l'écluse ©").encode("cp1252"),
    "Korean names": FORGETFUL_GATE.replace("Level", "수위").replace("Raise", "올리기").encode(),
    "raw string": FORGETFUL_GATE.replace("// a comment", 'Log(R"x(" /* )x", \'"\', 1\'000);').encode(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_gives_the_clean_files_result(saved, tmp_path, judge):
    (tmp_path / "수문 gate.CPP").write_bytes(SAVED[saved])
    assert found(scan([tmp_path], judge)) == {("수문 gate.CPP", 9, "never-woken")}


def test_reads_each_source_once_and_nothing_that_the_build_made(tmp_path):
    for name in ("Source/A.h", "Source/A.generated.h", "Source/A.gen.cpp", "Intermediate/B.h", "P/binaries/C.cpp"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    sources = read_sources([tmp_path, tmp_path / "Source"], [])
    assert [source.file for source in sources] == [str(tmp_path / "Source" / "A.h")]


def function(body):
    return f"void AGate::Big() {{ {body} }}\n"


BEYOND = {
    "did not parse": "void AGate::Broken() { Level = = ; ) }\n",
    "too many paths": function(
        "".join(f"if (a{n} > 1 && b{n} > 1) FlushNetDormancy();" for n in range(10))
        + "".join(f"if (a{n} > 1 && b{n} > 1) Level++;" for n in range(10))
    ),
    "nests too deeply": function("Level = " + "(" * 3000 + "1" + ")" * 3000 + ";"),
    "expressions": function("Level = 1;" + "Use(A, B, C, D, E, F, G, H, I);" * 3500),
    "macros expand": "".join(f"#define M{n}(x) M{n + 1}(x x x x x x x x)\n" for n in range(12)) + "M0(word)\n",
    "macros nest": "".join(f"#define M{n} M{n + 1}\n" for n in range(30)) + "M0\n",
    "takes too long": ". *," * 20000,
    "over 8 MB": " " * (MAX_FILE_BYTES + 1),
}


@pytest.mark.parametrize("reason", BEYOND)
def test_says_what_it_skipped_and_judges_the_rest(reason, tmp_path, judge):
    (tmp_path / "Gate.cpp").write_text(FORGETFUL_GATE)
    (tmp_path / "Other.cpp").write_text(BEYOND[reason])
    result = scan([tmp_path], judge)
    assert any(reason in note.text and note.file.endswith("Other.cpp") for note in result.skipped)
    assert ("Gate.cpp", 9, "never-woken") in found(result)


def test_independent_branches_do_not_multiply(tmp_path, judge):
    branches = "".join(f"if (Check{n}()) {{ Level = {n}; }} else {{ Log({n}); }}\n" for n in range(60))
    (tmp_path / "Gate.cpp").write_text(GATE + function(branches))
    assert found(scan([tmp_path], judge)) == {("Gate.cpp", 8, "never-woken")}


def test_a_function_that_is_too_large_hides_no_helper_unless_it_wakes(tmp_path, judge):
    big = "Use(" + "(" * 3000 + "1" + ")" * 3000 + ");"
    (tmp_path / "Gate.cpp").write_text(FORGETFUL_GATE + function("Raise();" + big))
    assert found(scan([tmp_path], judge)) == {("Gate.cpp", 9, "never-woken"), ("Gate.cpp", 11, "skipped")}
    (tmp_path / "Gate.cpp").write_text(FORGETFUL_GATE + function("FlushNetDormancy(); Raise();" + big))
    assert found(scan([tmp_path], judge)) == {("Gate.cpp", 11, "skipped")}


@pytest.mark.parametrize(("first", "findings"), [("", {("Gate.cpp", 9, "never-woken")}), ("Wake0();", set())])
def test_calls_that_double_forty_times_over_are_judged(first, findings, tmp_path, judge):
    chains = "".join(
        f"void AGate::{name}{n}() {{ if (Rain()) {name}{n + 1}(); else {name}{n + 1}(); }}\n"
        for name in ("Wake", "Step")
        for n in range(40)
    )
    ends = "void AGate::Wake40() { FlushNetDormancy(); }\nvoid AGate::Step40() { Raise(); }\n"
    (tmp_path / "Gate.cpp").write_text(FORGETFUL_GATE + function(f"{first} Step0();") + chains + ends)
    assert found(scan([tmp_path], judge)) == findings


def test_a_write_keeps_its_mark_behind_a_heavy_call_that_marks_other_objects(tmp_path, judge):
    mark = "MARK_PROPERTY_DIRTY_FROM_NAME(AGate, Level, {});".format
    (tmp_path / "Gate.cpp").write_text(
        GATE
        + "void AGate::GetLifetimeReplicatedProps() const { DOREPLIFETIME_WITH_PARAMS(AGate, Level, Shared()); }\n"
        + f"void AGate::Raise() {{ Level++; {mark('this')} }}\n"
        + f"void Near() {{ int32 At = 0; AGate* A = Pick(At++); AGate* B = Pick(At++); {mark('A')} B->Raise(); }}\n"
        + f"void Heavy() {{ Near(); {'if (Rain()) Wet = true;' * 300} }}\n"
        + "void Far() { Heavy(); }\n"
    )
    assert found(scan([tmp_path], judge)) == {("Gate.cpp", 9, "never-woken")}


def test_a_condition_in_a_heavy_callee_still_makes_a_warning(tmp_path, judge):
    (tmp_path / "Gate.cpp").write_text(
        GATE.replace("DORM_DormantAll", "DORM_Awake")
        + "void AGate::GetLifetimeReplicatedProps() const { DOREPLIFETIME_WITH_PARAMS(AGate, Level, Shared()); }\n"
        + "void AGate::Raise() { Level++; if (Lock->IsShut()) MARK_PROPERTY_DIRTY_FROM_NAME(AGate, Level, this); }\n"
        + f"void AGate::Heavy() {{ Raise(); {'if (Rain()) Wet = true;' * 300} }}\n"
        + "void AGate::Far() { Heavy(); }\n"
    )
    assert found(scan([tmp_path], judge)) == {("Gate.cpp", 9, "not-marked (warning)")}


def test_a_bundled_library_has_no_findings_of_its_own(tmp_path, judge):
    (tmp_path / "Gate.cpp").write_text(GATE + "void AGate::Draw() { slider0(&Level); }\n")
    sliders = [f"void slider{n}(int* value) {{ *value = {n}; }}\n" for n in range(30)]
    (tmp_path / "widgets.cpp").write_text(sliders[0])
    assert found(scan([tmp_path], judge)) == {("widgets.cpp", 1, "never-woken")}
    (tmp_path / "widgets.cpp").write_text("".join(sliders))
    assert found(scan([tmp_path], judge)) == set()


def test_mutated_code_gives_places_inside_the_file():
    chance = random.Random(1)
    seeds = [path.read_text(encoding="utf-8") for path in sorted(CASES.glob("*.cpp"))]
    for _ in range(40):
        source = strip_comments("Mutant.cpp", mutated(chance, seeds))
        skipped = []
        project = read_project([source], skipped)
        suspects = find_suspects(project, Properties(project), skipped)
        places = [*skipped, *(note for suspect in suspects for note in suspect.path.trail)]
        assert all(1 <= note.line <= source.code.count("\n") + 1 for note in places)
