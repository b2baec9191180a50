#include "lazy/reduce.h"

#include <algorithm>

#include "lazy/elementwise.h"
#include "lazy/fused_kernel.h"
#include "lazy/policy.h"

namespace clmonte::lazy {
namespace {

// As ROW_BLOCK in kernels/array_reduce.cl.
constexpr size_t kRowBlock = 64;

// On a CPU, a formula above this cost takes longer than its reduction, and is computed in lanes.
constexpr int kLanesCost = 4 * kLoadCost;

constexpr size_t kItemsPerGpuUnit = 4096;
constexpr size_t kTeamShare = 4;    // elements for each member before a team doubles
constexpr size_t kLeastShare = 32;  // elements for each work item before a segment is cut up
constexpr size_t kMostItemWork = size_t{1} << 19;

// Each segment is cut into `pieces`. On a GPU a team of `width` work items reduces one piece. On a
// CPU one work item reduces one piece of `width` segments.
struct Division {
  size_t width;
  size_t pieces;
  size_t items;
  size_t share;  // elements for one work item
};

// A larger team costs more to merge. Once the device is full, the length's square root is best.
size_t team_for(size_t count, size_t length, size_t group_size, size_t units) {
  size_t team = 1;
  while (team < group_size && team * kTeamShare < length &&
         (team * team < length || count * team < units * kItemsPerGpuUnit)) {
    team *= 2;
  }
  return team;
}

Division divide_wide(const Segments& segments, size_t cost, size_t group_size, size_t units) {
  const size_t team = segments.kind == Segments::kRows
                          ? 1
                          : team_for(segments.count, segments.length, group_size, units);
  const size_t share = divide_up(segments.length, team);
  const size_t to_fill =
      std::min(units * kItemsPerGpuUnit / (segments.count * team), divide_up(share, kLeastShare));
  const size_t pieces = std::max({size_t{1}, to_fill, share * cost / kMostItemWork});
  return {team, pieces, segments.count * pieces * team, divide_up(share, pieces)};
}

Division divide_narrow(const Segments& segments) {
  const bool by_row = segments.kind == Segments::kRows;
  const size_t side_by_side = by_row ? std::min(kRowBlock, segments.count) : 1;
  const size_t pieces = std::max<size_t>(1, segments.length * side_by_side / (4 * kCpuRun));
  const size_t length = divide_up(std::max<size_t>(1, segments.length), pieces);
  const size_t width = by_row ? kRowBlock : divide_up(kCpuRun, length);
  return {width, pieces, divide_up(segments.count, width) * pieces, width * length};
}

void write_functions(Source& source, const ir::Reduction& reduction, const Segments& segments,
                     bool in_runs, bool skip_na) {
  source.define("START", reduction.name + "_start");
  source.define("MERGE", reduction.name + "_merge");
  source.define("RESULT", reduction.name + "_result");
  source.define("State", reduction.state);
  source.define("Result", codegen::c_type(reduction.result));
  source.define("BY_ROW", segments.kind == Segments::kRows ? "1" : "0");
  source.define("RANGES", segments.kind == Segments::kRanges ? "1" : "0");
  ir::Program& program = source.program();
  codegen::Writer& out = source.out();
  out.bindings().include("reductions");
  const ir::Expr length = source.vector().length;
  const ir::Expr value = program.convert(source.vector().element, reduction.operand);
  const ir::Expr keep = skip_na ? program.call("!", {program.call("is.na", {value})})
                                : program.constant(ir::Type::Logical, 1);
  if (in_runs) {
    source.open_function("State add_run", "State state, long begin, long end");
    source.loops().reduce({{*program.filter(length, length, value, keep), reduction, "state"}},
                          {"begin", "end", "", true});
  } else {
    source.open_function("State add_element", "State state, const long i");
    out.bind(program.position(), "i");
    const std::string added = reduction.name + "_add(state, " + out(value) + ")";
    out.line("if (" + out(keep) + ") state = " + added + ";");
  }
  out.line("return state;");
  out.close();
}

}  // namespace

Array reduce(const Array& x, const std::string& name, const Segments& segments, bool skip_na) {
  const ir::Reduction& reduction = ir::find_reduction(name);
  store_if_reused(x);
  const ElementType real = is_real(x.type()) ? x.type() : real_type({x});
  const bool converts = reduction.operand == ir::Type::Real && !is_real(x.type());
  const Array operand = converts ? convert(x, real) : x;
  Context& context = x.context();
  Array result(context, element_type(reduction.result, real), segments.count);
  if (segments.count == 0) return result;

  const bool wide = is_wide(context);
  const bool in_runs = !wide && segments.kind != Segments::kRows && cost_of(operand) > kLanesCost;
  const std::string batch = std::to_string(in_runs ? 0 : batch_for(operand));
  const std::string variant =
      name + (skip_na ? " skip " : " ") + std::to_string(segments.kind) + " " + batch;
  FusedKernel kernel(operand, "array_reduce", variant, [&](Source& source) {
    source.define("BATCH", batch);
    write_functions(source, reduction, segments, in_runs, skip_na);
  });
  const size_t cost = cost_of(operand) + kLoadCost;
  const size_t units = context.device().compute_units;
  const Division division = wide ? divide_wide(segments, cost, kernel.group_size("reduce"), units)
                                 : divide_narrow(segments);
  const auto count = static_cast<int64_t>(segments.count);
  const auto pieces = static_cast<int64_t>(division.pieces);
  const Buffer partials =
      pieces > 1 ? context.allocate(segments.count * division.pieces * ir::kMaxStateBytes)
                 : nullptr;
  kernel.launch("reduce", division.items, static_cast<double>(division.share * cost),
                {result.buffer(), partials, count, pieces, static_cast<int32_t>(division.width),
                 static_cast<int64_t>(segments.length), segments.bounds});
  if (pieces > 1) {
    const size_t team =
        team_for(segments.count, division.pieces, kernel.group_size("merge"), units);
    kernel.launch("merge", segments.count * team,
                  static_cast<double>(divide_up(division.pieces, team) * kLoadCost),
                  {result.buffer(), partials, count, pieces, static_cast<int32_t>(team)});
  }
  return result;
}

}  // namespace clmonte::lazy
