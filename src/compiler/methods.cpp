#include "compiler/evaluator.h"
#include "compiler/matching.h"

namespace clmonte::compiler {
namespace {

using Classes = std::vector<std::string>;

// The whole numbers from 0 to `most` that `x` can be.
std::vector<int> possible_values(Expr x, int most) {
  std::vector<int> values;
  for (int value = 0; value <= most; ++value) {
    const bool beyond = value == most && x->range.hi > most;
    if (beyond || (value >= x->range.lo && value <= x->range.hi)) values.push_back(value);
  }
  return values;
}

// What R dispatches on where there is no class attribute. There are several answers if the type or
// the number of dimensions depends on the task.
std::vector<Classes> implicit_classes(Builder& b, Ref x) {
  static const Classes by_tag[] = {{"NULL"},
                                   {"logical"},
                                   {"integer", "numeric"},
                                   {"double", "numeric"},
                                   {"character"},
                                   {"list"},
                                   {"function"},
                                   {},
                                   {}};
  static const Classes by_rank[] = {{}, {"array"}, {"matrix", "array"}, {"array"}};
  Ref shape = b.attribute(x, "dim");
  Expr rank = shape == nullptr ? b.index(0) : b.length(b.atomic(shape));
  Expr tag = x->tag != nullptr ? x->tag : b.tag(b.mode(x));
  std::vector<Classes> all;
  for (const int dimensions : possible_values(rank, 3)) {
    for (const int mode : possible_values(tag, static_cast<int>(Mode::Other))) {
      Classes& classes = all.emplace_back(by_rank[dimensions]);
      classes.insert(classes.end(), by_tag[mode].begin(), by_tag[mode].end());
    }
  }
  return all;
}

bool is_same_method(Ref x, Ref y) {
  if (x == nullptr || y == nullptr) return x == y;
  return x->object == y->object && x->definition == y->definition && x->name == y->name;
}

// The argument that matches the first formal, or null.
Ref first_argument(Builder& b, const Definition* signature, const Named<Ref>& args) {
  if (args.empty()) return nullptr;
  if (signature == nullptr || signature->formals.empty() || signature->formals[0].first == "...") {
    return args[0].second;
  }
  const std::vector<size_t> chosen = match_formals(b, signature->formals, args);
  const auto at = std::find(chosen.begin(), chosen.end(), 0);
  return at == chosen.end() ? nullptr : args[at - chosen.begin()].second;
}

// The arguments whose classes choose the method.
std::vector<Ref> dispatched_on(Builder& b, const Builtin& function, const Named<Ref>& args) {
  if (function.generic.name.empty()) return {};
  std::vector<Ref> objects = {first_argument(b, function.signature, args)};
  if (function.generic.group == "Ops" || function.generic.name == "%*%" ||
      function.declared.labels) {
    for (const auto& arg : args) objects.push_back(arg.second);
  }
  const auto has_no_value = [](Ref x) {
    return x == nullptr || x->kind == Value::Missing || x->kind == Value::Deferred;
  };
  objects.erase(std::remove_if(objects.begin(), objects.end(), has_no_value), objects.end());
  return objects;
}

}  // namespace

bool Methods::is_standard(Ref method) const {
  return method == nullptr || (method->kind == Value::Host && b.host.is_standard(method->object));
}

Ref Methods::find(const Search& search, const std::string& name) {
  const bool by_user = search.caller != nullptr && !search.caller->in_library;
  if (Ref own = by_user ? e.variables.find_own_function(name, *search.caller) : nullptr) {
    task_has_methods_ = true;
    return own;
  }
  Object found = b.host.method(name, calling_environment(search.caller), search.function);
  return found == nullptr ? nullptr : b.from_host(found, false);
}

Ref Methods::find_in_library(const std::string& generic, const std::string& name) {
  const Builtin* known = generic.empty() ? nullptr : b.host.builtin(generic + "." + name);
  const bool is_method =
      known != nullptr && known->library != nullptr && known->declared.classes.count(name) != 0;
  return is_method ? b.builtin(generic + "." + name, true) : nullptr;
}

Ref Methods::find_for_classes(const Search& search, const Classes& classes) {
  const Generic& generic = search.generic;
  for (const std::string& name : classes) {
    for (const std::string& prefix : {generic.name, generic.group}) {
      Ref method = prefix.empty() ? nullptr : find(search, prefix + "." + name);
      Ref own = find_in_library(prefix, name);
      const bool is_users =
          method != nullptr && (method->kind != Value::Host || !b.host.is_packaged(method->object));
      if (own != nullptr && !is_users) return own;
      if (method == nullptr) continue;
      if (prefix == generic.name || method->kind == Value::Host) return method;
      b.refuse("A task can't define a method for the group `" + generic.group + "`.");
    }
  }
  return generic.needs_class ? nullptr : find(search, generic.name + ".default");
}

Ref Methods::find_for_value(const Search& search, Ref x) {
  const Classes classes = b.classes(x);
  if (!classes.empty()) return find_for_classes(search, classes);
  if (search.generic.needs_class) return nullptr;
  std::vector<Ref> methods;
  for (const Classes& one : implicit_classes(b, x))
    methods.push_back(find_for_classes(search, one));
  for (Ref method : methods) {
    if (is_same_method(method, methods[0]) || (is_standard(method) && is_standard(methods[0])))
      continue;
    b.refuse("Which method of `" + search.generic.name + "` it calls depends on the task.");
  }
  return methods.empty() ? nullptr : methods[0];
}

Ref Methods::users_method(const Builtin& function, const Named<Ref>& args, Frame* caller) {
  for (Ref x : dispatched_on(b, function, args)) {
    Ref method = find_for_value({function.generic, function.function, caller}, x);
    if (!is_standard(method)) return method;
  }
  return nullptr;
}

Ref Methods::library_method(const Builtin& function, const Named<Ref>& args) {
  const auto has_class = [&](const auto& arg) { return !b.classes(arg.second).empty(); };
  if (function.generic.name.empty() || std::none_of(args.begin(), args.end(), has_class))
    return nullptr;
  for (Ref x : dispatched_on(b, function, args)) {
    for (const std::string& name : b.classes(x)) {
      for (const std::string& prefix : {function.generic.name, function.generic.group}) {
        if (Ref method = find_in_library(prefix, name)) return method;
      }
    }
  }
  return nullptr;
}

Ref Methods::use_method(const std::string& generic, Frame& frame, Site site) {
  Ref object = first_argument(b, frame.definition, frame.args);
  if (object == nullptr) b.refuse("It needs an argument to choose a method by.");
  Ref method =
      find_for_value({{generic, ""}, frame.environment, frame.caller}, e.promises.force(object));
  if (method == nullptr) b.fail({"no applicable method for '" + generic + "'"});
  return e.calls.apply(e.calls.as_function(method, generic), frame.args, site, frame.caller);
}

}  // namespace clmonte::compiler
