// Finds out what a call means, matches its arguments as R does, and inlines it.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

Value closure_of(const Definition* definition, const std::string& name);

class Calls : public Part {
 public:
  using Part::Part;

  Ref eval_call(const Syntax* call, Frame& frame, bool wanted);
  // `x` as a closure or builtin. `name` is what messages call it.
  Ref as_function(Ref x, const std::string& name);
  // The call's arguments as promises, with `...` spliced in.
  Named<Ref> arguments(const Syntax* call, Frame& frame);

  // `caller` is the frame that makes the call, where R looks for methods.
  Ref apply(Ref function, Named<Ref> args, Site site, Frame* caller = nullptr);
  // A call from the library or the compiler, which keep to what each definition handles.
  Ref apply_builtin(const std::string& name, Named<Ref> args, Site site, Frame* caller = nullptr);
  // What one of R's functions does where NextMethod() has no more of the user's methods.
  Ref apply_default(const std::string& name, Named<Ref> args, Site site, Frame* caller);
  Ref call_closure(Ref closure, const Named<Ref>& args, Site site, Frame* caller,
                   const Dispatch* how = nullptr);
  // The frame of a call, with the arguments in place.
  Frame& enter(Ref closure, const Named<Ref>& args, Site site, Frame* caller);
  // Compiles the body of a frame whose variables are in place.
  Ref run(Frame& frame);

 private:
  const Builtin& find_builtin(const std::string& name);
  Ref apply_public(const std::string& name, Named<Ref> args, Site site, Frame* caller);
  void force_arguments(const Builtin& function, Named<Ref>& args);
  Ref fold_builtin(const std::string& name, const Named<Ref>& args, Purity purity, Frame* caller,
                   bool warns);
  Ref run_declared(const std::string& name, Named<Ref> args, Site site, Frame* caller);
  Ref run_builtin(const std::string& name, const Named<Ref>& args, Site site, Frame* caller,
                  bool public_use = false);
  void match_arguments(Frame& frame, const Named<Ref>& args);
  Ref call_operation(const std::string& name, const Named<Ref>& args, Site site);
};

}  // namespace clmonte::compiler
