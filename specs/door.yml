model: dormancy
description: >
  A door that is opened before Listen stays shut for whoever joins. It is placed and DORM_Initial, and the host opens
  it while playing alone. With no net driver, ForceNetUpdate wakes nothing.
params: {dormancy: initial, listen_late: true}
code: |
  class Door(DormantActor):
      def change(self) -> None:
          self.value = 1 - self.value  # 0 is shut, 1 is open
          self.force_net_update()


  @reachable
  def friend_sees_it_open() -> bool:
      """A client can see the door open."""
      return any(client.value == 1 for client in clients)
expect: {value_delivered: violated}

fixes:
  setter:
    description: Change the door only through a setter that calls FlushNetDormancy first.
    code: |
      class DoorWithSetter(Door):
          def change(self) -> None:
              self.set_open(1 - self.value)

          def set_open(self, value: int) -> None:
              if self.value == value:
                  return
              self.flush_net_dormancy()
              self.value = value
              self.force_net_update()
    expect: {}
