model: dormancy
description: >
  The door's bug needs a late Listen, DORM_Initial and a placed actor. Each run takes one away. A dedicated server, or
  a map opened as a listen server, has its driver before any actor runs.
matrix:
  listen_late: [false, true]
  dormancy: [initial, dormant_all]
  placed: [true, false]
where: int(LISTEN_LATE) + int(DORMANCY is Dormancy.INITIAL) + int(PLACED) == 2
code: |
  class Door(DormantActor):
      def change(self) -> None:
          self.value = 1 - self.value  # 0 is shut, 1 is open
          self.force_net_update()


  @reachable
  def opened_before_anyone_joins() -> bool:
      """The door can open before the client is there, and before Listen if that comes late."""
      return actor.value == 1 and not any(c.joined for c in clients) and world.has_game_driver != LISTEN_LATE
