// Why a task can't be compiled.
#pragma once

#include "base/error.h"
#include "compiler/host.h"

namespace clmonte::compiler {

struct Obstacle {
  std::string code;  // the user's call
  std::string place;
  std::string reason;
  bool is_fixed = false;                  // its arguments are the same in every task
  std::vector<const Syntax*> calls = {};  // those that R might make instead, the smallest first
};

class Refusal : public Error {
 public:
  explicit Refusal(std::vector<Obstacle> found);

  std::vector<Obstacle> obstacles;
};

}  // namespace clmonte::compiler
