model: dormancy
description: >
  A DORM_Initial chest hides the bug at first. No connection has had its channel, so the first wake rebuilds nothing
  and the first item arrives. The second is lost.
params: {dormancy: initial}
code: |
  class Chest(DormantActor):
      def change(self) -> None:
          index = self.add_item(self.changes + 1)
          self.mark_item_dirty(index)
          self.force_net_update()


  @eventually_always
  def first_item_delivered() -> bool:
      """The first item always arrives."""
      return actor.changes == 0 or all(1 in c.items.values() for c in clients if c.joined)


  @reachable
  def second_item_lost() -> bool:
      """A client can be dormant again with only the first."""
      return len(actor.items) == 2 and any(c.dormant and len(c.items) == 1 for c in clients)
expect: {items_delivered: violated}
