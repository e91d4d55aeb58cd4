model: dormancy
description: ForceNetUpdate does not get round relevancy. A client gets the change only once the actor is in range.
params: {starts_relevant: false}
code: |
  class Lamp(DormantActor):
      def change(self) -> None:
          self.force_net_update()
          self.value = self.changes + 1


  @always
  def nothing_sent_out_of_range() -> bool:
      """A client that is out of range keeps the level's value."""
      return all(c.in_range or c.value == 0 for c in clients)


  @eventually_always
  def delivered_in_range() -> bool:
      """A client that is in range ends up with the server's value."""
      return all(c.has_value() for c in clients if c.in_range)


  @reachable
  def forced_out_of_range() -> bool:
      """The actor can be forced while a client is out of range."""
      return actor.changes > 0 and any(c.joined and not c.in_range for c in clients)
expect: {value_delivered: violated}  # the player may never come near
