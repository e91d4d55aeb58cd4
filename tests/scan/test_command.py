import json
import re
import shutil
from pathlib import Path

import pytest

from tests.commands import checker, finish, start, write
from tests.scan.scanning import CASES, FORGETFUL_GATE, GATE


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def barge():
    Path("My Source").mkdir()
    for name in ("CargoBarge.h", "CargoBarge.cpp"):
        shutil.copy(CASES / "harbour" / name, "My Source")
    return "My Source"


def rules(finished):
    return [(finding["rule"], finding["line"]) for finding in finished.document["findings"]]


def test_the_model_decides_so_iris_loses_only_the_unmarked_item(barge):
    finished = checker("scan", barge, "--json", "--set", "System=Iris")
    assert (finished.status, rules(finished)) == (1, [("not-marked", 67)])


def test_a_setting_overrules_the_registration():
    write("Gate.cpp", GATE + "void AGate::Raise() { FlushNetDormancy(); Level = 1; }")
    assert rules(checker("scan", ".", "--json", "--set", "push_model=on")) == [("not-marked", 8)]


def test_a_finding_links_and_its_spec_is_violated_until_fixed():
    write("Source/Gate.cpp", FORGETFUL_GATE)
    finished = checker("scan", "Source", "--sarif", "ci/scan.sarif")
    assert finished.status == 1
    assert re.match(r"Source.Gate\.cpp\(9\): error never-woken: AGate::Raise changes Level", finished.out)
    assert "The client keeps the old value of Level." in finished.out
    (spec,) = re.findall(r"checker verify (.*)", finished.out)
    assert checker("verify", spec).status == 1
    assert checker("verify", spec, "--fix", "flush_first").status == 0

    log = json.loads(Path("ci/scan.sarif").read_text())
    (result,) = log["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (log["version"], result["ruleId"], result["level"]) == ("2.1.0", "never-woken", "error")
    assert (place["artifactLocation"]["uri"], place["region"]) == ("Source/Gate.cpp", {"startLine": 9})
    assert log["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "never-woken"


def test_a_warning_exits_0_and_only_untouched_specs_are_replaced():
    write("Gate.cpp", FORGETFUL_GATE + "void AGate::Lower() { Level = 0; }")
    stale, edited = (Path(each["spec"]) for each in checker("scan", ".", "--json").document["findings"])
    edited.write_text(edited.read_text() + "# mine\n")
    write("Gate.cpp", GATE + "void AGate::Raise() { Level = 1; FlushNetDormancy(); }")
    finished = checker("scan", ".", "--json")
    (finding,) = finished.document["findings"]
    assert (finished.status, stale.exists(), edited.exists()) == (0, False, True)
    assert (finding["level"], finding["file"], finding["function"]) == ("warning", "Gate.cpp", "AGate::Raise")


def test_findings_print_on_any_console_though_no_file_can_be_written():
    write("수문.cpp", FORGETFUL_GATE)
    write("taken", "")
    finished = finish(start("scan", ".", "--out", "taken", "--sarif", "taken/a", PYTHONIOENCODING="ascii"))
    assert (finished.status, finished.err.count("cannot write")) == (1, 2)
    assert "error never-woken" in finished.out


def test_a_file_that_did_not_parse_is_no_clean_bill():
    write("Broken.cpp", "void AGate::Raise( { ] ")
    assert "no clean bill" in checker("scan", ".").out
    assert [each["file"] for each in checker("scan", ".", "--json").document["skipped"]] == ["Broken.cpp"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["."], "no C++ to read"), (["Missing"], "no file or folder"), ([CASES, "--set", "system=irs"], "iris")],
)
def test_bad_input(arguments, message):
    write("Intermediate/Gate.cpp", FORGETFUL_GATE)
    finished = checker("scan", *arguments)
    assert finished.status == 2
    assert message.lower() in finished.err.lower()
