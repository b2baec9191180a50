#include "codegen/statements.h"

#include <algorithm>

#include "ir/walk.h"

namespace clmonte::codegen {

using ir::Statement;

StatementWriter::StatementWriter(Writer& out, LoopWriter& loops, const TaskPlan& plan)
    : out_(out), loops_(loops), plan_(plan) {
  for (size_t i = 0; i < plan.stages.size(); ++i) stage_numbers_[plan.stages[i].statement] = i + 1;
}

std::string StatementWriter::StageSpan::holds_resume() const {
  return "(resume >= " + std::to_string(first) + " && resume <= " + std::to_string(last) + ")";
}

StatementWriter::StageSpan StatementWriter::stages_in(const ir::Block& block) const {
  StageSpan span;
  if (stage_numbers_.empty()) return span;
  for_each_statement(block, [&](const Statement& statement) {
    const auto found = stage_numbers_.find(&statement);
    if (found == stage_numbers_.end()) return;
    if (span.last == 0) span.first = found->second;
    span.last = found->second;
  });
  return span;
}

// Resuming walks down to its stage through conditions. A goto into a loop would be shorter, but
// OpenCL leaves irreducible control flow to the driver.
void StatementWriter::write(const ir::Block& block) {
  const bool resumable = stages_in(block).last != 0;
  bool skipping = false;
  for (Statement* statement : block) {
    const StageSpan span = resumable ? stages_in({statement}) : StageSpan{};
    if (span.last == 0) {
      if (resumable && !skipping) out_.open("if (!resume)");
      skipping = resumable;
      write(*statement);
      continue;
    }
    if (skipping) out_.close();
    skipping = false;
    out_.open("if (!resume || " + span.holds_resume() + ")");
    write(*statement);
    out_.close();
  }
  if (skipping) out_.close();
}

void StatementWriter::write(const Statement& statement) {
  const std::vector<ir::Expr>& values = statement.values;
  switch (statement.kind) {
    case Statement::Assign:
      return write_assign(statement);
    case Statement::Pin:
    case Statement::Define:
      for (ir::Expr value : values) out_(value);
      return;
    case Statement::Reduce:
    case Statement::Fill:
      if (stage_numbers_.count(&statement) != 0) {
        return write_stage(statement, stage_numbers_[&statement]);
      }
      make_room(statement);
      return write_whole(statement);
    case Statement::Store: {
      const std::string position = out_(values[0]);
      return out_.store(statement.array, position, out_(values[1]));
    }
    case Statement::Grow:
      return make_room(statement);
    case Statement::Draw: {
      uses_stream_ = true;
      const std::string value = out_.draw(*statement.sampler, "stream", values);
      return out_.line(out_(statement.targets[0]) + " = " + value + ";");
    }
    case Statement::Skip:
      uses_stream_ = true;
      out_.line(out_(statement.targets[0]) + " = stream;");
      // A few steps cost less than a jump, and the draw takes the same ones anyway.
      if (values[0]->kind == ir::Node::Constant && values[0]->value <= 6) {
        for (int i = 0; i < values[0]->value; ++i) out_.line("stream_next(&stream);");
        return;
      }
      return out_.line("stream_skip(&stream, " + out_(values[0]) + ", jumps);");
    case Statement::Seed:
      uses_stream_ = true;
      return out_.line("stream = stream_from_seed(" + out_(values[0]) + ");");
    case Statement::If:
      return write_branch(statement);
    case Statement::Loop:
      return write_repeat(statement);
    case Statement::Scope:
      out_.open();
      write(statement.body);
      out_.close();
      if (labels_.count(&statement) != 0) out_.line(label(&statement) + ":;");
      return;
    case Statement::Exit:
      return out_.line("goto " + label(statement.scope) + ";");
    case Statement::Fail:
      return write_fail(statement);
  }
}

std::string StatementWriter::label(const Statement* scope) {
  return labels_.emplace(scope, "exit" + std::to_string(labels_.size())).first->second;
}

void StatementWriter::write_assign(const Statement& statement) {
  std::vector<std::string> values;
  for (ir::Expr value : statement.values) {
    // The value may be another of the targets.
    const bool copy = value->kind == ir::Node::Variable && statement.values.size() > 1;
    values.push_back(copy ? out_.constant(c_type(value->type), out_(value)) : out_(value));
  }
  for (size_t i = 0; i < values.size(); ++i) {
    out_.line(out_(statement.targets[i]) + " = " + values[i] + ";");
  }
}

void StatementWriter::write_branch(const Statement& statement) {
  std::string condition = out_(statement.values[0]);
  const StageSpan span = stages_in(statement.body);
  if (span.last != 0 || stages_in(statement.otherwise).last != 0) {
    condition = "resume ? " + span.holds_resume() + " : " + condition;
  }
  out_.open("if (" + condition + ")");
  write(statement.body);
  out_.close();
  if (statement.otherwise.empty()) return;
  out_.open("else");
  write(statement.otherwise);
  out_.close();
}

void StatementWriter::write_repeat(const Statement& statement) {
  const std::string counter = out_(statement.targets[0]);
  const bool resumable = stages_in(statement.body).last != 0;
  const std::string start = counter + " = " + (resumable ? "resume ? " + counter + " : 0" : "0");
  out_.open("for (" + start + ";; ++" + counter + ")");
  write(statement.body);
  out_.close();
}

void StatementWriter::write_fail(const Statement& statement) {
  std::string code = "FAIL(" + std::to_string(statement.failure);
  for (size_t i = 0; i < kMaxFailureValues; ++i) {
    ir::Expr value = i < statement.values.size() ? statement.values[i] : nullptr;
    code += ", " + (value != nullptr ? to_cell(value->type, out_(value)) : "0");
  }
  out_.line(code + ");");
}

void StatementWriter::make_room(const Statement& statement) {
  const ir::Array* array = statement.array;
  if (array == nullptr || array->place == ir::Array::Registers) return;
  const bool fills = statement.kind == Statement::Fill;
  const std::string length = out_(fills ? statement.vector->span : statement.values[0]);
  if (array->place == ir::Array::Output) {
    return out_.line("CHECK_OUTPUT(" + std::to_string(array->output) + ", " + length + ");");
  }
  bool keep = !fills;
  for (ir::Expr node : fills ? nodes_of(formulas_of(*statement.vector)) : statement.values) {
    keep = keep || (node->vector != nullptr && node->vector->array == array);
  }
  out_.line("RESERVE(" + out_.array(array) + ", " + length + (keep ? ", 1);" : ", 0);"));
}

void StatementWriter::write_loop(const Statement& statement, const Extent& extent) {
  const ir::Vector& vector = *statement.vector;
  if (statement.kind == Statement::Reduce) {
    return loops_.reduce(vector, extent, *statement.reduction, "state");
  }
  if (vector.keep != nullptr) out_.line("long kept = 0;");
  loops_.each(vector, extent, [&](const std::string& position, const std::string& value) {
    out_.store(statement.array, vector.keep != nullptr ? "kept++" : position, value);
  });
  if (!statement.targets.empty()) out_.line(out_(statement.targets[0]) + " = kept;");
}

void StatementWriter::write_whole(const Statement& statement) {
  const Extent all{"0", out_(statement.vector->span)};
  const ir::Reduction* reduction = statement.reduction;
  out_.open();
  if (reduction != nullptr)
    out_.line(reduction->state + " state = " + reduction->name + "_start();");
  write_loop(statement, all);
  if (reduction != nullptr) {
    out_.line(out_(statement.targets[0]) + " = " + reduction->name + "_result(state);");
  }
  out_.close();
}

void StatementWriter::write_stage(const Statement& statement, size_t number) {
  const std::string suspend = "SUSPEND(" + std::to_string(number) + ");";
  out_.open("if (!resume)");
  make_room(statement);
  if (plan_.stages[number - 1].always) {
    out_.line(suspend);
  } else {
    out_.line("if (" + out_(statement.vector->span) +
              " >= " + std::to_string(static_cast<int>(plan_.long_length)) + ") " + suspend);
    write_whole(statement);
  }
  out_.close();
  out_.open("else");
  if (const ir::Reduction* reduction = statement.reduction) {
    out_.line("MERGE_PIECES(" + reduction->name + ", " + reduction->state + ", " +
              out_(statement.targets[0]) + ");");
  }
  out_.line("resume = 0;");
  out_.close();
}

}  // namespace clmonte::codegen
