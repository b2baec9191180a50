// R computes an argument once, when it is first used. The code for it goes where the compiler first
// meets a use, which is right unless that use is in a loop, or is reached on only some paths. Then
// the argument is, from the cheapest to the most general,
// - computed at each such use, if that draws nothing, assigns nothing and reads the same values;
// - computed ahead of the loop, if besides it can't fail; or
// - tracked: kept in a variable, with a flag that tells at run time whether it has been computed.
#pragma once

#include <deque>

#include "compiler/part.h"

namespace clmonte::compiler {

class Promises : public Part {
 public:
  using Part::Part;

  // An argument that is not computed yet.
  Ref defer(const Syntax* syntax, Frame& frame);
  // Its value. Any other value stays as it is.
  Ref force(Ref x);
  // Before a loop: computes the arguments that were found to belong ahead of it.
  void force_early();
  // What a variable that holds `x` is worth in `state`. Null if it has no value yet.
  static Ref settled(Ref x, const State& state);
  // The same on entering the loop whose round has just been compiled.
  Ref settled_for_loop(Ref x, const State& entry);

  // Tell the arguments that are being computed what they read and change.
  void note_read(const Frame& frame, const std::string& name, Ref value);
  void note_effect(const Frame& frame);

  // How many frames and promises there were at some time.
  struct Mark {
    int frames = 0;
    int promises = 0;
  };
  Mark mark() const;
  // Drops from the state what a finished call made, unless a closure may still need it.
  void forget_since(Mark start);
  void keep_all_so_far() { lasting_ = mark(); }
  int lasting_frames() const { return lasting_.frames; }

 private:
  Ref compute(Promise& promise);
  [[noreturn]] void track(const Promise& promise);
  [[noreturn]] void hoist(const Promise& promise);

  std::deque<Promise> promises_;
  std::vector<Promise*> early_;
  // The promises being computed, each with the number of frames that are older than that work.
  std::vector<std::pair<Promise*, int>> watched_;
  Mark lasting_;
};

}  // namespace clmonte::compiler
