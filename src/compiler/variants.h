// A value whose kind only the run can tell, such as a fit or else the error that stopped it, is an
// Either. Code that uses one is compiled once for each alternative. After a test such as
// `inherits(fit, "try-error")`, the alternatives that it rules out are left out.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

class Variants : public Part {
 public:
  using Part::Part;

  // From here on, paths may join in an Either.
  void allow();
  // Compiles `use` for each alternative that `x` may be. A value that is no Either is its only one.
  Ref split(Ref x, const std::function<Ref(Ref)>& use);
  // The same for a call's arguments from the first to `end`. Null if none of them is an Either.
  Ref split(const Named<Ref>& args, size_t end, const std::function<Ref(Named<Ref>)>& call);
  // The only alternative that `x` can still be, or else `x`.
  Ref narrowed(Ref x) const;
  // Tells the state that `test` has that value, or is NA.
  void narrow(Expr test, bool value);
  // Notes that `test` is computed in another way from `meaning`.
  void equate(Expr test, Expr meaning);

 private:
  // The alternatives in which a logical may be true, and those in which it may be false.
  struct Fact {
    Expr selector;
    unsigned if_true = 0;
    unsigned if_false = 0;
  };

  unsigned possible(Expr selector) const;

  std::map<Expr, Fact> facts_;
  std::map<Expr, Expr> meanings_;
};

}  // namespace clmonte::compiler
