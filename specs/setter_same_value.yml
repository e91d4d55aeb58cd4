model: dormancy
description: >
  A setter is called with the value that the property already has. Its flush still wakes each dormant connection and
  rebuilds its replicator, and Push Model saves none of that. An early return does.
matrix: {push_model: [false, true]}
code: |
  class Lamp(DormantActor):
      called_asleep: bool = False
      woke_somebody: bool = False

      def change(self) -> None:
          self.called_asleep = all(c.dormant for c in clients)
          self.set_value(self.value)
          self.woke_somebody = self.called_asleep and not all(c.dormant for c in clients)

      def set_value(self, value: int) -> None:
          self.flush_net_dormancy()
          if self.value != value:
              self.value = value
              self.mark_property_dirty()


  class WatchedClient(Client):
      rebuilt: bool = False

      def rebuild_replicator(self) -> None:
          super().rebuild_replicator()
          self.rebuilt = True


  @always
  def wakes_nobody() -> bool:
      """Setting the same value leaves every connection dormant."""
      return not actor.woke_somebody


  @always
  def rebuilds_nothing() -> bool:
      """Setting the same value rebuilds no replicator."""
      return not any(c.rebuilt for c in clients)


  @reachable
  def called_while_dormant() -> bool:
      """The setter can be called while every client is dormant."""
      return actor.called_asleep
expect: {wakes_nobody: violated, rebuilds_nothing: violated}

fixes:
  early_return:
    description: Return before the flush when the value is the same.
    code: |
      class EarlyReturn(Lamp):
          def set_value(self, value: int) -> None:
              if self.value == value:
                  return
              super().set_value(value)
    expect: {}
