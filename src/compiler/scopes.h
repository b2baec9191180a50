// A task's environments, and its view of its own code. An environment is a frame, so its variables
// cost no more than any others, and their names must be the same in every task.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

class Scopes : public Part {
 public:
  using Part::Part;

  Ref of(Frame& frame);
  // The user's call of the function `name`, if its first argument is an environment. Otherwise
  // null.
  Ref access(const std::string& name, const Named<Ref>& args);
  // `values` is a list, or null for the variables of the frame.
  Ref substitute(const Syntax* code, Ref values, Frame& frame);
  // The code that was given for an argument.
  Ref code_of(Ref argument);
};

}  // namespace clmonte::compiler
