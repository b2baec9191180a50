// The stable merge sort of a task's vectors. It sorts codes, which are integers in the order of the
// numbers that they stand for, with NA and NaN last.
#ifndef CLMONTE_TASK_SORT_CL
#define CLMONTE_TASK_SORT_CL

#include <clmonte/task_cells.cl>

static long integer_sort_code(int x) { return x == NA_INT ? LONG_MAX : x; }

// A number's bits are its sign and then its size. Its code puts -0 before 0.
#define SIZE_BITS (CLMONTE_FP64 ? LONG_MAX : INT_MAX)

static long real_sort_code(real x) {
  const long bits = real_to_cell(x), size = bits & SIZE_BITS;
  return isnan(x) ? LONG_MAX : bits < 0 ? ~size : size;
}

static real sorted_real(long code) { return code < 0 ? -cell_to_real(~code) : cell_to_real(code); }

// Codes, and the item that travels with each if `has_items`.
typedef struct {
  Cells codes, items;
  int has_items;
} Entries;

INLINE void move_entry(Entries from, int i, Entries to, int place, long code) {
  AT(to.codes, place) = code;
  if (from.has_items) AT(to.items, place) = AT(from.items, i);
}

// Puts entry i in its place among those from `begin` to `end`, by counting all that go before it.
INLINE void place_by_count(Entries from, Entries to, int i, int begin, int end) {
  const long code = AT(from.codes, i);
  int place = begin;
  for (int j = begin; j < end; ++j) place += AT(from.codes, j) - (j < i) < code;
  move_entry(from, i, to, place, code);
}

// The same where there are two sorted runs, by a binary search in the other one.
INLINE void place_by_search(Entries from, Entries to, int i, int begin, int middle, int end) {
  const long code = AT(from.codes, i);
  const int is_second = i >= middle;
  int low = is_second ? begin : middle, high = is_second ? middle : end;
  while (low < high) {
    const int probe = low + (high - low) / 2;
    const int leads = AT(from.codes, probe) - is_second < code;
    low = leads ? probe + 1 : low;
    high = leads ? high : probe;
  }
  move_entry(from, i, to, i - middle + low, code);
}

// Merges two runs from both ends at once, without a branch on the codes. Each end waits for its own
// last comparison, so a core gets on with the other meanwhile.
INLINE void merge_alone(Entries from, Entries to, int begin, int middle, int end) {
  int a = begin, b = middle, last_a = middle - 1, last_b = end - 1, front = begin, back = end - 1;
  for (int steps = min(middle - begin, end - middle); steps > 0; --steps) {
    const long x = AT(from.codes, a), y = AT(from.codes, b);
    const int b_leads = y < x;
    move_entry(from, b_leads ? b : a, to, front++, min(x, y));
    a += !b_leads, b += b_leads;
    const long u = AT(from.codes, last_a), v = AT(from.codes, last_b);
    const int a_trails = u > v;
    move_entry(from, a_trails ? last_a : last_b, to, back--, max(u, v));
    last_a -= a_trails, last_b -= !a_trails;
  }
  while (front <= back) {
    const int b_leads = a > last_a || (b <= last_b && AT(from.codes, b) < AT(from.codes, a));
    const int i = b_leads ? b++ : a++;
    move_entry(from, i, to, front++, AT(from.codes, i));
  }
}

// One pass over the n entries that start at `source`, into those that start at `target`. It merges
// sorted runs of `width`, a power of two, in pairs. A first pass makes runs of 2 * width instead.
ROUTINE merge_runs(Cells work, int source, int target, int n, int has_items, long width,
                   int is_first, __global const uint* jumps) {
  const Entries from = {cells_from(work, source), cells_from(work, source + n), has_items};
  const Entries to = {cells_from(work, target), cells_from(work, target + n), has_items};
  if (GROUP == 1 && !is_first) {
    for (long begin = 0; begin < n; begin += 2 * width) {
      merge_alone(from, to, begin, min(begin + width, (long)n), min(begin + 2 * width, (long)n));
    }
    return;
  }
  EACH(i, n) {
    const long begin = i & -2 * width, end = min(begin + 2 * width, (long)n);
    if (is_first) {
      place_by_count(from, to, i, begin, end);
    } else {
      place_by_search(from, to, i, begin, min(begin + width, (long)n), end);
    }
  }
}

#endif
