// Kernels in which each element() chooses the place that it writes to. A work item takes a `run`.

#define FOR_EACH(i) for (long i = THIS_ITEM * run; i < min((THIS_ITEM + 1) * run, length); ++i)

__kernel void mention(const long first_item, const long length, const long run, __global int* last,
                      const long extent OPERANDS) {
  FOR_EACH(i) {
    const long place = element(i OPERAND_NAMES);
    if (place >= 0 && place < extent) atomic_max(last + place, (int)i);
  }
}

__kernel void tally(const long first_item, const long length, const long run, __global uint* counts,
                    __global const real* breaks, const int bins, const int copies OPERANDS) {
  counts += get_group_id(0) % copies * bins;
  FOR_EACH(i) {
    const real x = element(i OPERAND_NAMES);
    if (!(x > breaks[0] && x <= breaks[bins])) continue;
    int bin = 0;
    for (int span = bins; span > 1; span -= span / 2) {
      if (x > breaks[bin + span / 2]) bin += span / 2;
    }
    atomic_inc(counts + bin);
  }
}
