#include "codegen/barriers.h"

#include <algorithm>

#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

// Each work item has its own registers.
bool is_shared(const ir::TaskArray* array) {
  return array != nullptr && array->place != ir::TaskArray::Registers;
}

}  // namespace

Accesses Accesses::first_of(const ir::Statement& statement) {
  const bool writes =
      statement.kind == ir::Statement::Fill || statement.kind == ir::Statement::Call;
  Accesses accesses = write_to(writes ? statement.array : nullptr, false);
  for (ir::Expr node : nodes_in(statement)) {
    if (is_shared(array_read_by(node))) accesses.read_.insert(array_read_by(node));
  }
  return accesses;
}

Accesses Accesses::all_of(const ir::Statement& statement) {
  Accesses accesses;
  const auto note = [&](const ir::Statement& part) {
    accesses.add(first_of(part));
    accesses.add(write_to(part.array, false));
  };
  note(statement);
  for_each_statement(statement.body, note);
  for_each_statement(statement.otherwise, note);
  return accesses;
}

Accesses Accesses::write_to(const ir::TaskArray* array, bool alone) {
  Accesses accesses;
  if (is_shared(array)) accesses.written_ = {array};
  if (!alone) accesses.written_by_all_ = accesses.written_;
  return accesses;
}

void Accesses::add(const Accesses& other) {
  read_.insert(other.read_.begin(), other.read_.end());
  written_.insert(other.written_.begin(), other.written_.end());
  written_by_all_.insert(other.written_by_all_.begin(), other.written_by_all_.end());
}

bool Accesses::clashes_with(const Accesses& later) const {
  const auto meet = [](const Arrays& a, const Arrays& b) {
    return std::any_of(b.begin(), b.end(), [&](auto* array) { return a.count(array) != 0; });
  };
  return meet(written_, later.read_) || meet(read_, later.written_) ||
         meet(written_by_all_, later.written_) || meet(written_, later.written_by_all_);
}

}  // namespace clmonte::codegen
