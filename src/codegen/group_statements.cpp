// Writes the statements that the work items of a task's group split, with the macros of groups.cl.
#include <algorithm>

#include "codegen/statements.h"
#include "ir/walk.h"

namespace clmonte::codegen {

using ir::Statement;

namespace {

std::string macro(const char* name, const Total& total, size_t slot) {
  return std::string(name) + "(" + total.reduction.name + ", " + total.reduction.state + ", " +
         total.state + ", " + std::to_string(slot) + ");";
}

}  // namespace

bool StatementWriter::is_split(const Statement& statement) const {
  if (!together()) return false;
  if (statement.kind == Statement::Fill) return statement.array->place != ir::TaskArray::Registers;
  return plan_.group.split.count(&statement) != 0;
}

void StatementWriter::write_barrier() {
  out_.line("SYNC(" + std::to_string(++barriers_) + ");");
  pending_ = {};
}

void StatementWriter::wait_for(const Accesses& next) {
  if (pending_.clashes_with(next)) write_barrier();
  pending_.add(next);
}

// A work item takes a run of elements, in multiples of `unit`, or without one every GROUP-th.
Extent StatementWriter::share_of(const Statement& statement, int unit) {
  const std::string length = out_(statement.vector->span);
  if (unit == 0) return {"ME", length, "GROUP", false, plan_.group.size};
  out_.line("GROUP_RUN(" + length + ", " + std::to_string(unit) + ");");
  return {"begin", "end", "", false, plan_.group.size};
}

void StatementWriter::split_fill(const Statement& fill) {
  charge(fill, plan_.group.size);
  out_.open();
  if (fill.vector->keep != nullptr) {
    split_filter(fill);
  } else if (fill.reduction != nullptr) {
    split_running(fill);
  } else {
    write_loop(fill, share_of(fill, run_unit(fill)));
  }
  out_.close();
}

// Each work item counts what its run keeps, and so learns where that goes.
void StatementWriter::split_filter(const Statement& fill) {
  const ir::Vector& vector = *fill.vector;
  const Extent run = share_of(fill, std::max(run_unit(fill), 1));
  const Total kept{*program_.map(vector.span, vector.keep), ir::find_reduction("count"), "kept"};
  out_.line("long kept = 0;");
  loops_.reduce({kept}, run);
  scan_across(kept);
  out_.line(out_(fill.targets[0]) + " = SCANNED_COUNT;");
  write_loop(fill, run);
  pending_ = Accesses::all_of(fill);
}

// Each work item stores its run and totals it, and then starts again from the totals before it.
void StatementWriter::split_running(const Statement& fill) {
  const Extent run = share_of(fill, std::max(run_unit(fill), 1));
  const std::string& name = fill.reduction->name;
  out_.line(fill.reduction->state + " state = " + name + "_start();");
  loops_.each(*fill.vector, run, [&](const std::string& position, const std::string& value) {
    out_.store(fill.array, position, value);
    out_.line("state = " + name + "_add(state, " + value + ");");
  });
  scan_across({*fill.vector, *fill.reduction, "state"});
  write_running(fill, stored_form(fill), run);
  pending_ = Accesses::write_to(fill.array, false);
}

void StatementWriter::split_reduce(const Statement& reduce) {
  charge(reduce, plan_.group.size);
  out_.open();
  const std::vector<Total> totals = start_totals(reduce);
  loops_.reduce(totals, share_of(reduce, run_unit(reduce)));
  // The count of a mean is mostly known, and then only its sum travels.
  std::vector<Total> moved;
  for (const Total& total : totals) {
    const bool is_counted = total.reduction.name == "mean" && total.vector.keep == nullptr;
    if (is_counted) out_.line(total.state + ".count = " + out_(total.vector.span) + ";");
    moved.push_back(
        is_counted ? Total{total.vector, ir::find_reduction("sum"), total.state + ".sum"} : total);
  }
  merge_across(moved);
  finish_totals(reduce, totals);
  out_.close();
}

// Gives every work item the merge of all their states.
void StatementWriter::merge_across(const std::vector<Total>& totals) {
  const size_t batch = plan_.warp > 1 ? totals.size() : 1;
  for (size_t first = 0; first < totals.size(); first += batch) {
    out_.line("TURN_ROOM;");
    for (size_t i = 0; i < batch; ++i) out_.line(macro("SHOW_TOTAL", totals[first + i], i));
    if (plan_.group.size > plan_.warp) write_barrier();
    if (plan_.warp == 1) {
      out_.line(macro("FOLD_TOTALS", totals[first], 0));
      write_barrier();
    }
    for (size_t i = 0; i < batch; ++i) out_.line(macro("MERGE_TOTALS", totals[first + i], i));
  }
}

// Gives every work item the merge of the states of those before it.
void StatementWriter::scan_across(const Total& total) {
  out_.line("TURN_ROOM;");
  out_.line(macro("SHOW_RUNNING", total, 0));
  write_barrier();
  out_.line(macro("MERGE_EARLIER", total, 0));
}

// Each work item runs every GROUP-th round by itself. Of the rounds that fail, the first counts.
void StatementWriter::split_rounds(const Statement& loop) {
  wait_for(Accesses::all_of(loop));
  charge(loop, plan_.group.size);
  bool may_fail = false;
  for_each_statement(loop.body, [&](auto& part) { may_fail |= part.kind == Statement::Fail; });
  const std::string counter = out_(loop.targets[0]);
  const std::string count = out_(loop.values[0]);
  out_.open();
  if (may_fail) out_.line("WATCH_ROUNDS;");
  out_.line("COSTLY_LOOP");
  out_.open("for (" + counter + " = ME; " + counter + " < " + count + "; " + counter +
            " += GROUP)");
  dealt_ = &loop;
  write(loop.body);
  dealt_ = nullptr;
  out_.close();
  if (may_fail) {
    out_.line(label(&loop) + ": first_lost = lost;");
    const ir::Vector& unused = *program_.map(loop.values[0], loop.targets[0]);
    merge_across({{unused, ir::find_reduction("index_min"), "first_lost"}});
    out_.line("FAIL_IF_LOST;");
  }
  out_.close();
  write_exit(*loop.end_check->otherwise[0]);
}

}  // namespace clmonte::codegen
