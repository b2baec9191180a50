// Writes a Scope as a device function and its call. The two pass a struct of values.
#include <algorithm>

#include "codegen/statements.h"

namespace clmonte::codegen {
namespace {

using ir::TaskArray;

// The text that hands values over, on both sides of the call.
struct Handover {
  std::string fields;
  std::string on_entry;
  std::string on_return;
  std::vector<std::string> before_call;
  std::vector<std::string> after_call;

  // What is `outer` to the caller is `inner` in the function.
  void pass(const std::string& type, const std::string& inner, const std::string& outer) {
    fields += "  " + type + " " + inner + ";\n";
    on_entry += "  " + type + " " + inner + " = io->" + inner + ";\n";
    before_call.push_back("io." + inner + " = " + outer + ";");
  }

  void pass_back(const std::string& inner, const std::string& outer) {
    on_return += "  io->" + inner + " = " + inner + ";\n";
    after_call.push_back(outer + " = io." + inner + ";");
  }

  void share(const std::string& type, const std::string& inner, const std::string& outer) {
    pass(type, inner, outer);
    pass_back(inner, outer);
  }

  void share_registers(const TaskArray& array, const std::string& inner, const std::string& outer,
                       bool is_private) {
    const std::string length = std::to_string(std::max(array.capacity, 1));
    const std::string declaration =
        "  " + (c_type(array.type) + (" " + inner)) + "[" + length + "];\n";
    on_entry += declaration;
    if (is_private) return;
    const std::string each = "for (int i = 0; i < " + length + "; ++i) ";
    fields += declaration;
    on_entry += "  " + each + inner + "[i] = io->" + inner + "[i];\n";
    before_call.push_back(each + "io." + inner + "[i] = " + outer + "[i];");
    on_return += "  " + each + "io->" + inner + "[i] = " + inner + "[i];\n";
    after_call.push_back(each + outer + "[i] = io." + inner + "[i];");
  }
};

// What the macros of tasks.cl take from the code around them.
void pass_context(Handover& text, const TaskPlan& plan, const Target& target) {
  if (!target.is_gpu && plan.group.size == 1) text.pass("long", "runner", "runner");
  text.pass("long", "task", "task");
  text.pass("__global long*", "scratch", "scratch");
  text.share("Stream", "stream", "stream");
  text.share("long", "scratch_used", "scratch_used");
  text.fields += "  long fuel;\n";
  text.pass_back("fuel", "fuel");
  if (plan.shares_rounds()) {
    text.pass("int", "helping", "helping");
    text.pass("long", "helper", "helper");
    text.share("long", "steps", "steps");
  } else {
    text.on_entry += "  const int helping = 0;\n";
  }
  if (plan.group.size > 1) {
    text.pass("__local long*", "room", "room");
    text.share("int", "side", "side");
  }
}

void pass_variables(Handover& text, Writer& inner, Writer& outer, const Mentions& mentions,
                    const ir::Statement& scope, const ScopeInputs& inputs) {
  for (ir::Expr variable : inner.variables()) {
    const std::string type = c_type(variable->type);
    if (inputs.changes(variable) && mentions.is_within(variable, scope)) {
      const bool is_stream = variable->type == ir::Type::Stream;
      text.on_entry +=
          "  " + type + " " + inner(variable) + (is_stream ? " = stream;\n" : " = 0;\n");
      continue;
    }
    text.pass(type, inner(variable), outer(variable));
    if (inputs.changes(variable)) text.pass_back(inner(variable), outer(variable));
  }
  for (ir::Expr parameter : inner.bindings().parameters()) {
    text.pass(c_type(parameter->type), inner(parameter), outer(parameter));
  }
  for (const ir::Input* input : inner.bindings().inputs()) {
    text.pass(pointer_type(*input), inner.bindings().input(*input), outer.bindings().input(*input));
  }
}

void pass_arrays(Handover& text, Writer& inner, Writer& outer, const Mentions& mentions,
                 const ir::Statement& scope, const TaskPlan& plan) {
  const bool has_helpers = plan.shares_rounds();
  for (const TaskArray* array : inner.arrays()) {
    const std::string name = inner.array(array);
    if (array->place == TaskArray::Registers) {
      const bool is_private = mentions.is_within(array, scope);
      text.share_registers(*array, name, is_private ? "" : outer.array(array), is_private);
    } else if (inner.is_local(array)) {
      text.pass("__local long*", name, outer.array(array));
    } else if (plan.placement.fixed.count(array) != 0) {
      text.pass("Slot", name, outer.array(array));
      text.on_entry += "  PLACE(" + name + ", false);\n";
    } else {
      text.share("Slot", name, outer.array(array));
      if (has_helpers) text.pass("bool", name + "_is_own", outer.array(array) + "_own");
      text.on_entry +=
          "  PLACE(" + name + ", " + (has_helpers ? name + "_is_own" : "false") + ");\n";
    }
  }
}

}  // namespace

void StatementWriter::write_as_function(const ir::Statement& scope) {
  Bindings bindings;
  Writer out(bindings, out_);
  LoopWriter loops(out, program_, loops_.target());
  StatementWriter inner(out, loops, program_, plan_, nullptr);
  inner.rounds_ = rounds_;
  inner.counts_steps_ = counts_steps_;
  Handover text;
  const ScopeInputs inputs(scope);
  for (ir::Expr given : inputs.given()) {
    const std::string name = out.fresh_name("x");
    out.bind(given, name);
    text.pass(c_type(given->type), name, out_(given));
  }
  inner.write(scope);
  uses_stream_ = uses_stream_ || inner.uses_stream_;
  out_.bindings().include_all(bindings);

  pass_context(text, plan_, loops_.target());
  pass_variables(text, out, out_, functions_->mentions(), scope, inputs);
  pass_arrays(text, out, out_, functions_->mentions(), scope, plan_);
  const std::string name =
      functions_->name_of(text.fields, text.on_entry + out.take() + text.on_return);
  if (together()) write_barrier();
  out_.open();
  out_.line(name + "_values io;");
  std::string line;
  for (const std::string& part : text.before_call) line += part + " ";
  out_.line(line + "io.done = false;");
  line = name + "(TASK_ARGUMENT_NAMES, &io); if (!io.done) LEAVE;";
  for (const std::string& part : text.after_call) line += " " + part;
  out_.line(line);
  out_.close();
  pending_ = inner.pending_;
}

}  // namespace clmonte::codegen
