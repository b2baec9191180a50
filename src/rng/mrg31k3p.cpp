#include "rng/mrg31k3p.h"

#include <algorithm>

namespace clmonte {
namespace {

constexpr int kStreamSpacingLog2 = 134;
constexpr Jump kStep{{0, 1U << 22, (1U << 7) + 1, 1, 0, 0, 0, 1, 0},
                     {1U << 15, 0, (1U << 15) + 1, 1, 0, 0, 0, 1, 0}};

// Three products of 31-bit numbers fit in 64 bits.
template <uint32_t Modulus>
constexpr uint32_t dot(const uint32_t* row, uint64_t a, uint64_t b, uint64_t c) {
  return static_cast<uint32_t>((row[0] * a + row[1] * b + row[2] * c) % Modulus);
}

template <uint32_t Modulus>
constexpr Jump::Matrix product(const Jump::Matrix& a, const Jump::Matrix& b) {
  Jump::Matrix result{};
  for (size_t i = 0; i < 3; ++i) {
    for (size_t j = 0; j < 3; ++j) {
      result[3 * i + j] = dot<Modulus>(&a[3 * i], b[j], b[3 + j], b[6 + j]);
    }
  }
  return result;
}

template <uint32_t Modulus>
constexpr Jump::Matrix whole_stream(Jump::Matrix step) {
  for (int i = 0; i < kStreamSpacingLog2; ++i) step = product<Modulus>(step, step);
  return step;
}

constexpr Jump kStream{whole_stream<kModulus1>(kStep.first), whole_stream<kModulus2>(kStep.second)};

bool is_valid_component(const uint32_t* words, uint32_t modulus) {
  const uint32_t largest = *std::max_element(words, words + 3);
  return largest > 0 && largest < modulus;
}

}  // namespace

StreamState state_of(const int* words) {
  StreamState state{};
  std::copy_n(words, state.size(), state.begin());
  return state;
}

bool is_valid_state(const StreamState& state) {
  return is_valid_component(state.data(), kModulus1) && is_valid_component(&state[3], kModulus2);
}

Jump Jump::none() {
  const Matrix identity{1, 0, 0, 0, 1, 0, 0, 0, 1};
  return {identity, identity};
}

Jump Jump::one_step() { return kStep; }

Jump Jump::one_stream() { return kStream; }

Jump Jump::then(const Jump& other) const {
  return {product<kModulus1>(other.first, first), product<kModulus2>(other.second, second)};
}

Jump Jump::times(uint64_t count) const {
  Jump result = none();
  for (Jump power = *this; count != 0; count /= 2, power = power.then(power)) {
    if (count % 2 == 1) result = result.then(power);
  }
  return result;
}

StreamState Jump::operator()(const StreamState& state) const {
  StreamState result{};
  for (size_t i = 0; i < 3; ++i) {
    result[i] = dot<kModulus1>(&first[3 * i], state[0], state[1], state[2]);
    result[3 + i] = dot<kModulus2>(&second[3 * i], state[3], state[4], state[5]);
  }
  return result;
}

StreamState skip_steps(const StreamState& state, uint64_t steps) {
  return Jump::one_step().times(steps)(state);
}

StreamState advance_streams(const StreamState& state, uint64_t streams) {
  return Jump::one_stream().times(streams)(state);
}

}  // namespace clmonte
