model: dormancy
description: >
  SetNetDormancy(DORM_Awake) wakes the actor on every driver, and keeps it awake. Its changes then need no flush. Set
  back to dormant, it sleeps once nothing is changed or unacknowledged.
params: {changes: 3, recording: true}
matrix: {system: [legacy, iris]}
code: |
  class Lift(DormantActor):
      def change(self) -> None:
          if self.changes == 0:
              self.set_net_dormancy(Dormancy.AWAKE)
          self.value = self.changes + 1
          if self.changes == 2:
              self.set_net_dormancy(Dormancy.DORMANT_ALL)


  @always
  def awake_stays_awake() -> bool:
      """No connection is dormant while the policy is DORM_Awake."""
      return actor.wants_to_be_dormant() or not (replay.dormant or any(c.dormant for c in clients))


  @always
  def sleep_waits_for_the_ack() -> bool:
      """Outside Iris, a dormant connection has acknowledged the server's value."""
      return all(c.all_acknowledged() and c.has_value() for c in clients if c.dormant and not c.uses_iris())


  @reachable
  def asleep_again() -> bool:
      """The actor can be woken, changed, and end up dormant everywhere."""
      return actor.changes == 3 and replay.dormant and all(c.dormant and c.value == 3 for c in clients)
