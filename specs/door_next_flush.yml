model: dormancy
description: The door that was opened before Listen is wrong on the client only until the next flush.
params: {dormancy: initial, listen_late: true}
code: |
  class Door(DormantActor):
      def change(self) -> None:
          if self.changes == 0:
              require(not world.has_game_driver)
              self.value = 1
              self.force_net_update()
          else:
              self.flush_net_dormancy()


  @reachable
  def friend_sees_it_shut() -> bool:
      """A friend can join and see the open door shut."""
      return actor.value == 1 and any(c.joined and c.value == 0 for c in clients)


  @always
  def wrong_until_the_flush() -> bool:
      """Before the next flush, no client sees the door open."""
      return actor.changes == 2 or all(c.value == 0 for c in clients)


  @eventually_always
  def next_flush_heals() -> bool:
      """After it, every client does."""
      return actor.changes < 2 or all(c.value == 1 for c in clients if c.joined)
expect: {value_delivered: violated}  # the next flush may never come
