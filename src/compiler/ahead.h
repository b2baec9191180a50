// Leaves to R the calls that are the same in every task. To *fold* a call is to have R compute it
// once, now, and to use the value as a constant.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

class Ahead : public Part {
 public:
  using Part::Part;

  // Null if an argument depends on the task, or if the call turns out to draw or to vary.
  Ref fold(Object function, const Named<Ref>& args, Purity purity, Object environment = nullptr,
           bool warns = true);
  // Calls a function from outside the task. It is folded where that is safe, and else inlined.
  Ref call_helper(Ref closure, const Named<Ref>& args, Site site, Frame* caller);

 private:
  Ref fold_recursion(Ref closure, const Named<Ref>& args);
  std::optional<Named<Ref>> known_values(const Named<Ref>& args);

  std::vector<Object> running_;  // the helpers that are being inlined
  // Arguments of recursive calls that were seen to depend on the task.
  std::set<const Syntax*> unknown_;
};

}  // namespace clmonte::compiler
