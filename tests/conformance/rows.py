"""Small models with answers that were worked out apart from the checker."""

import typing
from pathlib import Path

CASES = Path(__file__).parent / "cases"


class Row(typing.NamedTuple):
    name: str
    states: int  # in an unpruned, exhaustive search
    violated: dict = {}  # property: the length of its shortest evidence, up to the loop. All the others hold.
    fixes: tuple = ()
    settings: dict = {}
    bounded: bool = False
    reached: dict = {}

    @property
    def spec(self):
        return CASES / f"{self.name}.yml"

    def __str__(self):
        return "-".join([self.name, *self.fixes, *(f"{name}={value}" for name, value in self.settings.items())])


ROWS = [
    Row("door", 4, {"door_opens": 2}),
    Row("door", 6, fixes=("retry",), bounded=True),
    Row("door", 3, fixes=("reliable",)),
    Row("fairness", 4, {"crosses": 0, "stays_green": 0}),
    Row("fairness", 4, {"stays_green": 2}, ("strong",)),
    Row("fairness", 4, {"crosses": 0, "turns_green": 0, "stays_green": 0}, ("lazy_light",)),
    Row("alternating_bit", 78, bounded=True),
    Row("alternating_bit", 241, {"in_order": 7, "all_arrive": 9, "no_errors": 8}, (), {"ordered": "false"}, True),
    Row("philosophers", 161, {"nobody_starves": 8, "no_deadlock": 8}),
    Row("philosophers", 150, fixes=("left_handed",)),
    Row("inventory", 2380, {"light_enough": 4}, reached={"sells_everything": 8}),
    Row("inventory", 2380, {"light_enough": 4, "no_errors": 0}, ("unguarded",), reached={"sells_everything": 8}),
    Row("filter_lock", 1806),
    Row("ring_election", 249, settings={"n": "5"}),
    Row("ring_election", 2860, settings={"n": "7"}),
    Row("two_phase", 288, settings={"n": "3"}),
    Row("two_phase", 8832, settings={"n": "5"}),
    Row("two_phase", 296448, settings={"n": "7"}),
]
