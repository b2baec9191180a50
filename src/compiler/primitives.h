// The functions that are written in C++.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

// A form gets its call unevaluated.
using Form = Ref (*)(Evaluator& e, const Syntax* call, Frame& frame, bool wanted);

struct Call {
  Evaluator& e;
  Builder& b;
  const Named<Ref>& args;
  Site site;
  Frame* caller = nullptr;

  Ref operator[](size_t i) const {
    if (i >= args.size()) b.fail_missing();
    return args[i].second;
  }
};
using Primitive = Ref (*)(const Call& call);

// The fields of a list, as arguments or variables.
Named<Ref> named_fields(Builder& b, Ref x);

Expr scalar_of(Builder& b, Ref x);
// `x`, which is about to become an integer or a position. A host's number keeps all its digits.
Ref whole(Builder& b, Ref x);
// `x`, which goes into a vector of that type. Beside fractions it would no longer count as whole.
Ref stored(Builder& b, Ref x, ir::Type type);
// A number as a length, and a position of R's as one that counts from zero.
Expr extent(Builder& b, Ref x);
Expr offset_of(Builder& b, Expr position);

const std::map<std::string, Form>& forms();
const std::map<std::string, Primitive>& object_primitives();
const std::map<std::string, Primitive>& vector_primitives();
const std::map<std::string, Primitive>& update_primitives();
const std::map<std::string, Primitive>& condition_primitives();
const std::map<std::string, Primitive>& scope_primitives();

inline std::vector<const std::map<std::string, Primitive>*> primitive_tables() {
  return {&object_primitives(), &vector_primitives(), &update_primitives(), &condition_primitives(),
          &scope_primitives()};
}

}  // namespace clmonte::compiler
