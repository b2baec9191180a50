// What the frames of device arrays share. A frame is included after the generated functions that
// compute a formula, which first define
//   WIDE           1 if neighbouring work items are to take neighbouring elements, as on a GPU
//   OPERANDS       the formula's arguments, which follow a function's own
//   OPERAND_NAMES  the same, to pass them on
#ifndef CLMONTE_ARRAY_CL
#define CLMONTE_ARRAY_CL

#include <clmonte/cells.cl>

#define MOST_GROUP_SIZE 256

// A long job takes several launches, and each is told the number of its first work item.
#define THIS_ITEM (first_item + (long)get_global_id(0))

// A plain conversion would turn NA into NaN.
#if CLMONTE_FP64
static float narrow_double(double x) {
  return isnan(x) && !real_is_nan(x) ? as_float(0x7FC007A2U) : (float)x;
}
#define TO_FLOAT(x) narrow_double(x)
#else
#define TO_FLOAT(x) (x)
#endif

#endif
