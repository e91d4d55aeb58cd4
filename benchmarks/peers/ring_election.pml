/* ring_election.py for SPIN: spin -DN=13 -a ring_election.pml (N <= 16).
   Written for SPIN's speed: one process, one d_step per step, flags as bit masks, and SPIN's own channels. */
#ifndef N
#define N 5
#endif

chan inbox[N] = [N] of { byte };
unsigned started : 16, leader : 16;
hidden byte candidate;

#define B(i) (1 << i)
#define NEXT(i) inbox[(i + N - 1) % N]
#define NODE(i) \
  :: d_step { !(started & B(i)) -> started = started | B(i); NEXT(i) ! i } \
  :: d_step { (started & B(i)) && len(inbox[i]) > 0 -> inbox[i] ? candidate; \
       if \
       :: candidate == i -> leader = leader | B(i); assert(i == N - 1) \
       :: candidate > i -> NEXT(i) ! candidate \
       :: else \
       fi }

active proctype ring() {
end:
  do
  NODE(0)
#if N > 1
  NODE(1)
#endif
#if N > 2
  NODE(2)
#endif
#if N > 3
  NODE(3)
#endif
#if N > 4
  NODE(4)
#endif
#if N > 5
  NODE(5)
#endif
#if N > 6
  NODE(6)
#endif
#if N > 7
  NODE(7)
#endif
#if N > 8
  NODE(8)
#endif
#if N > 9
  NODE(9)
#endif
#if N > 10
  NODE(10)
#endif
#if N > 11
  NODE(11)
#endif
#if N > 12
  NODE(12)
#endif
#if N > 13
  NODE(13)
#endif
#if N > 14
  NODE(14)
#endif
#if N > 15
  NODE(15)
#endif
  od
}
