// Writes OpenCL C for fused expressions, computing each once within a block.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "codegen/bindings.h"
#include "ir/nodes.h"

namespace clmonte::codegen {

class Writer {
 public:
  explicit Writer(Bindings& bindings) : bindings_(bindings) {}
  // For a function that `caller` calls: it has names of its own, but keeps arrays as that does.
  Writer(Bindings& bindings, const Writer& caller)
      : bindings_(bindings), claimed_(caller.claimed_), local_(caller.local_) {}

  Bindings& bindings() { return bindings_; }
  // Returns what was written, and starts again. Variables and arrays keep their names.
  std::string take();

  void line(const std::string& text);
  // Opens a block, after `head` if there is one. Closing it forgets what it computed.
  void open(const std::string& head = "");
  void close();
  std::string fresh_name(const char* prefix);
  // Declares a constant and returns its name.
  std::string constant(const std::string& type, const std::string& value);

  // Writes what computes `x`, and returns a name or literal for it.
  std::string operator()(ir::Expr x);
  // Until the block closes, `x` is `code`.
  void bind(ir::Expr x, std::string code);
  // The code of a Call, given that of its operands.
  std::string apply(ir::Expr call, const std::vector<std::string>& operands);
  // Code that draws from `stream`, a Stream lvalue.
  std::string draw(const ir::Sampler& sampler, const std::string& stream,
                   const std::vector<ir::Expr>& parameters);
  // Declares the cursor that a Variate reads from, until the block closes.
  void open_cursor(ir::Expr variate);

  std::string array(const ir::TaskArray* array);
  void store(const ir::TaskArray* array, const std::string& position, const std::string& value);

  // From now on, each element of these arrays is claimed before it is read or written.
  void claim(std::unordered_set<const ir::TaskArray*> arrays) { claimed_ = std::move(arrays); }

  // These scratch arrays are in the local memory of the task's group.
  void keep_local(const std::unordered_map<const ir::TaskArray*, double>& arrays) {
    local_ = arrays;
  }
  bool is_local(const ir::TaskArray* array) const { return local_.count(array) != 0; }

  const std::vector<ir::Expr>& variables() const { return variables_; }
  const std::vector<const ir::TaskArray*>& arrays() const { return arrays_; }

 private:
  std::string compute(ir::Expr x);
  std::string load(const ir::Vector* vector, const std::string& position);
  std::string cell(const ir::TaskArray* array, const std::string& position);
  std::string guarded(ir::Expr x);
  std::string seek(ir::Expr variate);

  struct Scope {
    std::vector<ir::Expr> computed;
    std::vector<ir::Expr> cursors;
  };

  Bindings& bindings_;
  std::string text_;
  int names_used_ = 0;
  std::vector<Scope> scopes_{1};
  std::unordered_map<ir::Expr, std::string> computed_;
  std::unordered_map<ir::Expr, std::string> cursors_;
  std::unordered_map<const void*, std::string> lasting_names_;
  std::vector<ir::Expr> variables_;
  std::vector<const ir::TaskArray*> arrays_;
  std::unordered_set<const ir::TaskArray*> claimed_;
  std::unordered_map<const ir::TaskArray*, double> local_;
};

}  // namespace clmonte::codegen
