model: dormancy
description: Under Iris a flush buys one poll. No channel closes, and no replicator is rebuilt.
params: {system: iris}
code: |
  class Lamp(DormantActor):
      def change(self) -> None:
          self.flush_net_dormancy()
          self.value = self.changes + 1


  class WatchedClient(Client):
      polls: Annotated[int, range(3)] = 0  # since the last flush, or the last loss, which is resent
      rebuilt: bool = False

      def flush_dormancy(self) -> None:
          self.polls = 0
          super().flush_dormancy()

      def roll_back(self, value: Value | None, changed: dict[ItemId, Value], removed: set[ItemId]) -> None:
          self.polls = 0
          super().roll_back(value, changed, removed)

      def iris_poll(self) -> None:
          super().iris_poll()
          self.polls = min(self.polls + 1, 2)

      def rebuild_replicator(self) -> None:
          super().rebuild_replicator()
          self.rebuilt = True


  @always
  def polls_once() -> bool:
      """A flush is followed by one poll at most."""
      return all(c.polls <= 1 for c in clients)


  @always
  def no_close_no_rebuild() -> bool:
      """Iris never gets ready to close a channel, and never rebuilds a replicator."""
      return not any(c.last_review_empty or c.rebuilt for c in clients)


  @reachable
  def sleeps_before_the_ack() -> bool:
      """The actor can be out of polling while its change is still on the way."""
      return actor.changes > 0 and any(c.dormant and not c.all_acknowledged() for c in clients)
