// Stores a formula's elements. A work item takes `share` of them: BATCH that lie a work-group
// apart, through element(), or if BATCH is 0 a run of them, through store_run().

__kernel void store(const long first_item, __global Stored* restrict out, const long length,
                    const long share OPERANDS) {
#if BATCH
  const long stride = get_local_size(0), member = get_local_id(0);
  const long first = (THIS_ITEM - member) * BATCH + member;
  // With no branch before them, all the loads are under way together.
  Stored values[BATCH];
#pragma unroll
  for (int k = 0; k < BATCH; ++k) {
    values[k] = TO_STORED(element(min(first + k * stride, length - 1) OPERAND_NAMES));
  }
#pragma unroll
  for (int k = 0; k < BATCH; ++k) {
    if (first + k * stride < length) out[first + k * stride] = values[k];
  }
#else
  const long begin = THIS_ITEM * share;
  if (begin < length) store_run(out, begin, min(begin + share, length) OPERAND_NAMES);
#endif
}
