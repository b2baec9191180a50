// What the parts of the Evaluator have in common.
#pragma once

#include <functional>

#include "compiler/builder.h"

namespace clmonte::compiler {

class Evaluator;

// Compiles something when it is called, and gives its value.
using Thunk = std::function<Ref()>;

// R's constructs nest in every way, so each part can reach the others through `e`.
class Part {
 public:
  Part(Evaluator& evaluator, Builder& builder) : e(evaluator), b(builder) {}
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;

 protected:
  Evaluator& e;
  Builder& b;
};

// Sets a variable for as long as it lives, however that ends.
template <typename T>
class Temporarily {
 public:
  Temporarily(T& variable, T value) : variable_(variable), old_(variable) { variable = value; }
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;
  ~Temporarily() { variable_ = old_; }

 private:
  T& variable_;
  T old_;
};

// Keeps an item on a stack for as long as it lives.
template <typename T>
class Pushed {
 public:
  Pushed(std::vector<T>& stack, T item) : stack_(stack) { stack.push_back(std::move(item)); }
  Pushed(const Pushed&) = delete;
  Pushed& operator=(const Pushed&) = delete;
  ~Pushed() { stack_.pop_back(); }

 private:
  std::vector<T>& stack_;
};

}  // namespace clmonte::compiler
