model: possession
description: >
  The stuck pawn, step by step: possess, restart, acknowledge, cull, return. From there nothing helps. The client polls
  for ever, and the server never answers, because its own two pointers agree.
params: {pawns: 1}
code: |
  class WatchedClient(Client):
      culled_after_handshake: bool = False

      def pawn_pending_destroy(self, pawn: Pawn) -> None:
          self.culled_after_handshake = pointers_agree() and reliable_rpcs_in_flight() == 0


  def pawn_returned() -> bool:
      return client.culled_after_handshake and client.pawn is not None


  @reachable
  def cull_nulls_both_pointers() -> bool:
      """Step 4: the cull leaves the client with neither Pawn nor AcknowledgedPawn."""
      return client.culled_after_handshake and client.pawn is None and client.acknowledged_pawn is None


  @reachable
  def only_pawn_returns() -> bool:
      """Step 5: replication sets Pawn again, and AcknowledgedPawn stays null."""
      return pawn_returned() and client.acknowledged_pawn is None


  @always
  def server_never_notices() -> bool:
      """After the cull, the server's pointers still agree, and it sends no retry."""
      unaware = server.acknowledged_pawn == server.pawn and len(client.reliable_rpcs) == 0
      return unaware or not client.culled_after_handshake


  @always
  def never_recovers() -> bool:
      """After the cull, the client stays Inactive with nothing acknowledged."""
      return not client.culled_after_handshake or (client.state is State.INACTIVE and client.acknowledged_pawn is None)


  @leads_to(lambda: client.culled_after_handshake)
  def pawn_always_returns() -> bool:
      """The Pawn property heals after every cull."""
      return pawn_returned()


  @leads_to(pawn_returned)
  def polls_for_ever() -> bool:
      """Once the pawn is back, there is always another poll."""
      return len(server.unreliable_rpcs) > 0
expect: {pawn_acknowledged: violated, player_can_move: violated}
