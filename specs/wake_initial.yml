model: dormancy
description: >
  A placed DORM_Initial actor is left out of review. A flush turns it into DORM_DormantAll, even in a world that has
  no net driver yet, so it is sent once and stays dormant.
params: {dormancy: initial, listen_late: true}
code: |
  @always
  def flush_ends_initial() -> bool:
      """The policy is DORM_Initial until the first flush, and DORM_DormantAll after it."""
      return actor.net_dormancy is (Dormancy.INITIAL if actor.changes == 0 else Dormancy.DORMANT_ALL)


  @always
  def left_out_until_flushed() -> bool:
      """Nothing is sent before the first flush."""
      return actor.changes > 0 or all(c.shadow_value is None for c in clients)


  @always
  def nobody_joins_before_listen() -> bool:
      """A world with no net driver has no clients."""
      return world.has_game_driver or not any(c.joined for c in clients)


  @reachable
  def flushed_with_no_driver() -> bool:
      """The policy can change before Listen."""
      return actor.net_dormancy is Dormancy.DORMANT_ALL and not world.has_game_driver
