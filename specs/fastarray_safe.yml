model: dormancy
description: >
  Adding before the wake loses nothing where no replicator is rebuilt. That is under Iris, with
  net.ReuseReplicatorsForDormantObjects, or when the actor is never dormant. Each run has one of the three.
matrix:
  system: [legacy, iris]
  reuse_replicators: [false, true]
  dormancy: [dormant_all, awake]
where: int(SYSTEM is System.IRIS) + int(REUSE_REPLICATORS) + int(DORMANCY is Dormancy.AWAKE) == 1
code: |
  class Chest(DormantActor):
      def change(self) -> None:
          index = self.add_item(self.changes + 1)
          self.mark_item_dirty(index)
          self.force_net_update()


  @reachable
  def both_items_arrive() -> bool:
      """A client can get both items."""
      return any(len(c.items) == 2 for c in clients)
