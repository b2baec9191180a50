// A function that calls itself is inlined as long as that is seen to end. Otherwise it becomes the
// loop of inst/library/recursion.R, over a stack of calls, and its body is compiled once.
//
// A kernel can't jump back into the middle of that body. So when an inner call has returned, the
// body starts again, and each call that it has made before gives its stored result at once. The
// stream and the outer variables that the body changes are stored with each call and result, so the
// second time goes exactly as the first did.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

class Recursion : public Part {
 public:
  using Part::Part;

  // A call of a user's function.
  Ref call(Ref closure, const Named<Ref>& args, Site site, Frame* caller, const Thunk& inlined);
  // One round of the loop. See the library for the arguments.
  Ref activation(Ref entry, Ref recur, Ref descend, Ref finish);

 private:
  struct Inlined {
    Ref closure;
    Named<Ref> args;
  };

  struct Stacked {
    Ref closure;
    Site site;
    Frame* first;  // of the outermost call
    std::string restart;
    size_t handlers;                        // and guards, around the outermost call
    std::map<std::string, Ref> fixed = {};  // the arguments that all calls have in common
    std::set<std::string> varying = {};
    std::set<Variable> changed = {};
    bool draws = false;
    State start = {};  // of the round
    int frames = 0;    // that are older than the calls
    Ref recur = nullptr;
  };

  // Thrown when the stack proves to need more.
  struct Widened {
    const Stacked* which;
  };

  bool makes_no_progress(Ref closure);
  Ref on_stack(Ref closure, const Named<Ref>& args, Site site, Frame* caller);
  Ref inner_call(Stacked& stacked, const Named<Ref>& args, Site site, Frame* caller);
  std::map<std::string, Ref> arguments(Frame& frame, const std::set<std::string>& also);
  Ref saved(Stacked& stacked, std::vector<Ref> values);
  void restore(const Stacked& stacked, Ref list);
  void note_changes(Stacked& stacked);

  std::vector<Inlined> inlined_;
  std::vector<Stacked*> stacked_;
  size_t computing_ = 0;  // inner calls whose arguments are being computed, each under a handler
  std::map<const Syntax*, size_t> inner_calls_;  // by body
};

}  // namespace clmonte::compiler
