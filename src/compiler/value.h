// What an R expression is while it is being compiled. Values never change.
#pragma once

#include <map>
#include <set>

#include "compiler/host.h"

namespace clmonte::compiler {

using ir::Expr;

struct Frame;
struct Promise;
struct Value;
using Ref = const Value*;

// A character vector holds either the host's numbers for its strings, or the numbers that the
// strings spell, as the names of a table do.
enum class Text : uint8_t { None, Label, Numeral };

struct Value {
  enum Kind : uint8_t {
    Host,      // `object`: the same in every task, and known now
    Atomic,    // `scalar` or `vector`
    List,      // `fields`
    Closure,   // `definition`, enclosed by `frame` or else by the definition's environment
    Builtin,   // `name`
    Deferred,  // an argument's `promise`
    Missing,   // an empty argument
    Unset,     // a variable that only some paths assign, and that nothing was yet seen to read
    Bottom,    // such a variable that is read, on a path that has not assigned it
    Clash,     // of different kinds on different paths
    Withheld   // the part `name` of a fit or test, which R has and the library does not compute
  };

  Kind kind = Host;
  Object object = nullptr;
  bool literal = false;  // follows from the source alone, so it may be written into the kernel
  bool derived = false;  // computed in the task's code
  ir::Sources sources = 0;
  bool public_use = false;  // a Builtin that the user's code named, so its declaration is enforced

  Expr scalar = nullptr;
  const ir::Vector* vector = nullptr;
  // The Mode that R would see. Where paths differ, the data is stored in the widest of their types
  // and this says at run time which it stands for.
  Expr tag = nullptr;
  Text text = Text::None;
  std::vector<Ref> fields;
  std::map<std::string, Ref> attributes;

  const Definition* definition = nullptr;
  Frame* frame = nullptr;
  std::string name;
  Promise* promise = nullptr;
  int newest_frame = 0;  // among those that the closures within it enclose

  ir::Type type() const { return scalar != nullptr ? scalar->type : vector->type; }
  ir::Range range() const { return scalar != nullptr ? scalar->range : vector->range; }
};

// A list whose length may depend on the task is open: beside its fields it has the attributes that
// inst/library/open-lists.R describes, and only the library can read it.
inline const std::string kItems = ".items";
inline const std::string kExtra = ".extra";
inline bool is_open(Ref x) { return x->kind == Value::List && x->attributes.count(kExtra) != 0; }

// The hidden attributes of a fit or test. See inst/library/records.R.
inline const std::string kState = ".state";
inline const std::string kOrder = ".order";

// Names one place in the inlined program, the same in every attempt to compile it.
using Site = size_t;

inline Site within(Site outer, const void* inner) {
  return (outer ^ std::hash<const void*>()(inner)) * 0x9E3779B97F4A7C15 + 1;
}

// One call of a function.
struct Frame {
  int id = 0;
  Site site = 0;
  Frame* parent = nullptr;
  Object environment = nullptr;  // where lookup goes after the last parent
  const Definition* definition = nullptr;
  std::string name;
  bool in_library = false;
  Frame* caller = nullptr;  // null if the call came from the compiler itself
  Named<Ref> args;          // as they were passed, for UseMethod()
  Named<Ref> dots;
  std::map<std::string, bool> supplied;  // the formals that were matched, and if not to nothing
  std::set<std::string> assigned;        // the user's formals that are no longer missing()
};

// Where R should look for the methods of a call that `caller` makes. Null stands for R's own code.
inline Object calling_environment(const Frame* caller) {
  return caller != nullptr && !caller->in_library ? caller->environment : nullptr;
}

using Variable = std::pair<int, std::string>;  // its frame and name

// An argument. See promises.cpp.
struct Promise {
  int id = 0;
  const Syntax* syntax = nullptr;
  Frame* frame = nullptr;
  Site site = 0;
  size_t loop_depth = 0;
  int frames_before = 0;
  Frame* cell = nullptr;  // holds the value, if it is tracked

  // What computing it has been seen to do.
  std::vector<std::pair<Variable, Ref>> reads;
  bool has_code = false;
  bool has_effect = false;
  bool may_fail = false;
  bool was_in_loop = false;
  bool is_running = false;
};

struct Forced {
  Ref value = nullptr;   // null if only some paths have computed it
  bool certain = false;  // R too has computed it by now
};

// What is known at one point of one path.
struct State {
  std::map<Variable, Ref> variables;
  std::map<int, Forced> forced;  // by promise
  // The views whose arrays nothing has written since. Only these may be updated in place.
  std::set<const ir::Vector*> current;
  // Elements and reductions that have been computed on every way here.
  std::map<std::pair<const void*, const void*>, Ref> known;
};

// Thrown where a path ends: after an error, `return`, `break` or `next`.
struct Unreachable {};

// Thrown to compile again, after a change to the Decisions.
struct Restart {};

// What earlier attempts to compile or run a task have taught.
struct Decisions {
  std::set<Site> refuted;  // assumptions that a task broke
  std::set<Site> choices;  // conditions on a string that were compiled with both arms
  std::set<Site> early;    // promises to compute before the next loop
  std::set<Site> tracked;  // promises that need a flag at run time
  // By function body: the variables that are read where they may be unassigned.
  std::map<const Syntax*, std::set<std::string>> maybe_unset;
  // Whether .all_known() has refused a value, and whether it is therefore false throughout.
  bool met_unknown = false;
  bool all_known = true;
};

// What the library may know of the plan, to choose between methods that give the same result.
struct Sharing {
  double width = 0;     // the work items that there are for each task
  double shortest = 0;  // of the vectors that are worth sharing
  bool lanes = false;   // a work item has vector units
};

// Why a task may stop.
struct Failure {
  // In `message`, this character stands for the next of `values`.
  static constexpr char kValue = '\1';

  std::string message;
  std::vector<Ref> values = {};
  // "task" is an error that R would give too. "unsupported" is a refusal and "step_limit" a limit,
  // where R would have gone on.
  std::string kind = "task";
  std::optional<Site> assumption = {};  // if set, no error: compile again without it
  const Syntax* call = nullptr;
  std::string place = {};
};

}  // namespace clmonte::compiler
