#include <algorithm>

#include "codegen/passes.h"

namespace clmonte::codegen {

using ir::Expr;
using ir::Statement;
using ir::Vector;

Expr Fuser::fuse(Expr x) {
  return program_.rewrite(x, [this](Expr node) -> Expr {
    if (!node->reads) return node;
    if (node->kind != ir::Node::At) return nullptr;
    Expr element = program_.substitute(fuse(node->vector)->element, fuse(node->args[0]));
    return program_.narrow(element, node->range);
  });
}

const Vector* Fuser::fuse(const Vector* vector) {
  const auto found = fused_.find(vector);
  if (found != fused_.end()) return found->second;
  const Vector* result = nullptr;
  if (vector->kind == Vector::Filter) {
    result =
        program_.filter(vector->length, vector->span, fuse(vector->element), fuse(vector->keep));
  } else {
    Expr element = vector->kind == Vector::Map ? fuse(vector->element)
                                               : program_.at(vector, program_.position());
    result = program_.map(vector->length, element);
  }
  return fused_[vector] = result;
}

void Fuser::store(Statement& definition) {
  const Vector* vector = definition.vector;
  definition.kind = Statement::Fill;
  definition.vector = fuse(vector);
  definition.array = program_.array(vector->type, vector->span);
  Expr length = vector->length;
  if (vector->kind == Vector::Filter) {
    length = program_.variable(ir::Type::Index, length->range);
    definition.targets = {length};
  }
  fused_[vector] = fuse(program_.view(definition.array, length, vector->range));
}

void Fuser::fuse(ir::Block& block, const VectorSet& stored) {
  for (Statement* statement : block) {
    for (Expr& value : statement->values) value = fuse(value);
    if (statement->kind == Statement::Define && stored.count(statement->vector) != 0) {
      store(*statement);
    } else if (statement->vector != nullptr) {
      statement->vector = fuse(statement->vector);
    }
    fuse(statement->body, stored);
    fuse(statement->otherwise, stored);
  }
  const auto is_definition = [](const Statement* s) { return s->kind == Statement::Define; };
  block.erase(std::remove_if(block.begin(), block.end(), is_definition), block.end());
}

}  // namespace clmonte::codegen
