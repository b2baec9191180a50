// How a scan or a sort divides its input: each work-group takes one contiguous span.
#pragma once

#include <string>
#include <utility>

#include "ops/array.h"

namespace clmonte {

// A group's items take `run` neighbours each from a tile. On a CPU a group is one item.
struct Tiling {
  size_t group;
  size_t run;  // odd, so that the items' runs start in different banks of local memory
};

struct Spans {
  size_t count;
  size_t length;  // a whole number of tiles
};

inline size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }

// For a `length` above 0.
Spans divide_into_spans(const DeviceInfo& device, const Tiling& tiling, size_t length);

struct GroupProgram {
  DeviceProgram& program;
  size_t group;
};

// Builds kernels/<file> with these macros, and with double as `real` only if `type` is double. The
// macro GROUP is the largest group up to `wanted`, a power of two, in which all its kernels run.
// That is 1 on a CPU.
GroupProgram group_program(Context& context, const std::string& file, ElementType type,
                           size_t wanted,
                           std::initializer_list<std::pair<std::string, size_t>> macros);

// Positions are R's integers. `action` completes "can't ... more than 2147483647 elements".
void require_integer_positions(size_t length, const std::string& action);

}  // namespace clmonte
