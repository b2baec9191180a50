// Owns the nodes of one program, and builds them with R's promotion rules.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "ir/nodes.h"

namespace clmonte::ir {

class Program {
 public:
  explicit Program(bool uses_double) : uses_double_(uses_double) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  bool uses_double() const { return uses_double_; }
  size_t node_count() const { return nodes_.size() + statements_.size(); }

  // NA is NaN here for every type.
  Expr constant(Type type, double value);
  Expr parameter(Type type, double value, Sources sources = 0);
  Expr missing(Type type);
  // A length known on the host. Equal lengths from the same sources are one node.
  Expr size(double length, bool literal, Sources sources);
  // One that stands in for an older variable or array takes its `serial`.
  Expr variable(Type type, Range range, Serial serial = 0);
  Expr position();

  // The row of the operation table that fits the operands, which are converted as it asks.
  Expr call(const std::string& name, std::vector<Expr> operands);
  Expr convert(Expr x, Type type);
  // `condition` is never NA.
  Expr select(Expr condition, Expr yes, Expr no);
  Expr guard(Expr condition, Expr yes, Expr no);
  Expr at(const Vector* vector, Expr position);
  Expr variate(const Sampler& sampler, Expr stream, const std::vector<Expr>& parameters);
  // `x`, which the caller knows to lie in `range`.
  Expr narrow(Expr x, Range range);

  // `x` with each node for which `replace` gives something replaced by that.
  Expr rewrite(Expr x, const std::function<Expr(Expr)>& replace);
  // `x` at another position.
  Expr substitute(Expr x, Expr position);

  const Vector* map(Expr length, Expr element);
  const Vector* filter(Expr length, Expr span, Expr element, Expr keep);
  const Vector* read(Type type, Input input, Expr length, Range range = {});
  const Vector* view(const TaskArray* array, Expr length, Range range);
  // For vectors of that length; null if it varies.
  const TaskArray* array(Type type, Expr length);
  const TaskArray* output(Type type, int number);
  Statement* statement(Statement::Kind kind);

  Block body;

 private:
  struct NodeHash {
    size_t operator()(Expr node) const;
  };
  struct NodeEqual {
    bool operator()(Expr a, Expr b) const;
  };

  Expr intern(Node node);
  Expr leaf(Node::Kind kind, Type type, Range range, double value);
  Expr apply(const Operation& operation, std::vector<Expr> operands);
  Expr choose(Node::Kind kind, Expr condition, Expr yes, Expr no);
  Expr rebuild(Expr original, std::vector<Expr> args);
  Range fit(Type type, Range range) const;
  Vector& new_vector(Vector::Kind kind, Type type, Expr length, Range range);

  bool uses_double_;
  Serial serial_ = 0;
  std::deque<Node> nodes_;
  std::deque<Vector> vectors_;
  std::deque<TaskArray> arrays_;
  std::deque<Statement> statements_;
  std::unordered_set<Expr, NodeHash, NodeEqual> interned_;
  std::map<std::pair<double, Sources>, Expr> sizes_;
};

}  // namespace clmonte::ir
