model: possession
description: >
  The plain handshake, with no culling. The server's AcknowledgedPawn stays null until the client has restarted with
  the pawn, so the server can tell that the client is not ready. The RPC, the Pawn property and the pawn itself race.
params: {culls: 0}
code: |
  @always
  def only_the_server_chooses() -> bool:
      """The client has no pawn but the one that the server possessed."""
      return client.pawn is None or client.pawn == server.pawn


  @always
  def server_acknowledges_last() -> bool:
      """The server's AcknowledgedPawn is set only once the client is playing with that pawn."""
      return server.acknowledged_pawn is None or (pointers_agree() and client.state is State.PLAYING)


  @reachable
  def client_not_ready_yet() -> bool:
      """The server has possessed, and still waits for the acknowledgement."""
      return server.pawn is not None and server.acknowledged_pawn is None


  @reachable
  def rpc_beats_property() -> bool:
      """ClientRestart can arrive before the Pawn property."""
      return client.acknowledged_pawn is not None and client.replicated_pawn is None


  @reachable
  def property_beats_rpc() -> bool:
      """The Pawn property can arrive before ClientRestart."""
      return client.replicated_pawn is not None and not client.restarted


  @leads_to(lambda: server.pawn is not None)
  def property_and_pawn_arrive() -> bool:
      """The possessed pawn reaches the client, and so does the property, however often it is lost."""
      return server.pawn is not None and client.replicated_pawn == server.pawn and pawns[server.pawn].on_client


  @leads_to(lambda: server.pawn is not None)
  def every_pawn_arrives() -> bool:
      """The other pawns reach the client too. Nothing promises that."""
      return all(pawn.on_client for pawn in pawns)


  class WatchedClient(Client):
      restarted: bool = False

      def client_restart_implementation(self, pawn: Pawn | None) -> None:
          self.restarted = True
          super().client_restart_implementation(pawn)
expect: {every_pawn_arrives: violated}
