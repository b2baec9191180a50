#include "ops/fisher.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "ops/jump_table.h"
#include "ops/spans.h"
#include "ops/streams.h"

namespace clmonte {
namespace {

constexpr size_t kScratchBytes = size_t{1} << 28;
constexpr size_t kGroupsPerUnit = 64;
constexpr size_t kLeastGroupsPerUnit = 8;  // about as many as run at once
constexpr size_t kCacheLineInts = 32;
constexpr size_t kTableChunk = size_t{1} << 20;

// The kernel counts in 32 bits.
constexpr uint64_t kMostTablesPerLaunch = uint64_t{1} << 31;

// The margins of a table. The kernel's scratch has one value per column, so columns are the
// shorter side.
struct Margins {
  std::vector<int> sums;  // of the rows, then of the columns
  int rows, columns, total;

  explicit Margins(const FisherRequest& request) {
    std::vector<int> longer(request.rows), shorter(request.cells.size() / request.rows);
    for (size_t i = 0; i < request.cells.size(); ++i) {
      longer[i % request.rows] += request.cells[i];
      shorter[i / request.rows] += request.cells[i];
    }
    if (longer.size() < shorter.size()) std::swap(longer, shorter);
    rows = static_cast<int>(longer.size());
    columns = static_cast<int>(shorter.size());
    total = std::accumulate(longer.begin(), longer.end(), 0);
    sums = std::move(longer);
    sums.insert(sums.end(), shorter.begin(), shorter.end());
  }

  uint64_t draws() const { return static_cast<uint64_t>(rows - 1) * (columns - 1); }

  // Instructions for one table. A cell's search takes about as many steps as the root of its count.
  double work() const {
    const double mean_count = total / (static_cast<double>(rows) * columns);
    return static_cast<double>(draws()) * (100 + 20 * std::sqrt(mean_count));
  }
};

// log(k!) in fixed point, with as many bits after the point as leave room for a few sums.
class LogFactorials {
 public:
  explicit LogFactorials(int total)
      : total_(total), fraction_bits_(59 - std::ilogb(std::lgamma(total + 1.0) + 1)) {}

  int fraction_bits() const { return fraction_bits_; }

  int64_t operator()(size_t k) const {
    return std::llround(std::ldexp(std::lgamma(static_cast<double>(k) + 1), fraction_bits_));
  }

  Buffer upload(Context& context) const {
    const size_t count = total_ + 1;
    Buffer table = context.allocate(count * sizeof(int64_t));
    std::vector<int64_t> chunk;
    for (size_t first = 0; first < count; first += kTableChunk) {
      check_interrupt();
      chunk.resize(std::min(kTableChunk, count - first));
      for (size_t i = 0; i < chunk.size(); ++i) chunk[i] = (*this)(first + i);
      context.write(table, first * sizeof(int64_t), chunk.data(), chunk.size() * sizeof(int64_t));
    }
    return table;
  }

  // The least sum that ties with that of `cells`. Different cells can have equal products of
  // factorials, so this allows for the error of lgamma() and for rounding each term.
  int64_t least_tie(const std::vector<int>& cells) const {
    int64_t sum = 0;
    for (const int cell : cells) sum += (*this)(cell);
    const double slack = 16 * std::numeric_limits<double>::epsilon() * static_cast<double>(sum);
    return sum - std::llround(slack) - static_cast<int64_t>(cells.size());
  }

 private:
  size_t total_;
  int fraction_bits_;
};

Kernel& table_kernel(Context& context, ElementType precision) {
  const std::string fp64 = precision == ElementType::kDouble ? "1" : "0";
  return context.kernel("#define CLMONTE_FP64 " + fp64 + "\n#include <clmonte/fisher.cl>",
                        "simulate_tables");
}

// Enough groups to keep the device evenly busy, if their scratch is of a reasonable size.
size_t most_groups(const DeviceInfo& device, size_t group_scratch) {
  return std::clamp<size_t>(kScratchBytes / (group_scratch * sizeof(int)), 1,
                            device.compute_units * kGroupsPerUnit);
}

}  // namespace

FisherResult simulate_fisher(const FisherRequest& request, Array& streams) {
  Context& context = streams.context();
  const Margins margins(request);
  const uint64_t width = request.stream_count;
  Array advanced = skip_streams(streams, width, request.rounds * margins.draws());

  FisherResult result{};
  if (request.keep_statistics) {
    result.statistics.emplace(context, request.precision, request.rounds * width);
  }
  const LogFactorials log_factorials(margins.total);
  const int64_t least_extreme = log_factorials.least_tie(request.cells);
  const Buffer table = log_factorials.upload(context);
  const Array sums =
      upload(context, ElementType::kInteger, margins.sums.data(), margins.sums.size());
  Kernel& kernel = table_kernel(context, request.precision);
  const size_t group = context.device().is_gpu ? std::min<size_t>(128, kernel.max_group_size()) : 1;
  const size_t group_lanes = group * context.lanes();
  const uint64_t group_scratch = group_lanes * margins.columns + kCacheLineInts;
  const size_t groups = most_groups(context.device(), group_scratch);
  const size_t capacity = groups * group_lanes;
  const Buffer scratch = context.allocate(groups * group_scratch * sizeof(int));
  const Buffer counter = context.allocate(sizeof(uint32_t));

  const uint64_t parallel_rounds = std::max<uint64_t>(1, capacity / width);
  const Workload rounds{request.rounds, margins.work() * static_cast<double>(width),
                        divide_up(parallel_rounds * kLeastGroupsPerUnit, kGroupsPerUnit),
                        kMostTablesPerLaunch / width};
  context.pacer().run(rounds, [&](uint64_t first, uint64_t count) {
    const uint64_t run = divide_up(count, parallel_rounds);
    const size_t items = std::min<uint64_t>(capacity, divide_up(count, run) * width);
    uint32_t extreme = 0;
    context.write(counter, 0, &extreme, sizeof extreme);
    context.launch(
        kernel, divide_up(items, group_lanes) * group, group,
        {streams.buffer(), uint64_t{streams.length() / kStreamColumns}, width, first, first + count,
         run, jump_table(context), sums.buffer(), margins.rows, margins.columns, margins.total,
         scratch, group_scratch, table, log_factorials.fraction_bits(), least_extreme, counter,
         result.statistics ? result.statistics->buffer() : Buffer()});
    context.read(counter, 0, &extreme, sizeof extreme);
    result.extreme += extreme;
  });
  streams = std::move(advanced);
  return result;
}

}  // namespace clmonte
