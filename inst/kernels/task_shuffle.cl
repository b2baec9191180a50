// The first `size` cards of the shuffle of Fisher and Yates, whose step k swaps place k with a
// later one. Both routines get `work`: the cards, then the deck or the links, all zero at first.
//
// A group can't take the steps in turn, and a few steps in a large deck should not lay it out. So
// they list the steps by the place that each swaps with, in a hash table, and follow each card back
// through those swaps (the dependence forest of Shun and others 2015,
// doi:10.1137/1.9781611973730.30).
#ifndef CLMONTE_TASK_SHUFFLE_CL
#define CLMONTE_TASK_SHUFFLE_CL

#include <clmonte/cursor.cl>
#include <clmonte/task_cells.cl>

// Steps count from 1 here, so that 0 ends a list.
#define HEAD_OF(place) (size + (uint)(place) % (uint)size)
#define LINK_OF(step) AT(work, 2 * size + (step)-1)
#define SWAPS_IN_TURN (GROUP == 1 && n <= 3L * size)

ROUTINE link_swaps(Cells work, Stream stream, int n, int size, __global const uint* jumps) {
  if (SWAPS_IN_TURN) {
    for (int place = 0; place < n; ++place) AT(work, place) = place + 1;
    for (int k = 0; k < size; ++k) {
      const int other = k + draw_index(&stream, n - k, jumps) - 1;
      const long card = AT(work, other);
      AT(work, other) = AT(work, k);
      AT(work, k) = card;
    }
    return;
  }
  const int run = (size - 1) / GROUP + 1, begin = min(ME * run, size), end = min(begin + run, size);
  stream_skip(&stream, begin, jumps);
  COSTLY_LOOP for (int step = begin + 1; step <= end; ++step) {
    const int other = step - 1 + draw_index(&stream, n - step + 1, jumps);
    int next;
    if (GROUP > 1) {
      next = atomic_xchg(INT_AT(work, HEAD_OF(other)), step);
    } else {
      next = AT(work, HEAD_OF(other));
      AT(work, HEAD_OF(other)) = step;
    }
    LINK_OF(step) = (long)other << 32 | next;
  }
}

ROUTINE deal_cards(Cells work, int n, int size, __global const uint* jumps) {
  if (SWAPS_IN_TURN) return;
  EACH(k, size) {
    // A place holds what the last step to swap with it had at its own place, or else its own card.
    int place = LINK_OF(k + 1) >> 32;
    for (int before = k + 1;;) {
      int last = 0;
      for (int step = AT(work, HEAD_OF(place)); step != 0; step = (int)LINK_OF(step)) {
        if (LINK_OF(step) >> 32 == place && step < before) last = max(last, step);
      }
      if (last == 0) break;
      place = before = last;
    }
    AT(work, k) = place;
  }
}

#endif
