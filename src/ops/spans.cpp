#include "ops/spans.h"

#include <algorithm>
#include <climits>
#include <set>

namespace clmonte {
namespace {

// Enough groups that the last few to finish leave little of the device idle.
constexpr size_t kSpansPerGpuUnit = 24;
constexpr size_t kSpansPerCpuUnit = 4;

// Less than this is not worth waking another core for.
constexpr size_t kLeastCpuSpan = 16384;

// Null if the compiler rejects it, as some do with a kernel that needs too much local memory.
DeviceProgram* try_to_build(Context& context, const std::string& source) {
  static std::set<std::pair<size_t, std::string>> rejected;
  if (rejected.count({context.index(), source}) != 0) return nullptr;
  try {
    return &context.program(source);
  } catch (const Error& error) {
    if (error.kind() != "build") throw;
    rejected.emplace(context.index(), source);
    return nullptr;
  }
}

}  // namespace

Spans divide_into_spans(const DeviceInfo& device, const Tiling& tiling, size_t length) {
  const size_t tile = device.is_gpu ? tiling.group * tiling.run : kLeastCpuSpan;
  const size_t most = device.compute_units * (device.is_gpu ? kSpansPerGpuUnit : kSpansPerCpuUnit);
  const size_t span = divide_up(divide_up(length, tile), most) * tile;
  return {divide_up(length, span), span};
}

GroupProgram group_program(Context& context, const std::string& file, ElementType type,
                           size_t wanted,
                           std::initializer_list<std::pair<std::string, size_t>> macros) {
  std::string source = "#define CLMONTE_FP64 ";
  source += type == ElementType::kDouble ? "1\n" : "0\n";
  for (const auto& [name, value] : macros) {
    source += "#define " + name + " " + std::to_string(value) + "\n";
  }
  const auto source_for = [&](size_t group) {
    return source + "#define GROUP " + std::to_string(group) + "\n#include <clmonte/" + file +
           ">\n";
  };
  const DeviceInfo& device = context.device();
  for (size_t group = device.is_gpu ? wanted : 1; group > 1; group /= 2) {
    if (group > device.max_group_size) continue;
    DeviceProgram* program = try_to_build(context, source_for(group));
    if (program != nullptr && program->admits(group)) return {*program, group};
  }
  return {context.program(source_for(1)), 1};
}

void require_integer_positions(size_t length, const std::string& action) {
  if (length <= INT_MAX) return;
  throw Error("limit", "can't " + action + " more than 2147483647 elements on the device.",
              {"This array has " + std::to_string(length) + ". Work on it in pieces."});
}

}  // namespace clmonte
