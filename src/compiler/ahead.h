// Leaves to R the calls that are the same in every task.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

class Ahead : public Part {
 public:
  using Part::Part;

  // Null if the call depends on the task.
  Ref fold(Object function, const Named<Ref>& args);
  Ref call_helper(Ref closure, const Named<Ref>& args, Site site);
};

}  // namespace clmonte::compiler
