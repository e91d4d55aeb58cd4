"""How a spec's code continues a model."""

import pytest

from tests.frontend.models import after, lowered

MODEL = '''
FAST = param(False)
class M(Machine):
    n: Annotated[int, range(100)] = 1
    @action(fair="weak")
    def go(self) -> None:
        """It goes."""
        self.n += amount()
def amount() -> int:
    return 1
def started() -> bool:
    return False
m = M()
@leads_to(started)
def first() -> bool:
    return False
@reachable
def second() -> bool:
    return False
'''
OVERRIDE = "class {}(M):\n    def go(self):\n        super().go()\n        self.n {}"


def test_fixes_stack_in_order_and_keep_the_role():
    program = lowered(MODEL, OVERRIDE.format("A", "*= 10"), OVERRIDE.format("B", "+= 3"))
    (step,) = program.steps
    assert (after(program)["m"]["n"], step.fairness, step.doc, step.position.file) == (
        23,
        "weak",
        "It goes.",
        "spec.yml",
    )


def test_a_function_that_is_defined_again_keeps_its_role_and_its_place():
    program = lowered(MODEL, "def first(): return True\ndef amount(): return 5\ndef started(): return True")
    first, second = program.properties
    assert (first.name, first.kind, second.name) == ("first", "leads_to", "second")
    assert (first.condition.value.value, first.premise.value.value, after(program)["m"]["n"]) == (1, 1, 6)


@pytest.mark.parametrize(
    ("code", "warning"),
    [
        ("class A(M):\n    def goo(self): super().goo()", "spec.yml:2: `goo` overrides nothing"),
        ("def amuont(): return 2", "Did you mean `amount`?"),
        ("class A(M):\n    def go(self):\n        if FAST: self.rush()\n    def rush(self): pass", None),
        ("class A(M):\n    @action\n    def stop(self): pass", None),
        ("class B(Machine): pass\nclass C(B): pass\nc = C()\nclass D(B): pass", "`D` changes no machine"),
    ],
)
def test_code_that_does_nothing_gets_a_warning(code, warning):
    warnings = lowered(MODEL, code).warnings
    assert [warning in found for found in warnings] == ([True] if warning else [])
