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

const std::map<std::string, Form>& forms();
const std::map<std::string, Primitive>& object_primitives();
const std::map<std::string, Primitive>& vector_primitives();

}  // namespace clmonte::compiler
