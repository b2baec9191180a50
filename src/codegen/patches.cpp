// Saves a task from copying a long captured vector of which it changes only a few elements. The
// array becomes the vector itself with a list of patches, each a position and its new value, which
// every read looks through.
#include <algorithm>
#include <map>

#include "codegen/loops.h"
#include "codegen/passes.h"
#include "codegen/work.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Node;
using ir::Statement;
using ir::TaskArray;

constexpr double kMaxPatches = 16;
constexpr double kLengthPerPatch = 64;
// Each patch costs each read a comparison. Beyond this many for an element, a copy is quicker,
constexpr double kMaxComparisons = 64;
// but its memory matters more from this length on.
constexpr double kTooLongToCopy = 65536;
constexpr double kMaxOriginalCost = 12;

// Whether it gives an array the elements of a vector, one for one.
bool fills_plainly(const Statement& statement) {
  return statement.kind == Statement::Fill && statement.vector->keep == nullptr &&
         statement.reduction == nullptr && !fills_part(statement);
}

// The array of which a Fill makes a plain copy, or null.
const TaskArray* copied_by(const Statement& statement) {
  if (!fills_plainly(statement)) return nullptr;
  Expr element = statement.vector->element;
  const bool in_order = element->kind == Node::At && element->args[0]->kind == Node::Position;
  return in_order ? array_read_by(element) : nullptr;
}

// Whether the vector is cheap to read, and the same everywhere in every task.
bool is_original(const ir::Vector& vector) {
  const std::vector<Expr> nodes = nodes_of(formulas_of(vector));
  return element_cost(vector) <= kMaxOriginalCost &&
         std::none_of(nodes.begin(), nodes.end(), [](Expr x) {
           return x->kind == Node::Variable || array_read_by(x) != nullptr;
         });
}

// Arrays that are copied to one another, and what is done with them.
struct Family {
  std::vector<const TaskArray*> arrays;
  Expr original = nullptr;  // the element that they are filled with
  double length = ir::kInfinity;
  double stores = 0;  // the most, between one filling and the next
  double reads = 0;   // likely in a task
  bool is_patchable = true;

  bool has(const TaskArray* array) const {
    return std::find(arrays.begin(), arrays.end(), array) != arrays.end();
  }

  bool gains() const {
    const bool is_quick = stores <= 2 || reads * stores <= kMaxComparisons * length;
    return is_patchable && original != nullptr && stores >= 1 && stores <= kMaxPatches &&
           length >= kLengthPerPatch * std::max(stores, 4.0) &&
           (is_quick || length >= kTooLongToCopy);
  }

  // `most` and `usual` say how often the block runs.
  void survey(const ir::Block& block, double most, double usual) {
    for (const Statement* statement : block) {
      if (has(statement->array)) note_write(*statement, most);
      const double elements = statement->vector != nullptr ? likely(statement->vector->span) : 1;
      for (Expr node : nodes_in(*statement)) {
        if (!has(array_read_by(node)) || has(statement->array)) continue;
        reads += usual * elements;
        // A routine reads the cells themselves.
        is_patchable = is_patchable && statement->kind != Statement::Call;
      }
      const bool is_loop = statement->kind == Statement::Loop;
      survey(statement->body, is_loop ? most * rounds_that_add_up(*statement) : most,
             is_loop ? usual * likely_rounds(*statement) : usual);
      survey(statement->otherwise, most, usual);
    }
  }

 private:
  double rounds_that_add_up(const Statement& loop) const {
    const auto lasts = [&](const TaskArray* x) { return x->serial < loop.targets[0]->serial; };
    if (std::none_of(arrays.begin(), arrays.end(), lasts)) return 1;
    return loop.values.empty() ? ir::kInfinity : std::max(loop.values[0]->range.hi, 1.0);
  }

