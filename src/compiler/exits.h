// on.exit(). Each call of it in a function's code has a flag, which says whether its code is to
// run.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

class Exits : public Part {
 public:
  using Part::Part;

  // Compiles the `body` of a call, and then what it has given to on.exit().
  Ref run(Frame& frame, const Thunk& body);
  Ref on_exit(const Syntax* call, Frame& frame);

 private:
  struct Pending {
    const Frame* frame;
    const Frame* flags;
    std::vector<std::pair<const Syntax*, const Syntax*>> code = {};  // by call, in running order
  };

  const std::vector<const Syntax*>& calls_in(const Syntax* body);

  std::vector<Pending*> pending_;
  std::map<const Syntax*, std::vector<const Syntax*>> calls_;
};

}  // namespace clmonte::compiler
