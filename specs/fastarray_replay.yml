model: dormancy
description: Iris gets the chest's item to every player, but a replay is recorded the legacy way, and loses it.
params: {system: iris, recording: true}
code: |
  class Chest(DormantActor):
      def change(self) -> None:
          index = self.add_item(self.changes + 1)
          self.mark_item_dirty(index)
          self.force_net_update()


  @eventually_always
  def players_get_the_items() -> bool:
      """Every client ends up with the server's items."""
      return all(c.has_items() for c in clients if c.joined)


  @reachable
  def replay_misses_an_item() -> bool:
      """The replay can be dormant again without the item."""
      return replay.dormant and not replay.has_items()
expect: {items_delivered: violated}
