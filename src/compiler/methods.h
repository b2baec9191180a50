// S3 dispatch, which is settled while compiling, since classes are the same in every task.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

class Methods : public Part {
 public:
  using Part::Part;

  // The method that R would run for this call of one of its own functions, if that is not one that
  // the library reproduces. Otherwise null.
  Ref users_method(const Builtin& function, const Named<Ref>& args, Frame* caller, Dispatch& how);
  // Whether R's `function` treats an object of that class as it would any without methods.
  bool is_plain(const Builtin& function, const std::string& name, Frame* caller);
  Ref call(Ref method, const Dispatch& how, const Named<Ref>& args, Site site, Frame* caller);
  // The library's own method for a call, or null.
  Ref library_method(const Builtin& function, const Named<Ref>& args);
  // Compiles UseMethod(generic) in `frame`, and gives the method's value.
  Ref use_method(const std::string& generic, Ref object, Frame& frame, Site site);
  // The same for NextMethod(), to which the method gives `more` arguments.
  Ref next_method(const Named<Ref>& more, Frame& frame, Site site);
  // Whether a method that the task itself defines has been found.
  bool task_has_methods() const { return task_has_methods_; }

 private:
  struct Search {
    Generic generic;
    Object function;  // any function or environment of the package that defines the generic
    Frame* caller;
    std::vector<std::string> rest = {};  // the classes after the one whose method was found
  };

  Ref find(const Search& search, const std::string& name);
  Ref find_in_library(const std::string& generic, const std::string& name);
  Ref find_for_classes(Search& search, const std::vector<std::string>& classes);
  Ref find_for_value(Search& search, Ref x);
  bool is_standard(Ref method) const;

  bool task_has_methods_ = false;
};

}  // namespace clmonte::compiler
