// Frames, and the variables in them: where a name is found, and what an assignment changes.
#pragma once

#include <deque>

#include "compiler/part.h"

namespace clmonte::compiler {

class Variables : public Part {
 public:
  using Part::Part;

  Frame& new_frame(Ref closure, Site site);
  // A frame that belongs to no call, to hold a variable of the compiler's own.
  Frame& hidden_frame(Site site);
  // Frames are numbered from 1, in the order in which they were made.
  int frame_count() const { return static_cast<int>(frames_.size()); }
  Frame& frame_at(int id) { return frames_[id - 1]; }

  // What the frame itself holds under that name, or null.
  Ref local(const Frame& frame, const std::string& name) const;
  Ref read(const std::string& name, Frame& frame);
  Expr is_assigned(const std::string& name, const Frame& frame);
  // Whether the task has read this variable from outside itself.
  bool was_captured(const Frame& frame, const std::string& name) const {
    return captured_.count({frame.environment, name}) != 0;
  }
  // The names of the task's variables that code in the frame can see.
  std::vector<std::string> names_seen_from(const Frame& frame) const;
  // One of those, or null if it may have no value yet, or computing it would have an effect.
  Ref read_quietly(const std::string& name, Frame& frame);
  Named<Ref> dots(Frame& frame);
  Ref find_function(const std::string& name, Frame& frame);
  // Looks only among the functions that the task itself has made. Null if there is none.
  Ref find_own_function(const std::string& name, Frame& frame);

  void bind(const Frame& frame, const std::string& name, Ref value);
  // `target <- value`, or with `outer` the same with `<<-`.
  void assign(const Syntax* target, Ref value, Frame& frame, bool outer);

  // A variable that may be read before it is assigned has a flag that tells at run time.
  static bool is_flag(const Variable& variable);
  void declare_maybe_unset(Frame& frame);
  void declare_unset(const Frame& frame, const std::string& name);
  // Such a variable, which gets the result of `value` on the paths that have not assigned it.
  Ref assign_once(const Frame& frame, const std::string& name, const Thunk& value);

 private:
  Ref read_local(const std::string& name, Frame& frame);
  Ref read_outer(const std::string& name, Frame& frame);

  std::deque<Frame> frames_;
  std::set<std::pair<Object, std::string>> captured_;
};

}  // namespace clmonte::compiler
