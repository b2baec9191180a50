#include "compiler/evaluator.h"

#include <cstdlib>

namespace clmonte::compiler {
namespace {

// These keep the compiler within its stack, and the driver within its patience.
constexpr size_t kMaxDepth = 600;
constexpr size_t kMaxNodes = 2000000;

std::string defined_flag(const std::string& name) { return name + "\n"; }
std::string pending_argument(const std::string& name) { return name + "\r"; }

// 2 for `..2`, and 0 for other names.
size_t dot_number(const std::string& name) {
  const bool numbered =
      name.rfind("..", 0) == 0 && name.find_first_not_of("0123456789", 2) == std::string::npos;
  return numbered ? std::strtoul(name.c_str() + 2, nullptr, 10) : 0;
}

// Names the assumption that a variable is assigned before it is read.
Site assigned_first(const Frame& frame, const std::string& name) {
  return within(std::hash<std::string>()(name), frame.definition->body);
}

}  // namespace

Evaluator::Evaluator(Builder& builder, Decisions& decisions, double max_steps, Sharing sharing)
    : b(builder),
      decisions_(decisions),
      max_steps_(builder.program.parameter(ir::Type::Index, max_steps)),
      sharing_(sharing) {}

Ref Evaluator::eval(const Syntax* syntax, Frame& frame, bool wanted) {
  if (syntax->kind == Syntax::Empty) return b.marker(Value::Missing);
  if (syntax->kind == Syntax::Constant) return b.from_host(syntax->object, true);
  if (syntax->kind == Syntax::Symbol && syntax->name == "...")
    b.refuse("`...` can only be passed on to a function.");
  if (syntax->kind == Syntax::Symbol) return read(syntax->name, frame);
  const Temporarily<size_t> deeper(depth_, depth_ + 1);
  std::optional<Pushed<std::pair<const Syntax*, Frame*>>> on_trail;
  if (!frame.in_library) on_trail.emplace(b.trail, std::make_pair(syntax, &frame));
  if (depth_ > kMaxDepth) {
    b.refuse("Calls are nested more than " + std::to_string(kMaxDepth) +
             " deep. A function can call itself only where that ends the same way in every task.");
  }
  if (b.program.node_count() > kMaxNodes || frames_.size() > kMaxNodes / 4) {
    b.refuse("The task is too large once its calls are inlined.");
  }
  const Mark start = mark();
  Ref value = eval_call(syntax, frame, wanted);
  if (value->newest_frame <= start.frames) forget_since(start);
  if (wanted && value->kind == Value::Clash) {
    b.refuse("Its value is of a different kind on different paths, such as a list and a number.");
  }
  return value;
}

Ref Evaluator::local(const Frame& frame, const std::string& name) const {
  const auto found = b.state.variables.find({frame.id, name});
  return found == b.state.variables.end() ? nullptr : found->second;
}

Ref Evaluator::read(const std::string& name, Frame& frame) {
  if (const size_t number = dot_number(name)) {
    const Named<Ref> passed = dots(frame);
    if (number > passed.size()) b.fail({"the ... list contains too few elements"});
    return force(passed[number - 1].second);
  }
  Ref value = local(frame, name) != nullptr ? read_local(name, frame) : read_outer(name, frame);
  if (value == nullptr) b.fail({"object '" + name + "' not found"});
  return value;
}

Ref Evaluator::read_outer(const std::string& name, Frame& frame) {
  for (Frame* outer = frame.parent; outer != nullptr; outer = outer->parent) {
    if (local(*outer, name) != nullptr) return read_local(name, *outer);
  }
  if (frame.in_library && b.host.builtin(name) != nullptr) return builtin(name);
  Object object = b.host.lookup(frame.environment, name, false);
  return object == nullptr ? nullptr : b.from_host(object, frame.in_library);
}

Ref Evaluator::read_local(const std::string& name, Frame& frame) {
  Ref value = local(frame, name);
  note_read(frame, name, value);
  if (value->kind == Value::Unset) {
    if (decisions_.maybe_unset[frame.definition->body].insert(name).second) throw Restart{};
    b.refuse("`" + name + "` is assigned on only some paths.");
  }
  if (value->kind == Value::Clash) {
    if (last_growth_ && !in_short_loop) {
      decisions_.refuted.insert(*last_growth_);
      throw Restart{};
    }
    b.refuse("`" + name +
             "` is of a different kind on different paths. A list must keep its fields.");
  }
  Ref flag = local(frame, defined_flag(name));
  if (flag == nullptr) return force(value);
  if (Ref argument = local(frame, pending_argument(name))) {
    return assign_once(frame, name, [&] { return force(argument); });
  }
  // R looks further out for a variable that the function has not assigned yet. That is rarely
  // meant, so the outer variable is brought in only once a task is seen to need it.
  Expr defined = b.lower(flag)->scalar;
  if (defined->range.lo >= 1) return value;
  const Frame* outer = frame.parent;
  while (outer != nullptr && local(*outer, name) == nullptr) outer = outer->parent;
  if (outer == nullptr && b.host.lookup(frame.environment, name, false) == nullptr) {
    b.check(defined, {"object '" + name + "' not found"});
  } else if (!assume(defined, assigned_first(frame, name))) {
    decisions_.refuted.insert(assigned_first(frame, name));
    throw Restart{};
  }
  return value;
}

void Evaluator::declare_maybe_unset(Frame& frame) {
  const auto found = decisions_.maybe_unset.find(frame.definition->body);
  if (found == decisions_.maybe_unset.end()) return;
  for (const std::string& name : found->second) {
    Ref argument = local(frame, name);
    if (argument != nullptr && argument->kind == Value::Deferred) {
      b.state.variables[{frame.id, pending_argument(name)}] = argument;
      declare_unset(frame, name);
    }
    if (argument != nullptr && argument->kind != Value::Missing) continue;
    const bool inherits = decisions_.refuted.count(assigned_first(frame, name)) != 0;
    Ref outer = inherits ? read_outer(name, frame) : nullptr;
    outer != nullptr ? bind(frame, name, outer) : declare_unset(frame, name);
  }
}

void Evaluator::declare_unset(const Frame& frame, const std::string& name) {
  b.state.variables[{frame.id, name}] = b.marker(Value::Bottom);
  b.state.variables[{frame.id, defined_flag(name)}] = b.logical(false);
}

Ref Evaluator::assign_once(const Frame& frame, const std::string& name, const Thunk& value) {
  Expr defined = b.lower(local(frame, defined_flag(name)))->scalar;
  if (defined->range.lo < 1) {
    const auto assign = [&] {
      bind(frame, name, value());
      return b.null();
    };
    branch(
        defined, [this] { return b.null(); }, assign);
    b.state.variables[{frame.id, defined_flag(name)}] = b.logical(true);
  }
  Ref result = local(frame, name);
  if (result->kind == Value::Clash)
    b.refuse("An argument is of a different kind on different paths.");
  return result;
}

void Evaluator::bind(const Frame& frame, const std::string& name, Ref value) {
  note_effect(frame);
  if (value->newest_frame > frame.id) lasting_ = mark();
  if (value->scalar != nullptr && !value->scalar->args.empty()) {
    b.emit(ir::Statement::Pin, {value->scalar});
  }
  b.state.variables[{frame.id, name}] = value;
  const auto flag = b.state.variables.find({frame.id, defined_flag(name)});
  if (flag != b.state.variables.end()) flag->second = b.logical(true);
}

void Evaluator::assign(const Syntax* target, Ref value, Frame& frame, bool outer) {
  if (target->kind != Syntax::Call) {
    const std::string name =
        target->kind == Syntax::Symbol ? target->name : b.known_string(eval(target, frame));
    Frame* owner = outer ? frame.parent : &frame;
    while (outer && owner != nullptr && local(*owner, name) == nullptr) owner = owner->parent;
    if (owner == nullptr)
      b.refuse("A task can't change a variable outside itself. Return the value.");
    if (!owner->in_library) owner->assigned.insert(name);
    return bind(*owner, name, value);
  }
  // f(x, ...) <- value is x <- `f<-`(x, ..., value = value).
  if (target->callee->kind != Syntax::Symbol || target->args.empty()) b.refuse("");
  const std::string& getter = target->callee->name;
  Named<Ref> args = arguments(target, frame);
  const Syntax* last = target->args.back().second;
  if (getter == "$" && last->kind == Syntax::Symbol) args.back().second = b.strings({last->name});
  const Syntax* object = target->args[0].second;
  if (outer && object->kind == Syntax::Symbol) {
    args[0].second = read_outer(object->name, frame);
    if (args[0].second == nullptr) b.fail({"object '" + object->name + "' not found"});
  }
  args.emplace_back("value", value);
  Ref updated = apply(find_function(getter + "<-", frame), args, within(frame.site, target));
  assign(object, updated, frame, outer);
}

Ref Evaluator::find_function(const std::string& name, Frame& frame) {
  for (Frame* scope = &frame; scope != nullptr; scope = scope->parent) {
    Ref value = local(*scope, name);
    if (value == nullptr) continue;
    if (local(*scope, pending_argument(name)) != nullptr) value = read_local(name, *scope);
    const bool unknown = value->kind == Value::Unset || value->kind == Value::Clash;
    if (unknown || b.mode(force(value)) == Mode::Function) {
      return as_function(read_local(name, *scope), name);
    }
  }
  if (frame.in_library) return builtin(name);
  Object function = b.host.lookup(frame.environment, name, true);
  if (function == nullptr) b.refuse("There is no function `" + name + "`.");
  return as_function(b.from_host(function, false), name);
}

bool Evaluator::keeps_fields(Site site) {
  if (decisions_.refuted.count(site) != 0) return false;
  last_growth_ = site;
  return true;
}

bool Evaluator::assume(Expr holds, Site site) {
  if (holds->range.is_point()) return holds->range.lo != 0;
  if (decisions_.refuted.count(site) != 0) return false;
  Failure failure;
  failure.assumption = site;
  b.check(holds, failure);
  return true;
}

}  // namespace clmonte::compiler
