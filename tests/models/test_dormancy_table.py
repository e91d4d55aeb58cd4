"""Every row of the table, on every system, with one client and with two."""

import json
from itertools import groupby

import pytest

from checker.api import verify
from tests.models.dormancy_table import ROWS

PROPERTIES = {"value": "value_delivered", "items": "items_delivered", "sleep": "goes_dormant"}


def by_params(row):
    return row.params


GROUPS = {params: list(rows) for params, rows in groupby(sorted(ROWS, key=by_params), by_params)}


def code_for(rows):
    """One actor for many rows, which saves a compilation each: every row is an initial state, judged apart."""
    lines = [
        "class Table(DormantActor):",
        f"    row: Annotated[int, range({len(rows)})] = 0",
        "    def change(self) -> None:",
    ]
    for number, row in enumerate(rows):
        lines += [f"        if self.row == {number}:", *(f"            {line}" for line in row.body())]
    lines += ["@setup", "def pick_row() -> None:", f"    actor.row = choose(range({len(rows)}))"]
    for number in range(len(rows)):
        for what, name in PROPERTIES.items():
            lines += ["@eventually_always", f"def {what}_{number}() -> bool:"]
            lines += [f"    return actor.row != {number} or {name}()"]
    return "\n".join(lines)


@pytest.mark.parametrize("clients", [1, 2])
@pytest.mark.parametrize("system", ["legacy", "replication_graph", "iris"])
@pytest.mark.parametrize("params", GROUPS, ids=lambda params: params or "defaults")
def test_what_each_order_of_calls_loses(params, system, clients, tmp_path):
    rows = GROUPS[params]
    names = {f"{what}_{number}": (row, what) for number, row in enumerate(rows) for what in PROPERTIES}
    spec = tmp_path / "table.yml"
    spec.write_text(json.dumps({"model": "dormancy", "code": code_for(rows), "check": list(names)}))
    settings = dict(setting.split("=") for setting in params.split()) | {"system": system, "clients": clients}

    [run] = verify(spec, params=settings, exhaustive=True, workers=1).runs

    assert (run.verdicts["no_errors"], run.bounded) == ("holds", False)
    assert {(row.change, what): run.verdicts[name] for name, (row, what) in names.items()} == {
        (row.change, what): "violated" if what == row.lost(system) else "holds" for row, what in names.values()
    }
