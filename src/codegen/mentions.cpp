#include "codegen/mentions.h"

#include "ir/walk.h"

namespace clmonte::codegen {

Mentions::Mentions(const ir::Block& body) { scan(body); }

void Mentions::scan(const ir::Block& block) {
  for (const ir::Statement* statement : block) {
    const size_t place = ++statements_;
    const auto mention = [&](const void* thing) {
      stretches_.emplace(thing, Stretch{place, place}).first->second.last = place;
    };
    mention(statement->array);
    for (ir::Expr target : statement->targets) mention(target);
    for (ir::Expr node : nodes_in(*statement)) {
      if (node->kind == ir::Node::Variable) mention(node);
      if (node->kind == ir::Node::At) mention(node->vector->array);
    }
    scan(statement->body);
    scan(statement->otherwise);
    stretches_[statement] = {place, statements_};
  }
}

bool Mentions::is_within(const void* thing, const ir::Statement& region) const {
  const Stretch& used = stretches_.at(thing);
  const Stretch& bounds = stretches_.at(&region);
  return used.first >= bounds.first && used.last <= bounds.last;
}

}  // namespace clmonte::codegen
