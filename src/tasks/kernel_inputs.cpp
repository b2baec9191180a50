#include "tasks/kernel_inputs.h"

#include <climits>
#include <cmath>
#include <cstring>

#include "base/missing.h"

namespace clmonte::tasks {
namespace {

using ir::Type;

// Inputs up to this size travel with the table, in one copy.
constexpr size_t kSmallInput = 1 << 16;

// Calls `use` with the parameter's value in the C type that kernels give it.
template <typename Use>
void with_value(ir::Expr parameter, bool uses_double, const Use& use) {
  const double value = parameter->value;
  if (parameter->type == Type::Index) return use(static_cast<int64_t>(value));
  if (parameter->type != Type::Real)
    return use(std::isnan(value) ? INT_MIN : static_cast<int32_t>(value));
  return uses_double ? use(value) : use(narrow(value));
}

size_t bytes_of(const ir::Input& input) {
  return input.length * (input.storage >= ir::Storage::Double ? 8 : 4);
}

Buffer buffer_of(const ir::Input& input) {
  return std::static_pointer_cast<const Allocation>(input.buffer);
}

}  // namespace

KernelInputs upload_inputs(Context& context, const codegen::Bindings& bindings, bool uses_double) {
  KernelInputs result;
  std::vector<int64_t> cells;
  for (ir::Expr parameter : bindings.parameters()) {
    with_value(parameter, uses_double, [&](auto value) {
      if (result.arguments.size() < bindings.scalar_arguments()) {
        result.arguments.emplace_back(value);
      } else {
        std::memcpy(&cells.emplace_back(0), &value, sizeof value);
      }
    });
  }
  std::vector<std::pair<const ir::Input*, size_t>> in_table;  // with the cell for its offset
  for (const ir::Input* input : bindings.inputs()) {
    if (bindings.is_argument(input)) {
      result.arguments.emplace_back(buffer_of(*input));
    } else {
      in_table.emplace_back(input, cells.size());
      cells.push_back(0);
    }
  }
  const auto is_small = [](const auto& entry) {
    return !entry.first->buffer && bytes_of(*entry.first) <= kSmallInput;
  };
  const auto large = std::stable_partition(in_table.begin(), in_table.end(), is_small);
  size_t total = cells.size();
  for (auto entry = in_table.begin(); entry != in_table.end(); ++entry) {
    const size_t offset = total;
    cells[entry->second] = static_cast<int64_t>(offset);
    total += (bytes_of(*entry->first) + 7) / 8;
    if (entry >= large) continue;
    cells.resize(total);
    std::memcpy(&cells[offset], entry->first->host, bytes_of(*entry->first));
  }
  result.table = context.allocate(8 * total);
  context.write(result.table, 0, cells.data(), 8 * cells.size());
  for (auto entry = large; entry != in_table.end(); ++entry) {
    const ir::Input& input = *entry->first;
    const size_t offset = 8 * cells[entry->second];
    if (input.buffer) {
      context.copy(buffer_of(input), 0, result.table, offset, bytes_of(input));
    } else {
      context.write(result.table, offset, input.host, bytes_of(input));
    }
  }
  return result;
}

double read_cell(int64_t cell, Type type, bool uses_double) {
  if (type != Type::Real) return cell == INT_MIN ? NAN : static_cast<double>(cell);
  double wide = 0;
  float single = 0;
  std::memcpy(&wide, &cell, sizeof wide);
  std::memcpy(&single, &cell, sizeof single);
  return uses_double ? wide : widen(single);
}

}  // namespace clmonte::tasks
