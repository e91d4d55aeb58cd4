"""A spec's `code`, written by someone who knows the model's names and has not read it."""

import textwrap

import pytest

from tests.commands import checker, verdicts, write

pytestmark = pytest.mark.usefixtures("project")

LAMP = """
from typing import Annotated
from checker.lang import Channel, Machine, action, always, message, require

class Lamp(Machine):
    level: Annotated[int, range(3)] = 0
    inbox = Channel(1)

    @message(inbox)
    def dim(self, level: Annotated[int, range(3)] | None) -> None:
        self.on_dimmed(level or 0)

    def on_dimmed(self, level: int) -> None:
        self.level = level

class Switch(Machine):
    @action
    def press(self) -> None:
        require(len(lamp.inbox) == 0)
        lamp.dim(1)

lamp = Lamp()
switch = Switch()

@always
def never_bright() -> bool:
    return lamp.level < 2
"""


def verify(code):
    write("models/lamp.py", LAMP)
    spec = write("lamp.yml", "model: models/lamp.py\ncode: |\n" + textwrap.indent(code, "  "))
    return checker("verify", spec, "--json", "--no-prune")


@pytest.mark.parametrize("argument", ["step", "step: int", "step: int | None"])
def test_an_override_of_a_message_inherits_its_bounds(argument):
    done = verify(f"class Mine(Lamp):\n    def dim(self, {argument}):\n        super().dim(step + 1)")
    assert verdicts(done.runs[0]) == {"no_errors": "holds", "never_bright": "violated"}


def test_code_imports_a_file_beside_the_model():
    write("models/levels.py", "DARK = 0")
    done = verify("from .levels import DARK\ndef never_bright():\n    return lamp.level == DARK")
    assert verdicts(done.runs[0])["never_bright"] == "violated"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("class Mine(Switch):\n    def on_dimmed(self, level): pass", "`on_dimmed` overrides nothing"),
        ("class Mine(Switch):\n    def dim(self, level): pass", "`dim` overrides nothing"),
        ("class Mine:\n    def on_dimmed(self, level): pass", "`on_dimmed` overrides nothing"),
        ("def on_dimmed(self, level): pass", "`on_dimmed` overrides nothing"),
        ("class Lamp(Machine):\n    level: bool = True", "No machine is of the class `Lamp`"),
        (
            "class Vandal(Machine):\n    @action\n    def hit(self): lamp.level = 2",
            "No machine is of the class `Vandal`",
        ),
    ],
)
def test_code_that_changes_nothing_gets_a_warning(code, words):
    (warning,) = verify(code).runs[0]["warnings"]
    assert words in warning


@pytest.mark.parametrize("call", ["self.spare()", "lamp.spare()", "[lamp][0].spare()"])
def test_a_method_that_only_another_configuration_calls_gets_no_warning(call):
    code = f"""\
        SPARE = param(False)
        class Spares:
            def spare(self): pass
        class Mine(Spares, Lamp):
            def on_dimmed(self, level):
                if SPARE: {call}
    """
    assert verify(textwrap.dedent(code)).runs[0]["warnings"] == []


@pytest.mark.parametrize(
    ("code", "place", "words"),
    [
        ("never_bright = lambda: False", "lamp.yml:3:3", "only a `def` can replace `never_bright`"),
        ("class Mine(Lamp):\n    def on_dimmed(self): pass", "lamp.yml:4:7", "Give it (self, level)."),
        ("class Mine(Switch):\n    def press(self): Switch.press(self)", "lamp.yml:4:24", "`super().press(...)`"),
    ],
)
def test_a_mistake_is_shown_in_the_spec(code, place, words):
    done = verify(code)
    assert done.status == 2
    assert done.err.startswith(place)
    assert words in done.err
