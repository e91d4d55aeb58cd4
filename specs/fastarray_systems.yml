model: dormancy
description: >
  Legacy replication and the Replication Graph both lose an item added before the wake. Push Model makes no difference,
  and each later item that is added the same way is lost too.
matrix:
  system: [legacy, replication_graph]
  push_model: [false, true]
code: |
  class Chest(DormantActor):
      def change(self) -> None:
          index = self.add_item(self.changes + 1)
          self.mark_item_dirty(index)
          self.force_net_update()


  @reachable
  def later_items_lost_too() -> bool:
      """A client can be dormant again with none of the two items."""
      return len(actor.items) == 2 and any(c.dormant and len(c.items) == 0 for c in clients)
expect: {items_delivered: violated}
