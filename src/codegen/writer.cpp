#include "codegen/writer.h"

#include <cmath>
#include <cstdio>
#include <utility>

#include "base/missing.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Node;
using ir::Type;

std::string literal(Type type, double value) {
  if (type != Type::Real) {
    if (std::isnan(value)) return "NA_INT";
    const std::string digits =
        std::to_string(static_cast<long long>(value)) + (type == Type::Index ? "L" : "");
    return value < 0 ? "(" + digits + ")" : digits;
  }
  if (std::isnan(value)) return is_na(value) ? "NA_REAL" : "(real)NAN";
  if (std::isinf(value)) return value > 0 ? "(real)INFINITY" : "(-(real)INFINITY)";
  char text[48];
  std::snprintf(text, sizeof text, "LITERAL(%a)", value);
  return text;
}

// Whether the quick form of an operation gives the same result.
bool is_plain(Expr call) {
  if (call->operation->plain.empty()) return false;
  for (Expr arg : call->args) {
    if (arg->range.maybe_na) return false;
  }
  return call->type == Type::Real || !call->range.maybe_na;
}

}  // namespace

std::string Writer::take() {
  computed_.clear();
  return std::exchange(text_, "");
}

void Writer::line(const std::string& text) {
  text_.append(2 * scopes_.size(), ' ').append(text).push_back('\n');
}

void Writer::open(const std::string& head) {
  line(head.empty() ? "{" : head + " {");
  scopes_.emplace_back();
}

void Writer::close() {
  for (Expr x : scopes_.back().computed) computed_.erase(x);
  for (Expr x : scopes_.back().cursors) cursors_.erase(x);
  scopes_.pop_back();
  line("}");
}

std::string Writer::fresh_name(const char* prefix) {
  return prefix + std::to_string(names_used_++);
}

std::string Writer::constant(const std::string& type, const std::string& value) {
  std::string name = fresh_name("t");
  line("const " + type + " " + name + " = " + value + ";");
  return name;
}

void Writer::bind(Expr x, std::string code) {
  computed_[x] = std::move(code);
  scopes_.back().computed.push_back(x);
}

std::string Writer::operator()(Expr x) {
  if (x->kind == Node::Constant) return literal(x->type, x->value);
  if (x->kind == Node::Parameter) return bindings_.parameter(x);
  if (x->kind == Node::Variable) {
    const auto [entry, added] = lasting_names_.emplace(x, "v" + std::to_string(variables_.size()));
    if (added) variables_.push_back(x);
    return entry->second;
  }
  if (computed_.count(x) == 0) {
    bind(x, x->kind == Node::Guard ? guarded(x) : constant(c_type(x->type), compute(x)));
  }
  return computed_[x];
}

std::string Writer::apply(Expr call, const std::vector<std::string>& operands) {
  const ir::Operation& operation = *call->operation;
  bindings_.include(operation.header);
  const std::string& form = is_plain(call) ? operation.plain : operation.code;
  std::string code;
  for (size_t i = 0; i < form.size(); ++i) {
    if (form[i] != '$') {
      code += form[i];
    } else {
      code += operands[form[++i] - '0'];
    }
  }
  return code;
}

std::string Writer::compute(Expr x) {
  if (x->kind == Node::Variate) return seek(x);
  std::vector<std::string> args;
  args.reserve(x->args.size());
  for (Expr arg : x->args) args.push_back((*this)(arg));
  if (x->kind == Node::Call) return apply(x, args);
  if (x->kind == Node::At) return load(x->vector, args[0]);
  return args[0] + " ? " + args[1] + " : " + args[2];
}

std::string Writer::guarded(Expr x) {
  const std::string condition = (*this)(x->args[0]);
  std::string name = fresh_name("t");
  line(std::string(c_type(x->type)) + " " + name + ";");
  for (const size_t arm : {1, 2}) {
    open(arm == 1 ? "if (" + condition + ")" : "else");
    line(name + " = " + (*this)(x->args[arm]) + ";");
    close();
  }
  return name;
}

std::string Writer::draw(const ir::Sampler& sampler, const std::string& stream,
                         const std::vector<Expr>& parameters) {
  bindings_.include(sampler.header);
  std::string code = sampler.function + "(&" + stream;
  for (Expr parameter : parameters) code += ", " + (*this)(parameter);
  return code + ")";
}

void Writer::open_cursor(Expr variate) {
  bindings_.include("cursor");
  const std::string name = fresh_name("c");
  line("Cursor " + name + " = cursor_at(" + (*this)(variate->args[0]) + ");");
  cursors_[variate] = name;
  scopes_.back().cursors.push_back(variate);
}

std::string Writer::seek(Expr variate) {
  if (cursors_.count(variate) == 0) open_cursor(variate);
  const std::string cursor = cursors_[variate];
  const std::string start = (*this)(variate->args[0]);
  const std::string where =
      "(&" + cursor + ", " + start + ", " + (*this)(variate->args[1]) + ", jumps)";
  if (variate->sampler->spacing == ir::Spacing::Pair) return "cursor_norm" + where;
  line("cursor_seek" + where + ";");
  return draw(*variate->sampler, cursor + ".stream",
              {variate->args.begin() + 2, variate->args.end()});
}

std::string Writer::array(const ir::TaskArray* array) {
  if (array->place == ir::TaskArray::Output) return "out" + std::to_string(array->output);
  const auto [entry, added] = lasting_names_.emplace(array, "a" + std::to_string(arrays_.size()));
  if (added) arrays_.push_back(array);
  return entry->second;
}

std::string Writer::cell(const ir::TaskArray* target, const std::string& position) {
  if (is_local(target)) return array(target) + "[(int)(" + position + ")]";
  const std::string where = "(" + array(target) + ", " + position + ")";
  if (claimed_.count(target) != 0) line("CLAIM" + where + ";");
  return "CELL" + where;
}

std::string Writer::load(const ir::Vector* vector, const std::string& position) {
  if (vector->kind == ir::Vector::Read) {
    std::string element = bindings_.input(vector->input) + "[" + position + "]";
    if (vector->type != Type::Real) return element;
    return (vector->input.storage == ir::Storage::Float ? "FROM_FLOAT(" : "FROM_DOUBLE(") +
           element + ")";
  }
  const std::string name = array(vector->array);
  if (vector->array->place == ir::TaskArray::Registers) return name + "[" + position + "]";
  return from_cell(vector->type, cell(vector->array, position));
}

void Writer::store(const ir::TaskArray* target, const std::string& position,
                   const std::string& value) {
  const std::string name = array(target);
  if (target->place == ir::TaskArray::Scratch) {
    line(cell(target, position) + " = " + to_cell(target->type, value) + ";");
  } else if (target->place == ir::TaskArray::Output) {
    line("OUTPUT(" + name + ", " + position + ") = " + value + ";");
  } else {
    line(name + "[" + position + "] = " + value + ";");
  }
}

}  // namespace clmonte::codegen