  void note_write(const Statement& statement, double times) {
    if (statement.kind == Statement::Store) {
      stores += times;
    } else if (fills_plainly(statement) && is_original(*statement.vector)) {
      is_patchable = is_patchable && (original == nullptr || original == statement.vector->element);
      original = statement.vector->element;
      length = std::min(length, statement.vector->span->range.lo);
    } else if (!has(copied_by(statement))) {
      is_patchable = false;
    }
  }
};

// The scratch array `first`, and those that it is copied to, or they in turn.
Family family_of(const TaskArray* first, const ir::Block& body) {
  Family family{{first}};
  for (size_t known = 0; known != family.arrays.size();) {
    known = family.arrays.size();
    for_each_statement(body, [&](const Statement& statement) {
      if (!family.has(copied_by(statement)) || family.has(statement.array)) return;
      if (statement.array->place == TaskArray::Scratch) family.arrays.push_back(statement.array);
    });
  }
  family.survey(body, 1, 1);
  return family;
}

class Patcher {
 public:
  Patcher(ir::Program& program, const Family& family) : program_(program), family_(family) {
    for (const TaskArray* array : family.arrays) {
      std::vector<Expr>& patches = patches_[array];
      for (int k = 0; k < static_cast<int>(family.stores); ++k) {
        patches.push_back(program.variable(ir::Type::Index, {}, array->serial));
        patches.push_back(program.variable(array->type, {}, array->serial));
      }
    }
  }

  void rewrite(Statement& statement) {
    if (family_.has(statement.array)) {
      statement.targets = patches_.at(statement.array);
      statement.values = patches_after(statement);
      statement.kind = Statement::Assign;
      statement.array = nullptr;
      statement.vector = nullptr;
    }
    for (Expr& value : statement.values) value = patched(value);
    if (const ir::Vector* x = statement.vector) {
      statement.vector =
          x->keep == nullptr
              ? program_.map(x->length, patched(x->element))
              : program_.filter(x->length, x->span, patched(x->element), patched(x->keep));
    }
  }

 private:
  std::vector<Expr> patches_after(const Statement& write) {
    if (family_.has(copied_by(write))) return patches_.at(copied_by(write));
    const std::vector<Expr>& old = patches_.at(write.array);
    // A Store puts its patch first, and a Fill leaves none.
    std::vector<Expr> patches = write.values;
    if (write.kind == Statement::Store) patches.insert(patches.end(), old.begin(), old.end() - 2);
    while (patches.size() < old.size()) {
      patches.push_back(program_.missing(old[patches.size()]->type));
    }
    return patches;
  }

  Expr patched(Expr x) {
    return program_.rewrite(x, [this](Expr node) -> Expr {
      if (!node->reads) return node;
      if (!family_.has(array_read_by(node))) return nullptr;
      Expr position = patched(node->args[0]);
      Expr element = program_.substitute(family_.original, position);
      const std::vector<Expr>& patches = patches_.at(array_read_by(node));
      for (size_t k = patches.size(); k != 0; k -= 2) {
        Expr is_here = program_.call("==", {position, patches[k - 2]});
        element = program_.select(is_here, patches[k - 1], element);
      }
      return program_.narrow(element, node->range);
    });
  }

  ir::Program& program_;
  const Family& family_;
  // Position, value, position, value and so on, the newest first.
  std::map<const TaskArray*, std::vector<Expr>> patches_;
};

}  // namespace

void patch_inputs(ir::Program& program) {
  for_each_statement(program.body, [&](const Statement& fill) {
    if (!fills_plainly(fill) || fill.array->place != TaskArray::Scratch ||
        fill.vector->span->range.lo < kLengthPerPatch || !is_original(*fill.vector)) {
      return;
    }
    const Family family = family_of(fill.array, program.body);
    if (!family.gains()) return;
    Patcher patcher(program, family);
    for_each_statement(program.body, [&](Statement& statement) { patcher.rewrite(statement); });
  });
}

}  // namespace clmonte::codegen
