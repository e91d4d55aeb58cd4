model: dormancy
description: >
  A FastArray compares keys, not values. A chest that wakes correctly, but edits an item with no mark, sends nothing.
code: |
  class Chest(DormantActor):
      def change(self) -> None:
          self.flush_net_dormancy()
          if self.changes == 0:
              self.mark_item_dirty(self.add_item(1))
          else:
              self.edit_item(0, 2)


  @reachable
  def item_arrives_then_is_edited() -> bool:
      """The edit can come after a client has the item."""
      return actor.changes == 2 and any(1 in c.items.values() for c in clients)
expect: {items_delivered: violated}

fixes:
  mark_array:
    description: MarkArrayDirty makes the review look at the items, but the edited item's key is the same.
    code: |
      class MarkArray(Chest):
          def change(self) -> None:
              super().change()
              self.mark_array_dirty()
    expect: {items_delivered: violated}

  mark_item:
    description: Call MarkItemDirty on the edited item.
    code: |
      class MarkItem(Chest):
          def change(self) -> None:
              super().change()
              self.mark_item_dirty(0)
    expect: {}
