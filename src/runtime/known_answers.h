// Drivers have bugs. Before a device's first kernel, it must solve a problem whose answer is known.
#pragma once

#include "rng/mrg31k3p.h"
#include "runtime/context.h"

namespace clmonte {

// Whether the device steps the generator, and adds within a group, as the host does.
bool gives_known_answers(Context& context);

// The generator's output, from 1 to its first modulus, on reaching `state`.
inline uint32_t value_of(const StreamState& state) {
  return state[0] > state[3] ? state[0] - state[3] : state[0] + (kModulus1 - state[3]);
}

}  // namespace clmonte
