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
  // OpenCL promises only 1024 bytes of arguments. Later parameters are read from the table.
  static constexpr size_t kMaxScalarArguments = 64;

  void include(const std::string& header) { headers_.insert(header); }
  void include_all(const Bindings& other) {
    headers_.insert(other.headers_.begin(), other.headers_.end());
  }
  std::string parameter(ir::Expr node);
  std::string input(const ir::Input& data);

  // The #include lines, and the pragma that keeps a * b + c rounded twice, as in R.
  std::string preamble() const;
  // To follow a kernel's own arguments: the first parameters, then the inputs on the device.
  std::string signature() const;
  // The same without their types, to pass them on.
  std::string names() const;
  // Declares the rest from `__global const long* table`, which has a cell for each later
  // parameter, then one for each host input that holds its offset from the table in cells.
  std::string prologue() const;

  const std::vector<ir::Expr>& parameters() const { return parameters_; }
  const std::vector<const ir::Input*>& inputs() const { return inputs_; }

 private:
  std::set<std::string> headers_;
  std::vector<ir::Expr> parameters_;
  std::vector<const ir::Input*> inputs_;
};

// Code that packs a value into a 64-bit cell, and that unpacks it.
std::string to_cell(ir::Type type, const std::string& value);
std::string from_cell(ir::Type type, const std::string& cell);

}  // namespace clmonte::codegen
