// Where in a program each variable and array is used, to tell which are private to a part of it.
#pragma once

#include <unordered_map>

#include "ir/nodes.h"

namespace clmonte::codegen {

class Mentions {
 public:
  explicit Mentions(const ir::Block& body);

  // False for a statement that was dropped as dead.
  bool has(const ir::Statement* statement) const { return stretches_.count(statement) != 0; }
  // Whether a statement lies within `region`, or a variable or array is used only there.
  bool is_within(const void* thing, const ir::Statement& region) const;

 private:
  // Of statements, numbered in the order of the source.
  struct Stretch {
    size_t first, last;
  };

  void scan(const ir::Block& block);

  std::unordered_map<const void*, Stretch> stretches_;
  size_t statements_ = 0;
};

}  // namespace clmonte::codegen
