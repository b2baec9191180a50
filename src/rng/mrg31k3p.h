// The MRG31k3p generator of L'Ecuyer and Touzin (2000) on the host: states and jumps.
#pragma once

#include <array>
#include <cstdint>

namespace clmonte {

inline constexpr uint32_t kModulus1 = 2147483647;  // 2^31 - 1
inline constexpr uint32_t kModulus2 = 2147462579;  // 2^31 - 21069

// Three words of each component, newest first: the order of clrng's columns.
using StreamState = std::array<uint32_t, 6>;

// From the six integers in which R holds one.
StreamState state_of(const int* words);

// Whether every word is below its modulus and neither component is all zero.
bool is_valid_state(const StreamState& state);

// A fixed number of steps, taken at once.
struct Jump {
  using Matrix = std::array<uint32_t, 9>;  // by rows
  Matrix first, second;                    // one for each component

  static Jump none();
  static Jump one_step();
  static Jump one_stream();  // 2^134 steps

  Jump then(const Jump& other) const;
  Jump times(uint64_t count) const;
  StreamState operator()(const StreamState& state) const;
};

// The state `steps` draws later.
StreamState skip_steps(const StreamState& state, uint64_t steps);

// The same place in the stream that is `streams` further on.
StreamState advance_streams(const StreamState& state, uint64_t streams);

}  // namespace clmonte
