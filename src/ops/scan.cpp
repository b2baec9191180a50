#include "ops/scan.h"

#include <array>
#include <climits>

#include "ops/spans.h"

namespace clmonte {
namespace {

constexpr size_t kRun = 15;  // see Tiling

// The State of SCAN_INTEGER_SUM in kernels/scan_operations.cl, and the largest there.
struct IntegerTotal {
  cl_long total, least, most, missing;
};

// One scan of a nonempty array by the operation that `macro` selects in scan_operations.cl.
class Scan {
 public:
  Scan(const Array& x, const std::string& macro)
      : x_(x),
        built_(group_program(x.context(), "scan.cl", x.type(), 128, {{"RUN", kRun}, {macro, 1}})),
        spans_(divide_into_spans(x.context().device(), {built_.group, kRun}, x.length())) {}

  // The state after the last element.
  template <typename State>
  State total() {
    find_starts();
    State state{};
    x_.context().read(starts_, spans_.count * sizeof state, &state, sizeof state);
    return state;
  }

  Array result(ElementType type, size_t length) {
    if (spans_.count > 1) find_starts();
    Array out(x_.context(), type, length);
    launch("scan_spans", spans_.count,
           {x_.buffer(), cl_ulong{x_.length()}, cl_ulong{spans_.length}, starts_, out.buffer()});
    return out;
  }

 private:
  void find_starts() {
    if (starts_) return;
    starts_ = x_.context().allocate((spans_.count + 1) * sizeof(IntegerTotal));
    launch("total_spans", spans_.count,
           {x_.buffer(), cl_ulong{x_.length()}, cl_ulong{spans_.length}, starts_});
    launch("scan_totals", 1, {starts_, static_cast<cl_uint>(spans_.count)});
  }

  void launch(const char* kernel, size_t groups, const std::vector<Arg>& args) {
    x_.context().launch(built_.program.kernel(kernel), groups * built_.group, built_.group, args);
    x_.context().pacer().queued(static_cast<double>(groups * spans_.length * kLoadCost));
  }

  const Array& x_;
  GroupProgram built_;
  Spans spans_;
  Buffer starts_;  // the state before each span, and after the last
};

}  // namespace

Accumulated accumulate(Cumulative operation, const Array& x) {
  constexpr std::array<const char*, 4> kNames{"SUM", "PRODUCT", "MAX", "MIN"};
  const bool real = is_real(x.type());
  const ElementType type = real ? x.type() : ElementType::kInteger;
  if (x.length() == 0) return {Array(x.context(), type, 0), false};

  const std::string prefix = real ? "SCAN_REAL_" : "SCAN_INTEGER_";
  Scan scan(x, prefix + kNames.at(static_cast<size_t>(operation)));
  Accumulated accumulated{scan.result(type, x.length()), false};
  if (!real && operation == Cumulative::kSum) {
    const auto total = scan.total<IntegerTotal>();
    accumulated.overflowed = total.least < -INT_MAX || total.most > INT_MAX;
  }
  return accumulated;
}

Array which(const Array& mask, bool keep_na) {
  require_integer_positions(mask.length(), "find positions among");
  if (mask.length() == 0) return {mask.context(), ElementType::kInteger, 0};
  Scan scan(mask, keep_na ? "SCAN_NOT_FALSE" : "SCAN_TRUE");
  return scan.result(ElementType::kInteger, scan.total<cl_int>());
}

Array offsets_of(const Array& counts) {
  if (counts.length() == 0) return counts;
  return Scan(counts, "SCAN_OFFSETS").result(ElementType::kInteger, counts.length());
}

}  // namespace clmonte
