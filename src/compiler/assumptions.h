// Assumptions keep rare cases out of kernels. One that proves wrong is noted in the Decisions, and
// the task is compiled again without it.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

class Assumptions : public Part {
 public:
  using Part::Part;

  // Whether the program may go on as if `holds` did. The run checks that it does.
  bool assume(Expr holds, Site site);
  // Whether a list that grows here may keep fixed fields.
  bool keeps_fields(Site site);
  // For when paths clash: starts again without the last such assumption, if there is one.
  void blame_growing_list();

 private:
  std::optional<Site> last_growth_;
};

}  // namespace clmonte::compiler
