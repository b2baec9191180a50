// Assumptions keep rare cases out of kernels. One that proves wrong is noted in the Decisions, and
// the task is compiled again without it.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

// Two assumptions hold for the whole task: that no loop gives one of R's rare warnings, and that
// the task ends without any warning.
constexpr Site kQuietLoops = 1;
constexpr Site kQuietTask = 2;

class Assumptions : public Part {
 public:
  using Part::Part;

  // Whether the program may go on as if `holds` did. The run checks that it does.
  bool assume(Expr holds, Site site);
  bool assume_quiet(Expr holds);
  // Whether a list that grows here may keep fixed fields.
  bool keeps_fields(Site site);
  // For when paths clash: starts again without the last such assumption, if there is one.
  void blame_growing_list();

 private:
  std::optional<Site> last_growth_;
};

}  // namespace clmonte::compiler
