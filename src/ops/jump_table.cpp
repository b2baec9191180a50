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

}  // namespace

const Buffer& jump_table(Context& context) {
  // Kept for the life of the process, like the contexts.
  static auto& tables = *new std::map<const Context*, Buffer>;
  Buffer& table = tables[&context];
  if (!table) {
    const std::vector<Entry> entries = make_entries();
    const size_t bytes = entries.size() * sizeof(Entry);
    Buffer fresh = context.allocate(bytes);
    context.write(fresh, 0, entries.data(), bytes);
    table = std::move(fresh);
  }
  return table;
}

}  // namespace clmonte
