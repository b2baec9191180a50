#include "ops/sort.h"

#include "ops/scan.h"
#include "ops/spans.h"

namespace clmonte {
namespace {

// The same as in kernels/sort.cl.
constexpr size_t kDigits = 256;
constexpr cl_uint kDecreasing = 1;
constexpr cl_uint kMissingFirst = 2;
constexpr cl_uint kMissingLast = 4;

// What the kernel survey() writes.
struct Findings {
  cl_uint missing, differing_low, differing_high;
};

// A longer tile has longer stretches of each digit to write. The shortest fits the 32 KB of local
// memory that every device has.
size_t sort_run(const DeviceInfo& device) {
  return device.local_memory >= size_t{48} * 1024 ? 15 : 9;
}

class Sorter {
 public:
  explicit Sorter(const Array& x)
      : context_(x.context()),
        built_(group_program(
            context_, "sort.cl", x.type(), 256,
            {{"RUN", sort_run(context_.device())}, {"SORT_REAL", is_real(x.type())}})),
        spans_(divide_into_spans(context_.device(), {built_.group, sort_run(context_.device())},
                                 x.length())) {}

  Findings survey(const Array& x) {
    Findings findings{};
    const Buffer buffer = context_.allocate(sizeof findings);
    context_.write(buffer, 0, &findings, sizeof findings);
    launch("survey", x, {buffer});
    context_.read(buffer, 0, &findings, sizeof findings);
    return findings;
  }

  // Reorders by the byte of the keys that starts at bit `shift`.
  void pass(Sorted& sorted, cl_uint flags, cl_uint shift, bool with_positions) {
    const Array& x = sorted.values;
    const Array counts(context_, ElementType::kInteger, kDigits * spans_.count);
    launch("count_digits", x, {flags, shift, counts.buffer()});
    const Array offsets = offsets_of(counts);
    const Array values(context_, x.type(), x.length());
    const Array positions(context_, ElementType::kInteger, with_positions ? x.length() : 0);
    launch("scatter", x,
           {flags, shift, offsets.buffer(), values.buffer(), unless_empty(sorted.positions),
            unless_empty(positions)});
    sorted.values = values;
    sorted.positions = positions;
  }

 private:
  static Buffer unless_empty(const Array& x) { return x.length() == 0 ? nullptr : x.buffer(); }

  void launch(const char* kernel, const Array& x, std::initializer_list<Arg> more) {
    std::vector<Arg> args{x.buffer(), static_cast<cl_uint>(x.length()),
                          static_cast<cl_uint>(spans_.length)};
    args.insert(args.end(), more);
    context_.launch(built_.program.kernel(kernel), spans_.count * built_.group, built_.group, args);
    context_.pacer().queued(static_cast<double>(x.length() * kLoadCost));
  }

  Context& context_;
  GroupProgram built_;
  Spans spans_;
};

}  // namespace

Sorted sort(const Array& x, SortOrder order, bool with_positions) {
  require_integer_positions(x.length(), "sort");
  Sorted sorted{x, Array(x.context(), ElementType::kInteger, 0), 0};
  if (x.length() == 0) return sorted;

  Sorter sorter(x);
  const Findings findings = sorter.survey(x);
  sorted.missing = findings.missing;
  uint64_t differing = uint64_t{findings.differing_high} << 32 | findings.differing_low;
  cl_uint flags = order.decreasing ? kDecreasing : 0;
  if (sorted.missing > 0) {
    flags |= order.missing_first ? kMissingFirst : kMissingLast;
    differing = ~uint64_t{0};
  }
  // Equal keys need no pass, but it takes one to number them.
  if (differing == 0 && with_positions) differing = 1;
  for (cl_uint shift = 0; shift < 8 * element_size(x.type()); shift += 8) {
    if ((differing >> shift) % kDigits != 0) sorter.pass(sorted, flags, shift, with_positions);
  }
  return sorted;
}

}  // namespace clmonte
