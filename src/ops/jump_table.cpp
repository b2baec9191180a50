#include "ops/jump_table.h"

#include "rng/mrg31k3p.h"

namespace clmonte {
namespace {

// Padded so that the device reads an entry as five uint4.
struct Entry {
  Jump jump;
  std::array<uint32_t, 2> padding;
};
static_assert(sizeof(Entry) == 5 * sizeof(cl_uint4));

// For each unit, each byte of a 64-bit count and each value of that byte, the jump that it means.
std::vector<Entry> make_entries() {
  std::vector<Entry> entries;
  for (Jump unit : {Jump::one_step(), Jump::one_stream()}) {
    for (size_t byte = 0; byte < sizeof(uint64_t); ++byte) {
      Jump jump = Jump::none();
      for (int value = 0; value < 256; ++value) {
        entries.push_back({jump, {}});
        jump = jump.then(unit);
      }
      unit = jump;
    }
  }
  return entries;
}

constexpr size_t kWeightedSteps = 256;  // BLOCK in blocks.cl

// A row for each of a state's six words: its weight in its component's newest word 1, 2, ... steps
// on.
std::vector<uint32_t> make_weights() {
  std::vector<uint32_t> weights(6 * kWeightedSteps);
  Jump jump = Jump::none();
  for (size_t step = 0; step < kWeightedSteps; ++step) {
    jump = jump.then(Jump::one_step());
    for (size_t word = 0; word < 3; ++word) {
      weights[word * kWeightedSteps + step] = jump.first[word];
      weights[(3 + word) * kWeightedSteps + step] = jump.second[word];
    }
  }
  return weights;
}

}  // namespace

const Buffer& jump_table(Context& context) {
  // Kept for the life of the process, like the contexts.
  static auto& tables = *new std::map<const Context*, Buffer>;
  Buffer& table = tables[&context];
  if (!table) {
    const std::vector<Entry> entries = make_entries();
    const size_t bytes = entries.size() * sizeof(Entry);
    const std::vector<uint32_t> weights = make_weights();
    const size_t weight_bytes = weights.size() * sizeof(uint32_t);
    Buffer fresh = context.allocate(bytes + weight_bytes);
    context.write(fresh, 0, entries.data(), bytes);
    context.write(fresh, bytes, weights.data(), weight_bytes);
    table = std::move(fresh);
  }
  return table;
}

}  // namespace clmonte
