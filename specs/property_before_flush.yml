model: dormancy
description: >
  An ordinary property survives the order that loses a FastArray's item: write, then flush. Epic calls that an
  implementation detail, so do not rely on it.
matrix: {system: [legacy, replication_graph, iris]}
code: |
  class Lamp(DormantActor):
      written_asleep: bool = False

      def change(self) -> None:
          self.written_asleep = any(c.dormant for c in clients)
          self.value = self.changes + 1
          self.flush_net_dormancy()


  @reachable
  def write_while_dormant_arrives() -> bool:
      """A value that was written while a client was dormant can reach it."""
      return actor.written_asleep and all(c.has_value() for c in clients)
