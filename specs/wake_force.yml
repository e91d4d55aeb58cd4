model: dormancy
description: >
  ForceNetUpdate flushes only on the authority, with a game driver that is a server. Each run takes away at most one of
  the three. The flush shows as DORM_Initial turning into DORM_DormantAll.
params: {dormancy: initial, changes: 1}
matrix:
  has_authority: [true, false]
  listen_late: [false, true]
  driver_is_server: [true, false]
where: (HAS_AUTHORITY and DRIVER_IS_SERVER) or (not LISTEN_LATE and (HAS_AUTHORITY or DRIVER_IS_SERVER))
code: |
  class Forcer(DormantActor):
      had_driver: bool = False

      def change(self) -> None:
          self.had_driver = world.has_game_driver
          self.force_net_update()


  @always
  def flushes_only_with_all_three() -> bool:
      """The actor has been flushed exactly when all three conditions held at the call."""
      flushed = actor.net_dormancy is Dormancy.DORMANT_ALL
      return flushed == (HAS_AUTHORITY and actor.had_driver and DRIVER_IS_SERVER)


  @reachable
  def forced() -> bool:
      """ForceNetUpdate can be called, before Listen if that comes late."""
      return actor.changes == 1 and actor.had_driver != LISTEN_LATE
