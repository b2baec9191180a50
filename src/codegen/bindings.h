// What a kernel takes from outside: device headers, parameters and inputs. They are numbered in the
// order of their first use, so that equal structure gives equal source.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "ir/nodes.h"

namespace clmonte::codegen {

const char* c_type(ir::Type type);
std::string pointer_type(const ir::Input& input);

class Bindings {
 public:
  void include(const std::string& header) { headers_.insert(header); }
  void include_all(const Bindings& other) {
    headers_.insert(other.headers_.begin(), other.headers_.end());
  }
  std::string parameter(ir::Expr node);
  std::string input(const ir::Input& data);

  // Once all are known: lets at most `count` be arguments of the kernel. The others go in the
  // table.
  void limit_arguments(size_t count);
  size_t scalar_arguments() const { return scalar_arguments_; }
  size_t device_inputs() const;
  bool is_argument(const ir::Input* input) const { return input_arguments_.count(input) != 0; }

  // The #include lines, and the pragma that keeps a * b + c rounded twice, as in R.
  std::string preamble() const;
  // To follow a kernel's own arguments: the first parameters, then the first inputs on the device.
  std::string signature() const;
  // The same without their types, to pass them on.
  std::string names() const;
  // Declares the rest from `__global const long* table`, which has a cell for each later
  // parameter, then one for each other input that holds its offset from the table in cells.
  std::string prologue() const;

  const std::vector<ir::Expr>& parameters() const { return parameters_; }
  const std::vector<const ir::Input*>& inputs() const { return inputs_; }

 private:
  std::set<std::string> headers_;
  std::vector<ir::Expr> parameters_;
  std::vector<const ir::Input*> inputs_;
  size_t scalar_arguments_ = 0;
  std::set<const ir::Input*> input_arguments_;
};

// Code that packs a value into a 64-bit cell, and that unpacks it.
std::string to_cell(ir::Type type, const std::string& value);
std::string from_cell(ir::Type type, const std::string& cell);

}  // namespace clmonte::codegen
