model: dormancy
description: >
  A Push Model property of a dormant actor needs a flush and a mark. A mark wakes nothing, and neither a flush nor
  ForceNetUpdate marks anything.
params: {push_model: true}
code: |
  class Lamp(DormantActor):
      written_asleep: bool = False

      def change(self) -> None:
          self.value = self.changes + 1

      def run_change(self) -> None:
          self.written_asleep = any(c.dormant for c in clients)
          super().run_change()


  @reachable
  def written_while_dormant() -> bool:
      """The value can be written while a client is dormant."""
      return actor.written_asleep
expect: {value_delivered: violated}

fixes:
  flush:
    description: Flush before the write.
    code: |
      class Flushed(Lamp):
          def change(self) -> None:
              self.flush_net_dormancy()
              super().change()
    expect: {value_delivered: violated}

  force:
    description: Call ForceNetUpdate after the write.
    code: |
      class Forced(Lamp):
          def change(self) -> None:
              super().change()
              self.force_net_update()
    expect: {value_delivered: violated}

  mark:
    description: Mark the property after the write.
    code: |
      class Marked(Lamp):
          def change(self) -> None:
              super().change()
              self.mark_property_dirty()
    expect: {value_delivered: violated}

  flush_and_mark:
    description: Flush, write, mark.
    code: |
      class FlushedAndMarked(Lamp):
          def change(self) -> None:
              self.flush_net_dormancy()
              super().change()
              self.mark_property_dirty()
    expect: {}
