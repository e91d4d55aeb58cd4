model: possession
description: >
  The swap again, without the two orderings that an engine's timing probably rules out. Two of the simple fixes now
  hold. The rest still fail, because the Pawn property can name the old pawn for a while after the swap.
params: {possessions: 2, culls: 1, stale_pawn_updates: false, round_trip_between_ticks: false}
code: |
  @reachable
  def property_lags_behind() -> bool:
      """The client can have acknowledged the new pawn while the Pawn property still names the old one."""
      on_new_pawn = client.acknowledged_pawn is not None and client.acknowledged_pawn == server.pawn
      return on_new_pawn and client.replicated_pawn is not None and client.replicated_pawn != server.pawn
expect: {pawn_acknowledged: violated, player_can_move: violated}

fixes:
  unack_on_destroy:
    description: PawnPendingDestroy acknowledges null, so the server knows that the pawn is gone.
    code: |
      class UnackOnDestroy(Client):
          def pawn_pending_destroy(self, pawn: Pawn) -> None:
              self.acknowledge_possession(None)
              super().pawn_pending_destroy(pawn)
    expect: {pawn_acknowledged: violated, player_can_move: violated}

  restart_on_rep:
    description: OnRep_Pawn runs ClientRestart when Pawn is not the acknowledged one.
    code: |
      class RestartOnRep(Client):
          def on_rep_pawn(self) -> None:
              super().on_rep_pawn()
              if self.pawn is not None and self.pawn != self.acknowledged_pawn:
                  super().client_restart(self.pawn)  # through super(), an RPC runs here and now
    expect: {}

  always_relevant:
    description: Never cull a pawn at all (bAlwaysRelevant).
    params: {culls: 0}
    expect: {}
