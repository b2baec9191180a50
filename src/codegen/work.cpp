#include "codegen/work.h"

#include <algorithm>

#include "codegen/loops.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Statement;

class Metering {
 public:
  Metering(const ir::Block& body, double lump) : lump_(lump) {
    for_each_statement(body, [this](const Statement& statement) {
      if (ir::Expr length = length_of(statement)) longest_ = std::max(longest_, length->range.hi);
    });
    unmetered_work(body);
  }

  Meters meters;

 private:
  // The library's `while` loops search and sort vectors, so they end soon if those are short. A
  // meter would cost a GPU dearly there: after a loop with a second exit, its lanes stay apart.
  bool ends_soon(const Statement& loop) const {
    return loop.values.empty() && loop.step_limit == nullptr && 64 * longest_ < lump_;
  }

  // The most that the block takes, apart from the meters that this adds for it.
  double unmetered_work(const ir::Block& block) {
    double work = 0;
    for (const Statement* statement : block) {
      double each = std::max(unmetered_work(statement->body), unmetered_work(statement->otherwise));
      double count = 1;
      if (statement->vector != nullptr) {
        work += each;  // of the reductions that share its loop
        each = element_cost(*statement->vector);
        count = statement->vector->span->range.hi;
      } else if (statement->kind == Statement::Call) {
        count = statement->values[0]->range.hi;
      } else if (statement->kind == Statement::Loop && !ends_soon(*statement)) {
        count = statement->targets[0]->range.hi;
      }
      const bool metered = count > 1 && count * (each + 1) > lump_;
      if (metered) meters[statement] = each + 1;
      work += own_work(*statement) + (metered ? 0 : std::max(count, 0.0) * each);
    }
    return work;
  }

  double lump_;
  double longest_ = 0;
};

}  // namespace

double own_work(const Statement& statement) {
  double work = statement.sampler != nullptr ? statement.sampler->cost : 5;
  // Most other values were pinned before.
  if (statement.kind == Statement::Pin) work += own_cost(statement.values[0]);
  return work;
}

ir::Expr length_of(const Statement& statement) {
  if (statement.vector != nullptr) return statement.vector->span;
  return statement.kind == Statement::Grow ? statement.values[0] : nullptr;
}

double accesses_of(const Statement& statement) {
  const auto in_memory = [](const ir::TaskArray* array) {
    return array != nullptr && array->place == ir::TaskArray::Scratch;
  };
  double count = in_memory(statement.array) ? 1 : 0;
  for (ir::Expr node : nodes_in(statement)) {
    count += in_memory(array_read_by(node)) ? 1 : 0;
  }
  return count;
}

double likely_accesses(const ir::Block& block) {
  double count = 0;
  for (const Statement* statement : block) {
    const double rounds = statement->kind == Statement::Loop ? likely_rounds(*statement) : 1;
    count += rounds * (likely_accesses(statement->body) + likely_accesses(statement->otherwise));
    if (statement->kind == Statement::Call) {
      count += likely(statement->values[0], kUnknownWork) / 6;
    } else {
      const double elements = statement->vector != nullptr ? likely(statement->vector->span) : 1;
      count += elements * accesses_of(*statement);
    }
  }
  return count;
}

// A loose bound would waste memory on every work item, and a guess that is short only reruns.
double likely_room(ir::Expr length) {
  return std::min(likely(length), std::max(length->range.lo, 4096.0));
}

double likely(ir::Expr length, double otherwise) {
  return has_bound(length) ? std::max(length->range.hi, 0.0) : otherwise;
}

double likely_rounds(const Statement& loop) {
  if (!loop.values.empty()) return likely(loop.values[0]);
  // The library's own loops search or converge.
  return loop.step_limit != nullptr ? kUnknownLength : 12;
}

double likely_work(const ir::Block& block, const Discount& discount) {
  double work = 0;
  for (const Statement* statement : block) {
    double inner =
        likely_work(statement->body, discount) + likely_work(statement->otherwise, discount);
    if (statement->kind == Statement::Loop) inner *= likely_rounds(*statement);
    if (statement->kind == Statement::Call) inner += likely(statement->values[0], kUnknownWork);
    if (const ir::Vector* vector = statement->vector) {
      inner += likely(vector->span) * element_cost(*vector);
    }
    work += own_work(*statement) + (discount ? discount(*statement, inner) : inner);
  }
  return work;
}

double likely_cells(const ir::Block& block, ir::Serial since) {
  std::unordered_map<const ir::TaskArray*, double> sizes;
  for_each_statement(block, [&](const Statement& statement) {
    const ir::TaskArray* array = statement.array;
    if (array == nullptr || array->place != ir::TaskArray::Scratch || array->serial < since) return;
    double& size = sizes.emplace(array, 1).first->second;
    ir::Expr length = length_of(statement);
    if (length == nullptr) return;
    size = std::max(size, likely_room(length));
  });
  double total = 0;
  for (const auto& entry : sizes) total += entry.second;
  return total;
}

Meters choose_meters(const ir::Block& body, double lump) { return Metering(body, lump).meters; }

}  // namespace clmonte::codegen
