#include "compiler/choices.h"

#include <algorithm>
#include <cmath>

#include "compiler/evaluator.h"

namespace clmonte::compiler {
namespace {

// Of both arms together: enough for a few summaries such as median(), and too few for a fit.
constexpr size_t kMaxStatements = 250;

using Names = std::set<std::string>;

// R would never look at the arm that is not taken, so compiling it must go unnoticed. It may call
// only R's own functions. Nor may it be the one to compute an argument, which might be missing.
class Screen {
 public:
  Screen(Evaluator& e, Frame& frame) : e_(e), frame_(frame) {}

  bool passes(const std::vector<const Syntax*>& arms) {
    std::set<Names> needs;
    for (const Syntax* arm : arms) {
      Names unread;
      if (arm != nullptr && !is_plain(arm, unread)) return false;
      const bool stops = arm != nullptr && arm->kind == Syntax::Call && arm->callee->name == "stop";
      if (!stops || !unread.empty()) needs.insert(unread);
    }
    return needs.size() <= 1;
  }

 private:
  // Adds the variables that the code may be the first to read.
  bool is_plain(const Syntax* code, Names& unread) {
    if (code->kind == Syntax::Symbol && !is_computed(code->name)) unread.insert(code->name);
    if (code->kind != Syntax::Call) return true;
    const std::string& callee = code->callee->name;
    if (code->callee->kind != Syntax::Symbol || !is_harmless(callee)) return false;
    if (callee == "$" && code->args.size() == 2) return is_plain(code->args[0].second, unread);
    if ((callee == "<-" || callee == "=") && code->args.size() == 2) {
      const Syntax* target = code->args[0].second;
      return target->kind == Syntax::Symbol && !frame_.definition->has_formal(target->name) &&
             is_plain(code->args[1].second, unread);
    }
    return std::all_of(code->args.begin(), code->args.end(),
                       [&](const auto& arg) { return is_plain(arg.second, unread); });
  }

  bool is_computed(const std::string& name) const {
    for (const Frame* scope = &frame_; scope != nullptr; scope = scope->parent) {
      if (Ref value = e_.variables.local(*scope, name)) {
        return Promises::settled(value, e_.b.state) != nullptr;
      }
    }
    return e_.variables.was_captured(frame_, name);
  }

  bool is_harmless(const std::string& name) const {
    static const Names forms = {"{", "(", "if", "switch", "&&", "||", "<-", "=", "$", "stop"};
    const Builtin* known = e_.b.host.builtin(name);
    if (known == nullptr || name[0] == '.') return false;
    const Declaration::Effects effects = known->declared.effects;
    if (effects != Declaration::None && effects != Declaration::Draws && forms.count(name) == 0) {
      return false;
    }
    Ref function = e_.variables.find_function(name, frame_);
    return function->kind == Value::Builtin && function->name == name;
  }

  Evaluator& e_;
  Frame& frame_;
};

// Joining them loses nothing if both are single numbers that only the run can tell.
bool joins_freely(Ref x, Ref y) {
  const auto is_absent = [](Ref v) { return v == nullptr || v->kind == Value::Bottom; };
  const auto is_number = [](Ref v) { return v->scalar != nullptr && v->attributes.empty(); };
  if (is_absent(x)) std::swap(x, y);
  if (x == y) return true;
  if (is_absent(y)) return is_absent(x) || is_number(x) || x->kind == Value::Unset;
  if (x->kind == Value::Unset || y->kind == Value::Unset) return true;
  return is_number(x) && is_number(y) && x->tag == y->tag && x->text == y->text;
}

// Null if the two arms in one kernel would be slower than one, or much longer to build.
Ref both_arms(Evaluator& e, Expr holds, const Arms& arms) {
  Builder& b = e.b;
  const int frames = e.variables.frame_count();
  std::vector<std::pair<Ref, std::map<Variable, Ref>>> ends;
  const auto noting = [&](const Thunk& arm) -> Thunk {
    return [&]() {
      Ref value = arm();
      return ends.emplace_back(value, b.state.variables).first;
    };
  };
  const auto start = static_cast<std::ptrdiff_t>(b.block->size());
  Ref value = e.paths.branch(b.program.parameter(ir::Type::Logical, holds->value), noting(arms.yes),
                             noting(arms.no));
  size_t statements = 0;
  for_each_statement(ir::Block(b.block->begin() + start, b.block->end()),
                     [&](const ir::Statement& /*statement*/) { ++statements; });
  if (statements > kMaxStatements) return nullptr;
  if (ends.size() == 1) return value;
  const bool has_value = !b.is_null(ends[0].first) || !b.is_null(ends[1].first);
  if (has_value && !joins_freely(ends[0].first, ends[1].first)) return nullptr;
  for (const auto& entry : b.state.variables) {
    const Variable& variable = entry.first;
    if (variable.first > frames || Variables::is_flag(variable)) continue;
    if (!joins_freely(ends[0].second[variable], ends[1].second[variable])) return nullptr;
  }
  return value;
}

// A number that the string chose is no literal, unless it may be a length or a power.
Ref as_chosen(Builder& b, Ref value, Ref test) {
  if (!value->literal || b.mode(value) != Mode::Real || b.host.length(value->object) != 1) {
    return value;
  }
  const double number = b.host.number(value->object, 0);
  if (number > 1 && number == std::trunc(number)) return value;
  return b.from_sources(value->object, false, true, test->sources);
}

}  // namespace

Ref branch_on_value(Evaluator& e, Ref test, const Arms& arms, Frame& frame, Site site) {
  Builder& b = e.b;
  Expr holds = e.paths.condition(test, frame);
  if (frame.in_library || holds->kind != ir::Node::Constant || !b.depends_on_string(test)) {
    return e.paths.branch(holds, arms.yes, arms.no);
  }
  if (e.decisions.refuted.count(site) != 0 || !Screen(e, frame).passes(arms.code)) {
    return as_chosen(b, e.paths.branch(holds, arms.yes, arms.no), test);
  }
  e.decisions.choices.insert(site);
  if (Ref value = both_arms(e, holds, arms)) return value;
  e.decisions.refuted.insert(site);
  throw Restart{};
}

}  // namespace clmonte::compiler
