#include <cstdlib>

#include "compiler/evaluator.h"
#include "compiler/primitives.h"

namespace clmonte::compiler {
namespace {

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

Frame& Variables::new_frame(Ref closure, Site site) {
  Frame& frame = hidden_frame(site);
  frame.definition = closure->definition;
  frame.name = closure->name;
  frame.parent = closure->frame;
  const bool nested = frame.parent != nullptr;
  frame.environment = nested ? frame.parent->environment : frame.definition->environment;
  frame.in_library = nested ? frame.parent->in_library : frame.definition->in_library;
  frame.by_user = nested ? frame.parent->by_user : closure->public_use;
  if (nested && frame.name.empty()) frame.name = frame.parent->name;
  return frame;
}

Frame& Variables::hidden_frame(Site site) {
  Frame& frame = frames_.emplace_back();
  frame.id = frame_count();
  frame.site = site;
  return frame;
}

Named<Ref> Variables::dots(Frame& frame) {
  for (const Frame* owner = &frame; owner != nullptr; owner = owner->parent) {
    if (owner->definition->has_formal("...")) return owner->dots;
  }
  return named_fields(b, read("...", frame));
}

Ref Variables::local(const Frame& frame, const std::string& name) const {
  const auto found = b.state.variables.find({frame.id, name});
  return found == b.state.variables.end() ? nullptr : found->second;
}

Ref Variables::read(const std::string& name, Frame& frame) {
  if (const size_t number = dot_number(name)) {
    const Named<Ref> passed = dots(frame);
    if (number > passed.size()) b.fail({"the ... list contains too few elements"});
    return e.promises.force(passed[number - 1].second);
  }
  Ref value = local(frame, name) != nullptr ? read_local(name, frame) : read_outer(name, frame);
  for (const Frame* scope = &frame; value == nullptr && scope != nullptr; scope = scope->parent) {
    if (name == ".Generic" && scope->dispatch) value = b.strings({scope->dispatch->generic});
  }
  if (value == nullptr && (name == ".Method" || name == ".Class"))
    b.refuse("Only R has `" + name + "`.");
  if (value == nullptr) b.fail({"object '" + name + "' not found"});
  value = e.variants.narrowed(value);
  b.refuse_if_withheld(value);
  return value;
}

Expr Variables::is_assigned(const std::string& name, const Frame& frame) {
  Ref value = local(frame, name);
  e.promises.note_read(frame, name, value);
  if (value != nullptr && value->kind == Value::Unset) {
    if (e.decisions.maybe_unset[frame.definition->body].insert(name).second) throw Restart{};
    b.refuse("`" + name + "` is assigned on only some paths.");
  }
  Ref flag = local(frame, defined_flag(name));
  const bool varies = flag != nullptr && local(frame, pending_argument(name)) == nullptr;
  return b.lower(varies ? flag : b.logical(value != nullptr))->scalar;
}

std::vector<std::string> Variables::names_seen_from(const Frame& frame) const {
  std::set<std::string> names;
  const auto& all = b.state.variables;
  for (const Frame* scope = &frame; scope != nullptr; scope = scope->parent) {
    for (auto at = all.lower_bound({scope->id, ""}); at != all.lower_bound({scope->id + 1, ""});
         ++at) {
      const std::string& name = at->first.second;
      if (name.find_first_of("\n\r") == std::string::npos) names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

Ref Variables::read_quietly(const std::string& name, Frame& frame) {
  const Frame* owner = &frame;
  while (local(*owner, name) == nullptr) owner = owner->parent;
  const Value::Kind kind = local(*owner, name)->kind;
  if (kind == Value::Unset || kind == Value::Missing || kind == Value::Bottom) return nullptr;
  const Checkpoint start(b, e.paths);
  const int draws = b.draws;
  Ref value = read(name, frame);
  if (b.draws == draws) return value;
  start.restore();
  return nullptr;
}

Ref Variables::read_outer(const std::string& name, Frame& frame) {
  for (Frame* outer = frame.parent; outer != nullptr; outer = outer->parent) {
    if (local(*outer, name) != nullptr) return read_local(name, *outer);
  }
  if (frame.in_library && b.host.builtin(name) != nullptr) return b.builtin(name);
  Object object = b.host.lookup(frame.environment, name, false);
  captured_.emplace(frame.environment, name);
  return object == nullptr ? nullptr : b.from_host(object, frame.in_library);
}

Ref Variables::read_local(const std::string& name, Frame& frame) {
  Ref value = local(frame, name);
  e.promises.note_read(frame, name, value);
  if (value->kind == Value::Unset) {
    if (e.decisions.maybe_unset[frame.definition->body].insert(name).second) throw Restart{};
    b.refuse("`" + name + "` is assigned on only some paths.");
  }
  if (value->kind == Value::Clash) {
    e.assumptions.blame_growing_list();
    b.refuse("`" + name +
             "` is of a different kind on different paths. A list must keep its fields.");
  }
  Ref flag = local(frame, defined_flag(name));
  if (flag == nullptr) return e.promises.force(value);
  if (Ref argument = local(frame, pending_argument(name))) {
    return assign_once(frame, name, [&] { return e.promises.force(argument); });
  }
  // R looks further out for a variable that the function has not assigned yet. That is rarely
  // meant, so the outer variable is brought in only once a task is seen to need it.
  Expr defined = b.lower(flag)->scalar;
  if (defined->range.lo >= 1) return value;
  const Frame* outer = frame.parent;
  while (outer != nullptr && local(*outer, name) == nullptr) outer = outer->parent;
  if (outer == nullptr && b.host.lookup(frame.environment, name, false) == nullptr) {
    b.check(defined, {"object '" + name + "' not found"});
  } else if (!e.assumptions.assume(defined, assigned_first(frame, name))) {
    e.decisions.refuted.insert(assigned_first(frame, name));
    throw Restart{};
  }
  return value;
}

bool Variables::is_flag(const Variable& variable) {
  return variable.second == defined_flag(variable.second.substr(0, variable.second.size() - 1));
}

void Variables::declare_maybe_unset(Frame& frame) {
  const auto found = e.decisions.maybe_unset.find(frame.definition->body);
  if (found == e.decisions.maybe_unset.end()) return;
  for (const std::string& name : found->second) {
    Ref argument = local(frame, name);
    if (argument != nullptr && argument->kind == Value::Deferred) {
      b.state.variables[{frame.id, pending_argument(name)}] = argument;
      declare_unset(frame, name);
    }
    if (argument != nullptr && argument->kind != Value::Missing) continue;
    const bool inherits = e.decisions.refuted.count(assigned_first(frame, name)) != 0;
    Ref outer = inherits ? read_outer(name, frame) : nullptr;
    outer != nullptr ? bind(frame, name, outer) : declare_unset(frame, name);
  }
}

void Variables::declare_unset(const Frame& frame, const std::string& name) {
  b.state.variables[{frame.id, name}] = b.marker(Value::Bottom);
  b.state.variables[{frame.id, defined_flag(name)}] = b.logical(false);
}

Ref Variables::assign_once(const Frame& frame, const std::string& name, const Thunk& value) {
  Expr defined = b.lower(local(frame, defined_flag(name)))->scalar;
  if (defined->range.lo < 1) {
    const auto assign = [&] {
      bind(frame, name, value());
      return b.null();
    };
    e.paths.branch(
        defined, [this] { return b.null(); }, assign);
    b.state.variables[{frame.id, defined_flag(name)}] = b.logical(true);
  }
  Ref result = local(frame, name);
  if (result->kind == Value::Clash)
    b.refuse("An argument is of a different kind on different paths.");
  return result;
}

void Variables::bind(const Frame& frame, const std::string& name, Ref value) {
  e.promises.note_effect(frame);
  if (value->newest_frame > frame.id) e.promises.keep_all_so_far();
  if (value->scalar != nullptr && !value->scalar->args.empty()) {
    b.emit(ir::Statement::Pin, {value->scalar});
  }
  b.state.variables[{frame.id, name}] = value;
  const auto flag = b.state.variables.find({frame.id, defined_flag(name)});
  if (flag != b.state.variables.end()) flag->second = b.logical(true);
}

void Variables::assign(const Syntax* target, Ref value, Frame& frame, bool outer) {
  if (target->kind != Syntax::Call) {
    const std::string name =
        target->kind == Syntax::Symbol ? target->name : b.known_string(e.eval(target, frame));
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
  Named<Ref> args = e.calls.arguments(target, frame);
  const Syntax* last = target->args.back().second;
  if (getter == "$" && last->kind == Syntax::Symbol) args.back().second = b.strings({last->name});
  const Syntax* object = target->args[0].second;
  if (outer && object->kind == Syntax::Symbol) {
    args[0].second = read_outer(object->name, frame);
    if (args[0].second == nullptr) b.fail({"object '" + object->name + "' not found"});
  }
  args.emplace_back("value", value);
  Ref updated =
      e.calls.apply(find_function(getter + "<-", frame), args, within(frame.site, target), &frame);
  assign(object, updated, frame, outer);
}

Ref Variables::find_own_function(const std::string& name, Frame& frame) {
  for (Frame* scope = &frame; scope != nullptr; scope = scope->parent) {
    Ref value = local(*scope, name);
    if (value == nullptr) continue;
    if (local(*scope, pending_argument(name)) != nullptr) value = read_local(name, *scope);
    const bool unknown = value->kind == Value::Unset || value->kind == Value::Clash;
    const auto is_function = [&](Ref x) { return b.mode(x) == Mode::Function; };
    if (Ref known = Promises::settled(value, b.state);
        known != nullptr && known->kind == Value::Remote &&
        b.host.lookup(frame.environment, name, true) == nullptr) {
      return known;
    }
    if (!unknown) value = e.variants.narrowed(e.promises.force(value));
    if (value->kind == Value::Either) {
      if (std::none_of(value->fields.begin(), value->fields.end(), is_function)) continue;
      if (!std::all_of(value->fields.begin(), value->fields.end(), is_function))
        b.refuse("`" + name + "` is a function in only some tasks.");
    }
    if (unknown || value->kind == Value::Either || is_function(value)) {
      return e.calls.as_function(e.variants.narrowed(read_local(name, *scope)), name);
    }
  }
  return nullptr;
}

Ref Variables::find_function(const std::string& name, Frame& frame) {
  if (Ref own = find_own_function(name, frame)) return own;
  if (frame.in_library) return b.builtin(name);
  Object function = b.host.lookup(frame.environment, name, true);
  if (function == nullptr) b.refuse("There is no function `" + name + "`.");
  return e.calls.as_function(b.from_host(function, false), name);
}

}  // namespace clmonte::compiler
