// Matrices of streams, laid out as kernels/streams.cl describes.
#pragma once

#include "ops/array.h"
#include "rng/mrg31k3p.h"

namespace clmonte {

inline constexpr size_t kStreamColumns = 12;

// Writes `count` consecutive streams, from `first`, and returns the start of the next.
StreamState create_streams(StreamState first, size_t count, int* matrix);

// A copy of `streams` whose first `used` are `steps` further on. Throws if one of those is not a
// valid state. A caller assigns the result only once its work is done, so that an error or an
// interrupt leaves the streams as they were.
Array skip_streams(const Array& streams, size_t used, uint64_t steps);

}  // namespace clmonte
