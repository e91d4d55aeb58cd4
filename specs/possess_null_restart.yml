model: possession
description: >
  ClientRestart arrives with null, and the reliable retry can heal it. The client lacks the pawn, and asks again once.
  Polls are ignored here, which shows that the retry alone is no guarantee.
params: {pawns: 1, culls: 0}
code: |
  class DeafToPolls(Server):
      def server_check_client_possession(self) -> None:
          """The client's poll reaches the server, which ignores it in this spec."""


  class WatchedClient(Client):
      null_restarts: Annotated[int, range(3)] = 0

      def client_restart_implementation(self, pawn: Pawn | None) -> None:
          if pawn is None:
              self.null_restarts = min(self.null_restarts + 1, 2)
          super().client_restart_implementation(pawn)


  @reachable
  def restart_arrives_null() -> bool:
      """ClientRestart can arrive with a null pawn."""
      return client.null_restarts > 0


  @reachable
  def pawn_heals_alone() -> bool:
      """After that, replication sets Pawn and leaves AcknowledgedPawn null."""
      return client.null_restarts > 0 and client.pawn is not None and client.acknowledged_pawn is None


  @reachable
  def reliable_retry_heals() -> bool:
      """The reliable retry can complete the handshake."""
      return client.null_restarts > 0 and pointers_agree()


  @always
  def asks_only_once() -> bool:
      """A retry with a null pawn is dropped, and does not start another round."""
      return client.null_restarts < 2
expect: {pawn_acknowledged: violated, player_can_move: violated}

fixes:
  delay_unmapped:
    description: With net.DelayUnmappedRPCs the RPC waits for its pawn, so it is never null.
    params: {delay_unmapped_rpcs: true}
    expect: {restart_arrives_null: violated, pawn_heals_alone: violated, reliable_retry_heals: violated}
