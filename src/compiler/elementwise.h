// The rows of the operation table on R's vectors: recycling, run-time types and attributes.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

// The `formula` of each element of the Atomic `operands`, which are recycled.
using Combine = std::function<Expr(std::vector<Expr>)>;
Ref combine(Builder& b, const std::vector<Ref>& operands, const Combine& formula);

Ref elementwise(Evaluator& e, const std::string& name, std::vector<Ref> operands, Site site);

// `yes` where `holds` is TRUE and `no` elsewhere, without attributes.
Ref select(Builder& b, Ref holds, Ref yes, Ref no);

}  // namespace clmonte::compiler
