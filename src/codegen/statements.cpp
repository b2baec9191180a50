#include "codegen/statements.h"

#include <algorithm>
#include <cmath>

#include "ir/walk.h"

namespace clmonte::codegen {

using ir::Statement;

namespace {

// From the values of a Seed.
std::string new_stream(Writer& out, const std::vector<ir::Expr>& values) {
  const std::string from = out(values[0]);
  if (values[0]->type != ir::Type::Stream) return "stream_from_seed(" + from + ")";
  return values.size() == 1 ? from : "substream(" + from + ", " + out(values[1]) + ", jumps)";
}

}  // namespace

std::string StatementWriter::StopSpan::holds_resume() const {
  return "(resume >= " + std::to_string(first) + " && resume <= " + std::to_string(last) + ")";
}

StatementWriter::StopSpan StatementWriter::stops_in(const ir::Block& block) const {
  StopSpan span;
  if (plan_.stops.empty()) return span;
  for_each_statement(block, [&](const Statement& statement) {
    const auto found = plan_.stops.find(&statement);
    if (found == plan_.stops.end()) return;
    if (span.last == 0) span.first = found->second;
    span.last = found->second;
  });
  return span;
}

// Resuming walks down to its stop through conditions. A goto into a loop would be shorter, but
// OpenCL leaves irreducible control flow to the driver.
void StatementWriter::write(const ir::Block& block) {
  const bool resumable = stops_in(block).last != 0;
  bool skipping = false;
  for (Statement* statement : block) {
    const StopSpan span = resumable ? stops_in({statement}) : StopSpan{};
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
      if (const Stage* stage = plan_.stage_of(statement)) return write_stage(*stage);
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
      const bool pair = statement.sampler->spacing == ir::Spacing::Pair;
      if (counts_steps_) out_.line(pair ? "steps += 2;" : "steps += 1;");
      const std::string value = out_.draw(*statement.sampler, "stream", values);
      return out_.line(out_(statement.targets[0]) + " = " + value + ";");
    }
    case Statement::Skip:
      uses_stream_ = true;
      out_.line(out_(statement.targets[0]) + " = stream;");
      if (counts_steps_) out_.line("steps += " + out_(values[0]) + ";");
      // A few steps cost less than a jump, and the draw takes the same ones anyway.
      if (values[0]->kind == ir::Node::Constant && values[0]->value <= 6) {
        for (int i = 0; i < values[0]->value; ++i) out_.line("stream_next(&stream);");
        return;
      }
      return out_.line("stream_skip(&stream, " + out_(values[0]) + ", jumps);");
    case Statement::Seed:
      uses_stream_ = true;
      return out_.line("stream = " + new_stream(out_, values) + ";");
    case Statement::If:
      if (limited_ != nullptr && limited_->step_check == &statement) return write_step_check();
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
      return write_exit(statement);
    case Statement::Fail:
      return write_fail(statement);
  }
}

std::string StatementWriter::label(const Statement* scope) {
  return labels_.emplace(scope, "exit" + std::to_string(labels_.size())).first->second;
}

// It may follow from lengths, so it is a parameter: new sizes must not change the source.
std::string StatementWriter::amount(double value) {
  return out_(program_.parameter(ir::Type::Index, std::ceil(value)));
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
  const StopSpan span = stops_in(statement.body);
  if (span.last != 0 || stops_in(statement.otherwise).last != 0) {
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

void StatementWriter::write_exit(const Statement& statement) {
  if (rounds_ != nullptr && rounds_->scopes.count(statement.scope) == 0)
    out_.line("GIVE_UP_IF(1);");
  out_.line("goto " + label(statement.scope) + ";");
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
  const ir::TaskArray* array = statement.array;
  if (array == nullptr || array->place == ir::TaskArray::Registers) return;
  const bool fills = statement.kind == Statement::Fill;
  const std::string length = out_(fills ? statement.vector->span : statement.values[0]);
  if (array->place == ir::TaskArray::Output) {
    return out_.line("CHECK_OUTPUT(" + std::to_string(array->output) + ", " + length + ");");
  }
  if (rounds_ != nullptr && rounds_->shared.count(array) != 0) {
    out_.line("GIVE_UP_IF(" + length + " > " + out_.array(array) + ".room);");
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
  if (plan_.meters.count(&statement) != 0) {
    const auto cost = static_cast<int>(plan_.meters.at(&statement));
    out_.line("fuel -= " + all.end + " * " + std::to_string(cost) + ";");
  }
  out_.open();
  if (reduction != nullptr)
    out_.line(reduction->state + " state = " + reduction->name + "_start();");
  write_loop(statement, all);
  if (reduction != nullptr) {
    out_.line(out_(statement.targets[0]) + " = " + reduction->name + "_result(state);");
  }
  out_.close();
}

void StatementWriter::write_stage(const Stage& stage) {
  const Statement& statement = *stage.statement;
  const std::string suspend = "SUSPEND(" + std::to_string(plan_.stops.at(&statement)) + ");";
  out_.open("if (!resume)");
  make_room(statement);
  if (stage.always) {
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
