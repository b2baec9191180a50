// A formula laid out flat, with a key that is equal where the same kernel serves.
#pragma once

#include "lazy/formula.h"

namespace clmonte::lazy {

// How an operand's elements line up with those of the step that uses it.
enum class Access : uint8_t { kSame, kFirst, kRecycled };

// Valid while the root is, and nothing in it gets stored.
class Graph {
 public:
  struct Edge {
    size_t step;
    Access access;
  };
  struct Step {
    const Array* array;
    Formula* formula;  // null for a stored array
    std::vector<Edge> operands;
  };

  explicit Graph(const Array& root) { add(root); }

  // Each once, operands first, so that the root is last.
  const std::vector<Step>& steps() const { return steps_; }
  // Holds types and operations, but no value and no length.
  const std::string& key() const { return key_; }
  double stored_bytes() const;

 private:
  size_t add(const Array& array);

  std::vector<Step> steps_;
  std::string key_;
};

}  // namespace clmonte::lazy
