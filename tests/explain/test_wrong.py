"""Only the parts of a condition that decide it are named."""

from functools import cache

import pytest

from tests.inline import checked

MODEL = """
    Small = Annotated[int, range(4)]

    class Mode(Enum):
        OFF = auto()
        ON = auto()

    class Box(Machine):
        one: Small = 1
        two: Small = 2
        yes: bool = True
        no: bool = False
        owner: Small | None = None
        mode: Mode = Mode.OFF
        items: Annotated[list[Small], range(4)] = [3, 0]

        def early(self) -> bool:
            if self.no:
                return True
            if self.one == self.two:
                return True
            return False

        def guarded(self) -> bool:
            if not self.yes:
                return False
            return self.no

        def by_local(self) -> bool:
            ready = self.yes and self.no
            return ready
    box = Box()
    row = [Box() for _ in range(2)]

    @setup
    def differ() -> None:
        row[1].one = 3
    """

CASES = {
    "box.one == box.two": "box.one = 1, but box.two = 2",
    "box.one != row[0].one": "box.one and row[0].one are both 1",
    "box.yes and box.no": "box.no = False",
    "box.no and box.yes": "box.no = False",
    "box.no or not box.yes": "box.no = False; box.yes = True",
    "box.one == row[0].one == box.two": "row[0].one = 1, but box.two = 2",
    "box.owner is not None": "box.owner = None",
    "box.mode is Mode.ON": "box.mode = OFF, not ON",
    "box.two < box.one": "`box.two < box.one` is false (box.two = 2, box.one = 1)",
    "box.one in box.items": "`box.one in box.items` is false (box.one = 1, box.items = [3, 0])",
    "box.early()": "box.no = False; box.one = 1, but box.two = 2",
    "box.guarded()": "box.no = False",
    "box.by_local()": "box.no = False",
    "box.yes and box.by_local()": "box.no = False",
    "all(each.one == 1 for each in row)": "row[1].one = 3, not 1",
    "any(each.no for each in row)": "row[0].no = False; row[1].no = False",
    "sum(1 for each in row if each.one > 1) == 0": (
        "sum(1 for each in row if each.one > 1) = 1, not 0, where row[0].one = 1 and row[1].one = 3"
    ),
    "box.items[box.one] == 3": "box.items[1] = 0, not 3",
    "False": "the condition is false",
}


@cache
def results():
    properties = (f"\n    @always\n    def p{n}() -> bool:\n        return {text}\n" for n, text in enumerate(CASES))
    return checked(MODEL + "".join(properties), explain=True).properties


@pytest.mark.parametrize(("number", "condition"), list(enumerate(CASES)))
def test_what_is_wrong(number, condition):
    assert results()[f"p{number}"].explanation.wrong.summary == CASES[condition]
