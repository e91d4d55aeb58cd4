model: possession
description: >
  ClientRestart and its reliable retry both arrive before the pawn does. The client's tick keeps polling, and that
  heals it. The server retries only when it is asked.
params: {pawns: 1, culls: 0}
code: |
  class WatchedServer(Server):
      asked: bool = False

      def safe_retry_client_restart(self) -> None:
          self.asked = True
          super().safe_retry_client_restart()


  class WatchedClient(Client):
      retry_dropped: bool = False
      retried: bool = False

      def client_retry_client_restart(self, pawn: Pawn | None) -> None:
          super().client_retry_client_restart(pawn)
          self.retried = True
          self.retry_dropped = self.retry_dropped or self.acknowledged_pawn is None


  @reachable
  def poll_heals() -> bool:
      """The handshake can complete after a retry was dropped."""
      return client.retry_dropped and pointers_agree()


  @leads_to(lambda: client.retry_dropped)
  def poll_always_heals() -> bool:
      """After a dropped retry, it always does."""
      return pointers_agree()


  @always
  def no_retry_unasked() -> bool:
      """The server does not retry from its own tick."""
      return server.asked or not client.retried
