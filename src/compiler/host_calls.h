// Calls that the device can't run, and that R makes for it. docs/fallback.md describes the whole.
//
// The task writes such a call to its journal and goes on with a Remote value, which stands for the
// result. Cheap calls on a Remote are left to R too. Where the device needs the value itself, the
// task is compiled again to *wait* at the call: it ends there, and once R has made the calls of all
// tasks, it runs from its start with their results among its inputs.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

class HostCalls : public Part {
 public:
  using Part::Part;

  // Compiles a call that is among Decisions::left.
  Ref leave(const Syntax* call, Frame& frame);
  // An argument that formats text is left to R at once, as it will be printed there.
  void leave_if_text(const Promise& argument);
  Ref call_builtin(const std::string& name, const Named<Ref>& args, Site site, Frame* caller);
  Ref call_remote(Ref function, Named<Ref> args, Site site, Frame* caller);
  // Null unless an argument is a Remote, and R had better make this call too.
  Ref follow(const std::string& name, const Named<Ref>& args, Site site, Frame* caller);
  // The device is about to use `x`. If that is a Remote, compiling starts again.
  void need(Ref x);
  // Refuses a task's value that needs R, unless R may help.
  void check_result(Ref x);

  Ref task = nullptr;  // its number

 private:
  Ref call(Ref function, const Named<Ref>& args, Site site, Frame* caller,
           std::vector<std::string> symbols = {});
  Ref answered(Ref number, size_t place, Site site);
  Ref code_of(const Syntax* code, Frame& frame);

  std::set<const Syntax*> printed_;  // calls that make text for printing, and so may read a clock
  std::map<Site, size_t> loop_depths_;  // of the calls
};

// Whether a function of that name only turns values into text.
bool formats_text(const std::string& name);

}  // namespace clmonte::compiler
