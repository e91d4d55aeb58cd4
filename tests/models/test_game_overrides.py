"""Cures that a game can make in its own controller. None may hit a bound or an error."""

import json
from pathlib import Path

import pytest

from checker.api import verify

SWAP = Path(__file__).parents[2] / "specs" / "possess_swap.yml"

# As a game might write them, knowing only the engine's names.
CURES = {
    "a poll handler that skips the interval": """
class Game(Server):
    def server_check_client_possession(self) -> None:
        if self.pawn is not None:
            self.on_possess(self.pawn)
""",
    "a restart that the client sends to itself": """
class Game(Client):
    def on_rep_pawn(self) -> None:
        if self.pawn is not None and self.pawn != self.acknowledged_pawn:
            self.client_restart(self.pawn)
""",
    "several RPCs at once, and no super()": """
class Game(Client):
    def pawn_pending_destroy(self, pawn: Pawn) -> None:
        self.acknowledge_possession(None)
        server.server_acknowledge_possession(None)
        server.server_check_client_possession_reliable()
        server.server_check_client_possession()
""",
}


@pytest.mark.parametrize("cure", CURES)
def test_it_cures_the_stuck_pawn(cure, tmp_path):
    spec = tmp_path / "game.yml"
    spec.write_text(json.dumps({"model": "possession", "code": CURES[cure]}))
    [run] = verify(spec, workers=1).runs
    assert (set(run.verdicts.values()), run.bounded) == ({"holds"}, False)


@pytest.mark.parametrize("larger", [{"possessions": 3}, {"pawns": 3}, {"culls": 2}], ids=str)
def test_the_recommended_fix_holds_in_a_larger_game(larger):
    [run] = verify(SWAP, fixes="recommended", params=larger, workers=1).runs
    assert (set(run.verdicts.values()), run.bounded) == ({"holds"}, False)
