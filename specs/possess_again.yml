model: possession
description: >
  A second possession clears the server's AcknowledgedPawn. The server then stores whatever is acknowledged, even the
  pawn from before, and a move that finds a mismatch makes it retry.
params: {possessions: 2, culls: 0}
code: |
  class WatchedServer(Server):
      heard_back: bool = False
      retried_for_move: bool = False

      def possess(self, pawn: Pawn) -> None:
          super().possess(pawn)
          self.heard_back = False

      def server_acknowledge_possession(self, pawn: Pawn | None) -> None:
          super().server_acknowledge_possession(pawn)
          self.heard_back = True

      def server_move(self) -> None:
          super().server_move()
          self.retried_for_move = self.retried_for_move or len(client.reliable_rpcs) > 0


  @always
  def null_until_acknowledged() -> bool:
      """After each possession, the server's AcknowledgedPawn is null until an acknowledgement arrives."""
      return server.heard_back or server.acknowledged_pawn is None


  @reachable
  def stale_pawn_stored() -> bool:
      """The server can hold an acknowledgement of the earlier pawn."""
      return server.acknowledged_pawn is not None and server.acknowledged_pawn != server.pawn


  @reachable
  def move_triggers_retry() -> bool:
      """A move can make the server retry the restart."""
      return server.retried_for_move
check: [null_until_acknowledged, stale_pawn_stored, move_triggers_retry]
