// Tells where the work items of a task's group must wait for each other: before they read an array
// that some may still be writing, or write one that some may still be using.
#pragma once

#include <unordered_set>

#include "ir/nodes.h"

namespace clmonte::codegen {

// What a group does to arrays in memory between two barriers.
class Accesses {
 public:
  // What a statement does before any barrier of its own. A Store's write comes later.
  static Accesses first_of(const ir::Statement& statement);
  // Of the statement and all within it.
  static Accesses all_of(const ir::Statement& statement);
  // `alone` is for a write by the first work item only.
  static Accesses write_to(const ir::TaskArray* array, bool alone);

  void add(const Accesses& other);
  bool clashes_with(const Accesses& later) const;

 private:
  using Arrays = std::unordered_set<const ir::TaskArray*>;

  Arrays read_;
  Arrays written_;
  Arrays written_by_all_;
};

}  // namespace clmonte::codegen
