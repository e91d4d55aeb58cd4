model: dormancy
description: >
  A dormant chest adds an item to its FastArray, and only then wakes up. Waking takes the array as it is now for what
  the client already has, so the item is never sent.
code: |
  class Chest(DormantActor):
      def change(self) -> None:
          index = self.add_item(1)
          self.mark_item_dirty(index)
          self.force_net_update()


  @reachable
  def item_arrives() -> bool:
      """A client can get an item."""
      return any(len(client.items) > 0 for client in clients)
expect: {items_delivered: violated}

fixes:
  flush_first:
    description: Call FlushNetDormancy before touching the array.
    code: |
      class FlushFirst(Chest):
          def change(self) -> None:
              self.flush_net_dormancy()
              super().change()
    expect: {}
