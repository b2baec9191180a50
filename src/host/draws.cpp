#include "host/draws.h"

#include <unordered_map>
#include <vector>

#include "host/samplers.h"
#include "ir/operations.h"

namespace clmonte::host {
namespace {

// The shuffle of Fisher and Yates, as in inst/library/sampling.R. `moved` maps a place, from 0, to
// the card that has been put there, or to 0 if the place still has its own.
template <typename Places>
void shuffle(StreamState& stream, Places moved, int cards, int* dealt, int count) {
  const Sampler sample_index = in_double::find_sampler("index");
  const auto card_at = [&](int place) { return moved[place] != 0 ? moved[place] : place + 1; };
  for (int k = 0; k < count; ++k) {
    double drawn[2];
    sample_index(stream, cards - k, 0, drawn);
    const int other = k + static_cast<int>(drawn[0] - 1);
    dealt[k] = card_at(other);
    moved[other] = card_at(k);
  }
}

// One round of shifting and multiplying by the odd number nearest to 2^64 over the golden ratio.
uint64_t stirred(uint64_t bits) { return (bits ^ bits >> 31) * 0x9E3779B97F4A7C15; }

}  // namespace

void draw(StreamState& stream, const std::string& name, bool in_double, Parameter a, Parameter b,
          double* values, size_t count) {
  static const Jump next_block = Jump::one_step().times(ir::kBlockSteps);
  const Sampler sample = in_double ? in_double::find_sampler(name) : in_float::find_sampler(name);
  const ir::Spacing spacing = ir::find_sampler(name).spacing;
  StreamState block = stream;
  double drawn[2];
  for (size_t i = 0; i < count; ++i) {
    if (spacing == ir::Spacing::Pair && i % 2 == 1) {
      values[i] = drawn[1];
    } else if (spacing == ir::Spacing::Blocks) {
      if (i % ir::kBlockElements == 0) {
        block = stream;
        stream = next_block(stream);
      }
      sample(block, a[i], b[i], drawn);
      values[i] = drawn[0];
    } else {
      sample(stream, a[i], b[i], drawn);
      values[i] = drawn[0];
    }
  }
}

void deal(StreamState& stream, int cards, int* dealt, int count) {
  if (cards / 64 <= count) {
    shuffle(stream, std::vector<int>(cards), cards, dealt, count);
  } else {
    shuffle(stream, std::unordered_map<int, int>(), cards, dealt, count);
  }
}

StreamState seeded_state(int seed) { return in_double::seeded_state(seed); }

StreamState forked_state(const StreamState& parent) { return in_double::forked_state(parent); }

void expand_state(const StreamState& state, int* words, size_t count) {
  uint64_t key[3] = {};
  for (size_t k = 0; k < 6; ++k) {
    const uint64_t pair = k < 3 ? uint64_t{state[k]} << 32 | state[k + 3] : 0;
    key[k % 3] += pair + stirred(stirred(key[(k + 2) % 3] + 1));
  }
  for (size_t i = 0; i < count; ++i) {
    words[i] = static_cast<int>(stirred(stirred(stirred(key[0] + i) + key[1]) + key[2]) >> 32);
  }
}

}  // namespace clmonte::host
