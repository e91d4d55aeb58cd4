model: possession
description: >
  With bCanPossessWithoutAuthority, Possess also runs on the client. It restarts there with the pawn, but the server's
  Pawn does not change, so the two sides disagree for good.
params: {can_possess_without_authority: true, culls: 0}
code: |
  @reachable
  def client_possesses_alone() -> bool:
      """The client can be Playing before the server has possessed anything."""
      return client.state is State.PLAYING and server.possessions == 0


  @always
  def server_pawn_unchanged() -> bool:
      """Only the server's own Possess gives it a Pawn."""
      return server.pawn is None or server.possessions > 0
expect: {pawn_acknowledged: violated, player_can_move: violated}

fixes:
  authority_only:
    description: Leave the flag off, as the engine does. Then the client cannot possess.
    params: {can_possess_without_authority: false}
    expect: {client_possesses_alone: violated}
