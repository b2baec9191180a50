// The device's samplers, built for the host from the source in inst/kernels.
#pragma once

#include <string_view>

#include "rng/mrg31k3p.h"

namespace clmonte::host {

// One variate, which moves the stream on by the steps that it used. Parameters that the sampler
// does not have are ignored. The sampler of normals makes two, and so `values` has room for two.
using Sampler = void (*)(StreamState& stream, double a, double b, double* values);

// Each is built twice, once for each precision. Names are those of ir::samplers().
namespace in_double {
Sampler find_sampler(std::string_view name);
StreamState seeded_state(int seed);
StreamState forked_state(const StreamState& parent);
}  // namespace in_double

namespace in_float {
Sampler find_sampler(std::string_view name);
StreamState seeded_state(int seed);
StreamState forked_state(const StreamState& parent);
}  // namespace in_float

}  // namespace clmonte::host
