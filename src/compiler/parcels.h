// Values on their way to R through the journal. The task writes what only it knows, and a Parcel
// tells src/glue/tasks/journal.cpp how to make the value from that.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

struct Parcel {
  // What each takes from the log of integers. Then come its `parts` and `attributes`.
  enum Kind : uint8_t {
    Constant,  // nothing
    Data,      // its Mode and length. The elements follow in the log of their `type`
    List,      // its Mode, which may be Null
    Either,    // which of the `parts` it is. Only that one follows
    Remote,    // the number of the call that R made
    Code,      // nothing. The `parts` are the variables that it uses
    Missing    // nothing
  };

  Kind kind = Constant;
  Object object = nullptr;  // of Code: the environment
  ir::Type type = ir::Type::Real;
  Text text = Text::None;
  const Definition* code = nullptr;
  std::vector<std::string> hidden = {};  // of Code: the other variables that it can see
  Named<Parcel> parts = {};
  Named<Parcel> attributes = {};
};

// The list that R would have, if `x` is a fit, a test or an open list.
Ref as_r_has_it(Evaluator& e, Ref x, Site site);
// Whether `x` has one layout, and no part that only R has.
bool fits_outputs(Builder& b, Ref x);

class Packer {
 public:
  // `logs` holds the variables "integers" and "reals".
  Packer(Evaluator& e, const Frame& logs, Site site);

  void add_number(Expr x);
  Parcel pack(Ref x);
  void flush();

 private:
  Parcel pack_data(Ref x);
  Parcel pack_either(Ref x);
  Parcel pack_code(Ref x);

  Evaluator& e_;
  Builder& b_;
  const Frame& logs_;
  Site site_;
  std::map<std::string, Named<Ref>> pending_;  // by log
  std::vector<const Syntax*> open_;            // the bodies being packed
};

}  // namespace clmonte::compiler
