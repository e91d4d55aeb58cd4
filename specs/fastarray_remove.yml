model: dormancy
description: >
  A removal before the wake is swallowed like an add. The client keeps an item that the server dropped.
code: |
  class Chest(DormantActor):
      def change(self) -> None:
          if self.changes == 0:
              self.flush_net_dormancy()
              self.mark_item_dirty(self.add_item(1))
          else:
              self.remove_item(0)
              self.mark_array_dirty()
              self.force_net_update()


  @reachable
  def item_arrives_then_is_removed() -> bool:
      """The removal can come after a client has the item."""
      return actor.changes == 2 and any(len(c.items) == 1 for c in clients)
expect: {items_delivered: violated}

fixes:
  flush_first:
    description: Call FlushNetDormancy before touching the array. A ForceNetUpdate afterwards does no harm.
    code: |
      class FlushFirst(Chest):
          def change(self) -> None:
              self.flush_net_dormancy()
              super().change()
    expect: {}
