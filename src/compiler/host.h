// What the compiler asks of the R session. The glue implements it, and keeps every object that it
// hands out alive for as long as it lives itself.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ir/nodes.h"

namespace clmonte::compiler {

struct HostObject;
using Object = HostObject*;

template <typename T>
using Named = std::vector<std::pair<std::string, T>>;

// The first five are in the order of R's coercions. They double as the run-time tags of values.
enum class Mode : uint8_t { Null, Logical, Integer, Real, String, List, Function, Device, Other };

struct Syntax {
  enum Kind : uint8_t { Symbol, Constant, Call, Empty };

  Kind kind = Empty;
  Object object = nullptr;  // the expression itself
  std::string name;
  const Syntax* callee = nullptr;
  Named<const Syntax*> args;  // of `function`: the formals with their defaults, then the body
  int line = 0;               // 0 if unknown
};

struct Definition {
  Named<const Syntax*> formals;  // the default is Empty where there is none
  const Syntax* body = nullptr;
  Object environment = nullptr;
  bool in_library = false;

  bool has_formal(const std::string& name) const {
    return std::any_of(formals.begin(), formals.end(), [&](auto& f) { return f.first == name; });
  }
};

// A function of R that the compiler knows.
struct Builtin {
  Object function = nullptr;            // R's own, if there is one
  const Definition* library = nullptr;  // its definition in inst/library, if any
  bool pure = false;                    // R may compute it when no argument depends on the task
  bool labels = false;                  // it names an argument after the variable that it is
  bool lazy = false;                    // its definition decides what to evaluate
};

struct Sequence {
  double first;
  double step;
};

struct Data {
  ir::Type type = ir::Type::Real;
  ir::Input input;
  ir::Range range;
};

class Host {
 public:
  virtual ~Host() = default;

  // These give null if there is no such thing. The name `...` gives a list.
  virtual Object lookup(Object environment, const std::string& name, bool function) = 0;
  virtual const Builtin* builtin(const std::string& name) = 0;
  // Null also for R's own functions, whose code is no guide to what they do.
  virtual const Definition* definition(Object function) = 0;

  virtual Object exported(const std::string& package, const std::string& name) = 0;
  // The builtin that a function is, or "".
  virtual std::string builtin_name(Object function) = 0;
  virtual const Definition& signature(const std::string& builtin) = 0;
  virtual const Syntax* syntax(Object expression) = 0;
  virtual std::string deparse(Object expression) = 0;
  // Null, with `error` set, if the call fails. A null argument is an empty one.
  virtual Object call(Object function, const Named<Object>& args, std::string& error) = 0;

  virtual Mode mode(Object x) = 0;
  virtual size_t length(Object x) = 0;
  virtual bool identical(Object x, Object y) = 0;
  virtual Named<Object> attributes(Object x) = 0;
  virtual Object field(Object list, size_t i) = 0;
  virtual std::string text(Object strings, size_t i) = 0;
  // On the device a string is its one-based position in strings().
  virtual double number(Object x, size_t i) = 0;
  virtual Object strings() = 0;
  // Whether the elements are whole numbers a fixed step apart, or all the same.
  virtual std::optional<Sequence> sequence(Object x) = 0;
  virtual Data data(Object x) = 0;

  virtual Object make(Mode mode, double value) = 0;
  virtual Object make(const std::vector<std::string>& strings) = 0;
};

}  // namespace clmonte::compiler
