model: possession
description: >
  A pawn that is not acknowledged cannot move. ReplicateMoveToServer sends nothing, even though the controller is
  Playing.
params: {possessions: 2, culls: 0}
code: |
  class WatchedClient(Client):
      moved: bool = False
      moved_on_mismatch: bool = False

      def replicate_move_to_server(self) -> None:
          super().replicate_move_to_server()
          if len(server.unreliable_rpcs) > 0:
              self.moved = True
              self.moved_on_mismatch = self.moved_on_mismatch or self.pawn != self.acknowledged_pawn


  @always
  def mismatch_blocks_moves() -> bool:
      """No move is sent with a pawn that is not acknowledged."""
      return not client.moved_on_mismatch


  @reachable
  def player_moves() -> bool:
      """A move can be sent."""
      return client.moved


  @reachable
  def playing_with_mismatch() -> bool:
      """The controller can be Playing with a pawn that is not acknowledged."""
      return client.state is State.PLAYING and client.pawn is not None and client.pawn != client.acknowledged_pawn


  @reachable
  def tick_goes_inactive() -> bool:
      """With no cull at all, a tick that finds Pawn null makes the controller Inactive."""
      return client.state is State.INACTIVE
check: [mismatch_blocks_moves, player_moves, playing_with_mismatch, tick_goes_inactive]
