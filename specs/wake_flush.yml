model: dormancy
description: >
  After a flush, the actor goes back to sleep by itself. The policy is kept: one review sends, a later one finds
  nothing, and the channel closes when that review and the ack are both in. A change in between starts it over.
matrix: {system: [legacy, replication_graph]}
code: |
  class Lamp(DormantActor):
      def change(self) -> None:
          self.flush_net_dormancy()
          self.value = self.changes + 1


  class WatchedClient(Client):
      needs_empty_review: bool = False
      interrupted: bool = False

      def flush_dormancy(self) -> None:
          self.interrupted = self.interrupted or self.last_review_empty
          self.needs_empty_review = True
          super().flush_dormancy()

      def review(self) -> None:
          self.needs_empty_review = self.has_changes()
          super().review()


  @always
  def policy_is_kept() -> bool:
      """The policy stays DORM_DormantAll."""
      return actor.net_dormancy is Dormancy.DORMANT_ALL


  @always
  def sleeps_after_review_and_ack() -> bool:
      """A connection is dormant only after an empty review since the last flush, with everything acknowledged."""
      return all(c.all_acknowledged() and not c.needs_empty_review for c in clients if c.dormant)


  @reachable
  def ack_comes_last() -> bool:
      """The empty review can come first, and then the channel waits for the ack."""
      return any(c.last_review_empty and not c.all_acknowledged() for c in clients)


  @reachable
  def review_comes_last() -> bool:
      """The ack can come first, and then the channel waits for the empty review."""
      return any(c.value == actor.value == 1 and c.all_acknowledged() and c.needs_empty_review for c in clients)


  @reachable
  def starts_over() -> bool:
      """A change can interrupt the wait, be sent, and be followed by sleep."""
      return any(c.interrupted and c.dormant and c.value == CHANGES for c in clients)
