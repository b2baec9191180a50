#include "codegen/bindings.h"

#include <algorithm>

namespace clmonte::codegen {
namespace {

constexpr size_t kMostScalarArguments = 64;

template <typename T>
std::string number_of(std::vector<T>& known, T item) {
  const size_t number = std::find(known.begin(), known.end(), item) - known.begin();
  if (number == known.size()) known.push_back(item);
  return std::to_string(number);
}

}  // namespace

std::string pointer_type(const ir::Input& input) {
  static const char* const names[] = {"int", "float", "double", "long"};
  return std::string("__global const ") + names[static_cast<int>(input.storage)] + "*";
}

const char* c_type(ir::Type type) {
  static const char* const names[] = {"int", "int", "long", "real", "Stream"};
  return names[static_cast<int>(type)];
}

std::string to_cell(ir::Type type, const std::string& value) {
  return type == ir::Type::Real ? "real_to_cell(" + value + ")" : value;
}

std::string from_cell(ir::Type type, const std::string& cell) {
  if (type == ir::Type::Real) return "cell_to_real(" + cell + ")";
  return type == ir::Type::Index ? cell : "(int)" + cell;
}

std::string Bindings::parameter(ir::Expr node) { return "p" + number_of(parameters_, node); }

std::string Bindings::input(const ir::Input& data) { return "in" + number_of(inputs_, &data); }

size_t Bindings::device_inputs() const {
  return std::count_if(inputs_.begin(), inputs_.end(),
                       [](auto* input) { return input->buffer != nullptr; });
}

// Inputs come first, since one on the device has to be copied to the table.
void Bindings::limit_arguments(size_t count) {
  input_arguments_.clear();
  for (const ir::Input* input : inputs_) {
    if (input->buffer && input_arguments_.size() < count) input_arguments_.insert(input);
  }
  scalar_arguments_ =
      std::min({parameters_.size(), kMostScalarArguments, count - input_arguments_.size()});
}

std::string Bindings::preamble() const {
  std::string text = "#include <clmonte/cells.cl>\n";
  for (const std::string& header : headers_) text += "#include <clmonte/" + header + ".cl>\n";
  return text + "#pragma OPENCL FP_CONTRACT OFF\n";
}

std::string Bindings::signature() const {
  std::string text;
  for (size_t i = 0; i < scalar_arguments_; ++i) {
    text += std::string(", const ") + c_type(parameters_[i]->type) + " p" + std::to_string(i);
  }
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (is_argument(inputs_[i]))
      text += ", " + pointer_type(*inputs_[i]) + " in" + std::to_string(i);
  }
  return text;
}

std::string Bindings::names() const {
  std::string text;
  for (size_t i = 0; i < scalar_arguments_; ++i) {
    text += ", p" + std::to_string(i);
  }
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (is_argument(inputs_[i])) text += ", in" + std::to_string(i);
  }
  return text;
}

std::string Bindings::prologue() const {
  std::string text;
  size_t cells = 0;
  const auto next_cell = [&cells] { return "table[" + std::to_string(cells++) + "]"; };
  for (size_t i = scalar_arguments_; i < parameters_.size(); ++i) {
    const ir::Type type = parameters_[i]->type;
    text += std::string("  const ") + c_type(type) + " p" + std::to_string(i) + " = " +
            from_cell(type, next_cell()) + ";\n";
  }
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (is_argument(inputs_[i])) continue;
    const std::string type = pointer_type(*inputs_[i]);
    text += "  " + type + " in" + std::to_string(i);
    text += " = (" + type + ")(table + " + next_cell() + ");\n";
  }
  return text;
}

}  // namespace clmonte::codegen
