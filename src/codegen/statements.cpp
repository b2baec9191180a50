#include "codegen/statements.h"

#include <algorithm>
#include <cmath>

#include "ir/walk.h"

namespace clmonte::codegen {

using ir::Statement;

namespace {

// From the values of a Seed.
std::string new_stream(Writer& out, const std::vector<ir::Expr>& values) {
  std::string from = out(values[0]);
  if (values.size() == 6) {
    for (size_t k = 1; k < 6; ++k) from += ", " + out(values[k]);
    return "stream_of(" + from + ")";
  }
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
  if (dealt_ != nullptr && dealt_->end_check == &statement) return;
  if (together()) wait_for(Accesses::first_of(statement));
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
      if (!is_split(statement)) return write_whole(statement);
      return statement.kind == Statement::Fill ? split_fill(statement) : split_reduce(statement);
    case Statement::Call:
      return write_call(statement);
    case Statement::Store:
      return write_store(statement);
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
      return is_split(statement) ? split_rounds(statement) : write_repeat(statement);
    case Statement::Scope:
      return write_scope(statement);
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
  Accesses other_way = pending_;
  out_.open("if (" + condition + ")");
  write(statement.body);
  out_.close();
  if (!statement.otherwise.empty()) {
    std::swap(pending_, other_way);
    out_.open("else");
    write(statement.otherwise);
    out_.close();
  }
  pending_.add(other_way);
}

void StatementWriter::write_scope(const Statement& scope) {
  if (functions_ != nullptr && dealt_ == nullptr && functions_->is_wanted(scope)) {
    return write_as_function(scope);
  }
  out_.open();
  write(scope.body);
  out_.close();
  if (labels_.count(&scope) != 0) out_.line(label(&scope) + ":;");
  pending_.add(pending_at_exits_[&scope]);
}

void StatementWriter::write_exit(const Statement& statement) {
  if (rounds_ != nullptr && rounds_->scopes.count(statement.scope) == 0)
    out_.line("GIVE_UP_IF(1);");
  pending_at_exits_[statement.scope].add(pending_);
  out_.line("goto " + label(statement.scope) + ";");
}

void StatementWriter::write_fail(const Statement& statement) {
  std::string code = dealt_ != nullptr
                         ? "FAIL_ROUND(" + out_(dealt_->targets[0]) + ", " + label(dealt_) + ", "
                         : "FAIL(";
  // Each call of a function has failures of its own.
  code += functions_ == nullptr ? amount(statement.failure) : std::to_string(statement.failure);
  for (size_t i = 0; i < kMaxFailureValues; ++i) {
    ir::Expr value = i < statement.values.size() ? statement.values[i] : nullptr;
    code += ", " + (value != nullptr ? to_cell(value->type, out_(value)) : "0");
  }
  out_.line(code + ");");
}

void StatementWriter::make_room(const Statement& statement) {
  const ir::TaskArray* array = statement.array;
  if (array == nullptr || array->place == ir::TaskArray::Registers) return;
  if (fills_part(statement) || out_.is_local(array) || plan_.placement.fixed.count(array) != 0)
    return;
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
  const std::string reserve = "RESERVE(" + out_.array(array) + ", " + length;
  if (!keep || !together()) return out_.line(reserve + (keep ? ", 1);" : ", 0);"));
  // The group shares the copy.
  const Accesses unmoved = pending_;
  out_.open("if (" + length + " > " + out_.array(array) + ".room)");
  write_barrier();
  out_.line(reserve + ", 1);");
  write_barrier();
  out_.close();
  pending_ = unmoved;
}

void StatementWriter::write_store(const Statement& statement) {
  const std::string position = out_(statement.values[0]);
  const std::string value = out_(statement.values[1]);
  if (together() && statement.array->place != ir::TaskArray::Registers) {
    wait_for(Accesses::write_to(statement.array, true));
    out_.line("if (ME == 0)");
  }
  out_.store(statement.array, position, value);
}

void StatementWriter::write_call(const Statement& statement) {
  out_.bindings().include(statement.routine->header);
  charge(statement, plan_.group.size);
  std::string code = statement.routine->name + "(CELLS(" + out_.array(statement.array) + ")";
  for (size_t i = 1; i < statement.values.size(); ++i) {
    ir::Expr value = statement.values[i];
    if (!value->positional) {
      code += ", " + out_(value);
    } else if (value->vector->kind == ir::Vector::Read) {
      code += ", INPUT_CELLS(" + out_.bindings().input(value->vector->input) + ")";
    } else {
      code += ", CELLS(" + out_.array(value->vector->array) + ")";
    }
  }
  out_.line(code + ", jumps);");
}

void StatementWriter::charge(const Statement& statement, size_t sharers) {
  for (const Statement* other :
       statement.kind == Statement::Reduce ? statement.body : ir::Block{}) {
    charge(*other, sharers);
  }
  if (plan_.meters.count(&statement) == 0 || dealt_ != nullptr) return;
  const std::string count =
      out_(statement.vector != nullptr ? statement.vector->span : statement.values[0]);
  const auto cost = static_cast<int>(plan_.meters.at(&statement));
  // What a round of a loop costs may follow from lengths.
  const std::string each = statement.kind == Statement::Loop ? amount(cost) : std::to_string(cost);
  out_.line("fuel -= " + count + " * " + each + (sharers > 1 ? " / GROUP;" : ";"));
}

// The vector that a Fill has just stored.
const ir::Vector& StatementWriter::stored_form(const Statement& fill) {
  ir::Expr length = fill.vector->span;
  const ir::Vector* view = program_.view(fill.array, length, fill.vector->range);
  return *program_.map(length, program_.at(view, program_.position()));
}

// Stores the running totals of `items`, which start from `state`.
void StatementWriter::write_running(const Statement& statement, const ir::Vector& items,
                                    const Extent& extent) {
  const std::string& name = statement.reduction->name;
  loops_.each_in_order(items, extent, [&](const std::string& position, const std::string& value) {
    out_.line("state = " + name + "_add(state, " + value + ");");
    out_.store(statement.array, position, name + "_result(state)");
  });
}

void StatementWriter::write_loop(const Statement& statement, const Extent& extent) {
  const ir::Vector& vector = *statement.vector;
  if (statement.kind == Statement::Reduce) {
    return loops_.reduce({{vector, *statement.reduction, "state"}}, extent);
  }
  const std::string offset = fills_part(statement) ? out_(statement.values[0]) + " + " : "";
  loops_.each(vector, extent, [&](const std::string& position, const std::string& value) {
    out_.store(statement.array, vector.keep != nullptr ? "kept++" : offset + position, value);
  });
}

// Declares a state for a Reduce, and for each that shares its loop.
std::vector<Total> StatementWriter::start_totals(const Statement& reduce) {
  std::vector<Total> totals;
  for (size_t i = 0; i <= reduce.body.size(); ++i) {
    const Statement& one = i == 0 ? reduce : *reduce.body[i - 1];
    if (together()) wait_for(Accesses::first_of(one));
    totals.push_back({*one.vector, *one.reduction, "state" + std::to_string(i)});
    out_.line(one.reduction->state + " " + totals[i].state + " = " + one.reduction->name +
              "_start();");
  }
  return totals;
}

void StatementWriter::finish_totals(const Statement& reduce, const std::vector<Total>& totals) {
  for (size_t i = 0; i < totals.size(); ++i) {
    const Statement& one = i == 0 ? reduce : *reduce.body[i - 1];
    out_.line(out_(one.targets[0]) + " = " + one.reduction->name + "_result(" + totals[i].state +
              ");");
  }
}

void StatementWriter::write_whole(const Statement& statement) {
  const ir::Vector& vector = *statement.vector;
  const Extent all{"0", out_(vector.span)};
  charge(statement, 1);
  out_.open();
  if (statement.kind == Statement::Reduce) {
    const std::vector<Total> totals = start_totals(statement);
    loops_.reduce(totals, all);
    finish_totals(statement, totals);
  } else if (const ir::Reduction* reduction = statement.reduction) {
    out_.line(reduction->state + " state = " + reduction->name + "_start();");
    write_running(statement, vector, all);
  } else {
    if (vector.keep != nullptr) out_.line("long kept = 0;");
    write_loop(statement, all);
    if (vector.keep != nullptr) out_.line(out_(statement.targets[0]) + " = kept;");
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
