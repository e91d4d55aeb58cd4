model: dormancy
description: >
  The setter pattern is safe in every configuration. Return if nothing changes, flush, change, mark, and force if it is
  urgent. Every run records a replay and starts standalone, which covers an early Listen too.
params: {recording: true, listen_late: true}
matrix:
  system: [legacy, replication_graph, iris]
  dormancy: [awake, dormant_all, initial]
  push_model: [false, true]
code: |
  class WithSetters(DormantActor):
      def change(self) -> None:
          if choose([False, True]):
              self.set_value(choose([0, 1]))
          else:
              self.give_item(1)

      def set_value(self, value: int) -> None:
          if self.value == value:
              return
          self.flush_net_dormancy()
          self.value = value
          self.mark_property_dirty()
          if choose([False, True]):
              self.force_net_update()

      def give_item(self, value: int) -> None:
          self.flush_net_dormancy()
          self.mark_item_dirty(self.add_item(value))
          if choose([False, True]):
              self.force_net_update()


  @reachable
  def value_and_item_arrive() -> bool:
      """A client and the replay can both get a new value and a new item."""
      return replay.value == len(replay.items) == 1 and any(c.value == len(c.items) == 1 for c in clients)
