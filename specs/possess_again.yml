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


  class WatchedClient(Client):
      late_retry: bool = False
      acknowledged_again: bool = False

      def client_retry_client_restart(self, pawn: Pawn | None) -> None:
          is_late = pawn is not None and pawn == self.acknowledged_pawn
          sent_before = len(server.reliable_rpcs)
          super().client_retry_client_restart(pawn)
          self.late_retry = is_late
          self.acknowledged_again = is_late and len(server.reliable_rpcs) > sent_before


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


  @reachable
  def retry_comes_late() -> bool:
      """A retry can arrive for a pawn that the client has acknowledged by then."""
      return client.late_retry


  @always
  def late_retry_dropped() -> bool:
      """The client drops it."""
      return not client.acknowledged_again
check: [null_until_acknowledged, stale_pawn_stored, move_triggers_retry, retry_comes_late, late_retry_dropped]
