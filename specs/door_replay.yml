model: dormancy
description: >
  A replay of a standalone game never sees the door open. There is no game net driver, so ForceNetUpdate does not
  flush. Here DORM_DormantAll is no safer than DORM_Initial.
params: {listen_late: true, recording: true, clients: 0}
matrix: {dormancy: [initial, dormant_all]}
code: |
  class Door(DormantActor):
      def change(self) -> None:
          self.value = 1 - self.value  # 0 is shut, 1 is open
          self.force_net_update()


  @reachable
  def opened_while_standalone() -> bool:
      """The door can open while only the demo driver exists."""
      return actor.value == 1 and not world.has_game_driver
expect: {value_delivered: violated}

fixes:
  flush_first:
    description: FlushNetDormancy wakes the actor on the demo driver too.
    code: |
      class FlushFirst(Door):
          def change(self) -> None:
              self.flush_net_dormancy()
              super().change()
    expect: {}
