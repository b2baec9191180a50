// Drivers have bugs. Before a device's first kernel, it must solve a problem whose answer is known.
#pragma once

#include "rng/mrg31k3p.h"
#include "runtime/context.h"

namespace clmonte {

// Whether the device steps the generator, and adds within a group, as the host does. A pass is
// noted in a file, which spares later sessions the build.
bool gives_known_answers(Context& context);

// Gives the folder for those notes, or "" to keep none. The glue sets it at load.
inline std::string (*notes_folder)() = nullptr;

// The generator's output, from 1 to its first modulus, on reaching `state`.
inline uint32_t value_of(const StreamState& state) {
  return state[0] > state[3] ? state[0] - state[3] : state[0] + (kModulus1 - state[3]);
}

}  // namespace clmonte
