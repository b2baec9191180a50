// What an array is before it is computed: one step, whose operands may be formulas in turn.
#pragma once

#include <string>
#include <vector>

#include "ir/types.h"
#include "ops/array.h"
#include "rng/mrg31k3p.h"

namespace clmonte::lazy {

// What `real` must be in the kernel that computes a formula. A kernel has only one.
enum class Precision : uint8_t { kAny, kSingle, kDouble };

struct Formula {
  enum Kind : uint8_t {
    kScalar,    // `value` everywhere
    kPosition,  // 0, 1, 2, ...
    kCall,      // the operation `name` of the table
    kConvert,
    kSelect,  // as R's ifelse()
    kGather,  // operands[0] at the positions operands[1]; NA where it has none
    kDraw     // from the sampler `name`, starting at `stream`
  };

  Kind kind = kScalar;
  std::string name = "";
  std::vector<Array> operands = {};  // the short ones are recycled
  double value = 0;
  StreamState stream = {};
  Precision precision = Precision::kAny;

  // Totals over this step and all below it, counting a shared one each time that it is used.
  int cost = 1;  // rough count of instructions for one element
  int steps = 1;
  int arguments = 0;
  double held_bytes = 0;

  int passes = 0;        // how many kernels have computed it without keeping it
  bool extends = false;  // built on a formula that already had a pass
};

// Runs a formula's kernel, and then lets go of its operands.
struct FormulaRecipe : Recipe {
  explicit FormulaRecipe(Formula step) : formula(std::move(step)) {}
  Buffer compute(const Array& array) override;

  Formula formula;
};

// Null once the elements are computed.
inline Formula* formula_of(const Array& x) {
  auto* recipe = static_cast<FormulaRecipe*>(x.recipe());
  return recipe != nullptr ? &recipe->formula : nullptr;
}

inline int cost_of(const Array& x) {
  return formula_of(x) != nullptr ? formula_of(x)->cost : kLoadCost;
}

inline ir::Type ir_type(ElementType type) {
  if (is_real(type)) return ir::Type::Real;
  if (type == ElementType::kIndex) return ir::Type::Index;
  return type == ElementType::kLogical ? ir::Type::Logical : ir::Type::Integer;
}

// `real` is the type that a real value gets.
inline ElementType element_type(ir::Type type, ElementType real) {
  if (type == ir::Type::Real) return real;
  if (type == ir::Type::Index) return ElementType::kIndex;
  return type == ir::Type::Logical ? ElementType::kLogical : ElementType::kInteger;
}

inline Precision precision_of(ElementType type) {
  if (!is_real(type)) return Precision::kAny;
  return type == ElementType::kFloat ? Precision::kSingle : Precision::kDouble;
}

}  // namespace clmonte::lazy
