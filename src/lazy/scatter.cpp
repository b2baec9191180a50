#include "lazy/scatter.h"

#include <algorithm>
#include <limits>

#include "lazy/elementwise.h"
#include "lazy/fused_kernel.h"

namespace clmonte::lazy {
namespace {

// Work-groups count in separate copies of the bins, so that they seldom wait for each other.
constexpr size_t kMostCopies = 512;
constexpr size_t kMostCounters = size_t{1} << 17;

constexpr int kAtomicCost = 50;

void scatter(const Array& x, const std::string& name, std::vector<Arg> arguments) {
  if (x.length() == 0) return;
  FusedKernel kernel(x, "array_scatter", "",
                     [](Source& source) { source.write_element(source.vector().element); });
  const size_t run = is_wide(x.context()) ? 1 : kCpuRun;
  arguments.insert(arguments.begin(),
                   {static_cast<int64_t>(x.length()), static_cast<int64_t>(run)});
  kernel.launch(name, divide_up(x.length(), run),
                static_cast<double>(run * (cost_of(x) + kAtomicCost)), std::move(arguments));
}

}  // namespace

Array last_mentions(const Array& indices, size_t extent) {
  if (indices.length() > static_cast<size_t>(std::numeric_limits<int32_t>::max())) {
    throw Error("argument", "can't assign through more than 2^31 - 1 subscripts at once.");
  }
  const int32_t none = -1;
  Array table = filled(indices.context(), ElementType::kInteger, &none, extent);
  scatter(convert(indices, ElementType::kIndex), "mention",
          {table.buffer(), static_cast<int64_t>(extent)});
  return table;
}

std::vector<double> count_in_bins(const Array& x, const Array& breaks) {
  const size_t bins = breaks.length() - 1;
  const size_t copies = std::clamp<size_t>(kMostCounters / bins, 1, kMostCopies);
  const int32_t zero = 0;
  const Array table = filled(x.context(), ElementType::kInteger, &zero, bins * copies);
  scatter(
      convert(x, breaks.type()), "tally",
      {table.buffer(), breaks.buffer(), static_cast<int32_t>(bins), static_cast<int32_t>(copies)});
  std::vector<uint32_t> counters(table.length());
  download(table, 0, counters.size(), counters.data());
  std::vector<double> counts(bins);
  for (size_t i = 0; i < counters.size(); ++i) counts[i % bins] += counters[i];
  return counts;
}

}  // namespace clmonte::lazy
