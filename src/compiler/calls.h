// Finds out what a call means, matches its arguments as R does, and inlines it.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

class Calls : public Part {
 public:
  using Part::Part;

  Ref eval_call(const Syntax* call, Frame& frame, bool wanted);
  // `x` as a closure or builtin. `name` is what messages call it.
  Ref as_function(Ref x, const std::string& name);
  // The call's arguments as promises, with `...` spliced in.
  Named<Ref> arguments(const Syntax* call, Frame& frame);

  Ref apply(Ref function, Named<Ref> args, Site site);
  Ref apply_builtin(const std::string& name, Named<Ref> args, Site site);
  Ref call_closure(Ref closure, const Named<Ref>& args, Site site);
  // Compiles the body of a frame whose variables are in place.
  Ref run(Frame& frame);

 private:
  void match_arguments(Frame& frame, const Named<Ref>& args);
  Ref call_operation(const std::string& name, const Named<Ref>& args, Site site);
};

}  // namespace clmonte::compiler
