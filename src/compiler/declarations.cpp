#include "compiler/declarations.h"

#include <cmath>

#include "compiler/matching.h"

namespace clmonte::compiler {
namespace {

void check_classes(Builder& b, const Declaration& declared, Ref x, const IsPlain& is_plain) {
  // A function is only called, whatever its class.
  if (declared.classes.count("any") != 0 || b.mode(x) == Mode::Function) return;
  for (const std::string& name : b.classes(x)) {
    if (declared.classes.count(name) != 0 || is_plain(name)) continue;
    b.refuse("In a task it takes no object of class \"" + name + "\".");
  }
  const std::vector<std::string> classes = b.classes(x);
  if (std::count(classes.begin(), classes.end(), "data.frame") == 0) return;
  for (Ref column : b.lower(x)->fields) {
    for (const std::string& name : b.classes(column)) {
      if (is_known_class(name)) continue;
      const std::set<std::string> generics = b.host.generics_for(name, nullptr);
      if (!generics.empty() && generics.count("") == 0)
        b.refuse("In a task it takes no column of class \"" + name + "\".");
    }
  }
}

void check_dimensions(Builder& b, const Declaration& declared, Ref x) {
  Ref shape = declared.dims < ir::kInfinity ? b.attribute(x, "dim") : nullptr;
  if (shape == nullptr) return;
  Expr rank = shape->kind == Value::Host
                  ? b.index(static_cast<double>(b.host.length(shape->object)))
                  : b.length(shape);
  const auto most = std::to_string(static_cast<int>(declared.dims));
  b.refuse_unless(b.call("<=", {rank, b.index(declared.dims)}),
                  declared.dims == 0 ? "In a task it takes no matrix or array."
                                     : "In a task it takes at most " + most + " dimensions.");
}

// A formal is a flag if its default is TRUE or FALSE.
bool is_flag(Builder& b, const Syntax* fallback) {
  return fallback->kind == Syntax::Constant && b.host.mode(fallback->object) == Mode::Logical &&
         !std::isnan(b.host.number(fallback->object, 0));
}

// R's functions each have their own way with a flag that is NA, or longer than 1.
void check_flag(Builder& b, const std::string& name, Ref x) {
  const std::string reason = "Its argument `" + name + "` must be TRUE or FALSE.";
  if (b.mode(x) >= Mode::String) b.refuse(reason);
  if (x->kind == Value::Host) {
    if (b.host.length(x->object) != 1 || std::isnan(b.host.number(x->object, 0))) b.refuse(reason);
    return;
  }
  b.refuse_unless(b.call("==", {b.length(x), b.index(1)}), reason);
  b.refuse_unless(b.call("!", {b.call("is.na", {b.single(x, reason)})}), reason);
}

bool is_default(Builder& b, const Syntax* fallback, Ref x) {
  return x->kind == Value::Missing ||
         (x->kind == Value::Host && fallback->kind == Syntax::Constant &&
          b.host.identical(x->object, fallback->object));
}

// The definition's name for one of R's formals, or "". Releases of R have renamed a few.
std::string own_name(const Builtin& function, size_t position) {
  const std::string& name = function.signature->formals[position].first;
  if (function.library == nullptr || function.library->has_formal(name)) return name;
  const auto& own = function.library->formals;
  const bool renamed = position < own.size() && !function.signature->has_formal("...") &&
                       !function.signature->has_formal(own[position].first);
  return renamed ? own[position].first : "";
}

}  // namespace

std::vector<bool> lazy_arguments(Builder& b, const Builtin& function, const Named<Ref>& args) {
  const std::set<std::string>& lazy = function.declared.lazy;
  std::vector<bool> found(args.size(), lazy.count("...") != 0);
  if (lazy.empty() || function.library == nullptr) return found;
  const auto& formals = function.library->formals;
  const std::vector<size_t> chosen = match_formals(b, formals, args);
  for (size_t a = 0; a < args.size(); ++a) {
    // An argument that has no formal is about to be refused, and needs no value for that.
    found[a] = chosen[a] < formals.size() ? lazy.count(formals[chosen[a]].first) != 0
                                          : found[a] || !function.library->has_formal("...");
  }
  return found;
}

Named<Ref> declared_arguments(Builder& b, const Builtin& function, const Named<Ref>& args,
                              const IsPlain& is_plain) {
  const Declaration& declared = function.declared;
  const Definition* signature =
      function.signature != nullptr ? function.signature : function.library;
  static const Named<const Syntax*> no_formals;
  const Named<const Syntax*>& formals = signature != nullptr ? signature->formals : no_formals;
  const std::vector<size_t> chosen = match_formals(b, formals, args);
  Named<Ref> result;
  for (size_t a = 0; a < args.size(); ++a) {
    auto [name, value] = args[a];
    const bool in_dots = chosen[a] == formals.size();
    const bool computed = value->kind != Value::Deferred && value->kind != Value::Missing;
    // A function that calls another only hands its `...` on.
    if (computed && !(in_dots && declared.effects == Declaration::Calls)) {
      check_classes(b, declared, value, is_plain);
      check_dimensions(b, declared, value);
    }
    if (!in_dots) {
      const auto& [formal, fallback] = formals[chosen[a]];
      if (function.signature != nullptr) {
        name = own_name(function, chosen[a]);
        if (name.empty() && is_default(b, fallback, value)) continue;
        if (name.empty()) b.refuse("Its argument `" + formal + "` is not supported.");
      }
      if (computed && is_flag(b, fallback) && declared.not_flags.count(formal) == 0) {
        check_flag(b, formal, value);
      }
    } else if (function.signature != nullptr && !signature->has_formal("...")) {
      b.fail({"unused argument" + (name.empty() ? "" : " (" + name + ")")});
    } else if (name.empty() && function.library != nullptr &&
               !function.library->has_formal("...")) {
      b.refuse("It has too many arguments.");
    }
    result.emplace_back(name, value);
  }
  return result;
}

}  // namespace clmonte::compiler
