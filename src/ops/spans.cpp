#include "ops/spans.h"

#include <algorithm>
#include <climits>

namespace clmonte {
namespace {

// Enough groups that the last few to finish leave little of the device idle.
constexpr size_t kSpansPerGpuUnit = 24;
constexpr size_t kSpansPerCpuUnit = 4;

// Less than this is not worth waking another core for.
constexpr size_t kLeastCpuSpan = 16384;

}  // namespace

size_t group_size(const DeviceInfo& device, size_t wanted) {
  if (!device.is_gpu) return 1;
  while (wanted > device.max_group_size) wanted /= 2;
  return wanted;
}

Spans divide_into_spans(const DeviceInfo& device, const Tiling& tiling, size_t length) {
  const size_t tile = device.is_gpu ? tiling.group * tiling.run : kLeastCpuSpan;
  const size_t most = device.compute_units * (device.is_gpu ? kSpansPerGpuUnit : kSpansPerCpuUnit);
  const size_t span = divide_up(divide_up(length, tile), most) * tile;
  return {divide_up(length, span), span};
}

DeviceProgram& typed_program(Context& context, const std::string& file, ElementType type,
                             std::initializer_list<std::pair<std::string, size_t>> macros) {
  std::string source = "#define CLMONTE_FP64 ";
  source += type == ElementType::kDouble ? "1\n" : "0\n";
  for (const auto& [name, value] : macros) {
    source += "#define " + name + " " + std::to_string(value) + "\n";
  }
  return context.program(source + "#include <clmonte/" + file + ">\n");
}

void require_integer_positions(size_t length, const std::string& action) {
  if (length <= INT_MAX) return;
  throw Error("limit", "can't " + action + " more than 2147483647 elements on the device.",
              {"This array has " + std::to_string(length) + ". Work on it in pieces."});
}

}  // namespace clmonte
