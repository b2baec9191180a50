// Copies one field of an array of records into a vector or a matrix. FIELD is its scalar type,
// and `places` has the offset of each of its values.
#include <clmonte/base.cl>

__kernel void record_field(__global RESULT* out, __global const int* words, ulong count, ulong size,
                           __global const int* places) {
  const size_t row = get_global_id(0), column = get_global_id(1);
  if (row >= count) return;
  __global const uchar* from = (__global const uchar*)words + row * size + places[column];
  // By bytes, since a packed struct leaves its fields unaligned.
  union {
    uchar bytes[sizeof(FIELD)];
    FIELD value;
  } field;
  for (uint i = 0; i < sizeof(FIELD); ++i) field.bytes[i] = from[i];
  out[column * count + row] = field.value;
}
