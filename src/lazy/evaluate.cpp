// Stores the elements of a formula.
#include "lazy/fused_kernel.h"

namespace clmonte::lazy {
namespace {

// Enough draws to hide the jump to their start.
constexpr size_t kGpuDrawRun = size_t{2} * ir::kBlockElements;

void write_functions(Source& source, ElementType type, size_t batch) {
  source.define("Stored", stored_c_type(type));
  source.define("TO_STORED", type == ElementType::kFloat ? "TO_FLOAT" : "");
  source.define("BATCH", std::to_string(batch));
  if (batch != 0) return source.write_element(source.vector().element);
  source.open_function("void store_run", "__global Stored* out, long begin, long end");
  source.loops().each(source.vector(), {"begin", "end", "", true},
                      [&](const std::string& position, const std::string& value) {
                        source.out().line("out[" + position + "] = TO_STORED(" + value + ");");
                      });
  source.out().close();
}

Buffer evaluate(const Array& x) {
  Context& context = x.context();
  const Array result(context, x.type(), x.length());
  if (x.length() == 0) return result.buffer();
  const int cost = formula_of(x)->cost + kLoadCost;
  const bool wide = is_wide(context);
  const bool in_runs = !wide || formula_of(x)->kind == Formula::kDraw;
  const size_t batch = in_runs ? 0 : batch_for(x);
  FusedKernel kernel(x, "array_store", std::to_string(batch),
                     [&](Source& source) { write_functions(source, x.type(), batch); });
  const size_t share = !in_runs ? batch : wide ? kGpuDrawRun : kCpuRun;
  kernel.launch("store", divide_up(x.length(), share), static_cast<double>(share * cost),
                {result.buffer(), static_cast<int64_t>(x.length()), static_cast<int64_t>(share)});
  return result.buffer();
}

}  // namespace

Buffer FormulaRecipe::compute(const Array& array) {
  Buffer elements = evaluate(array);
  formula.operands.clear();
  return elements;
}

}  // namespace clmonte::lazy
