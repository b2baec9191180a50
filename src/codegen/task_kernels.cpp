// Puts a task's statements into kernels.
#include "codegen/statements.h"
#include "codegen/task_plan.h"

namespace clmonte::codegen {
namespace {

class TaskKernels {
 public:
  TaskKernels(TaskPlan& plan, ir::Program& program, const Target& target)
      : plan_(plan),
        program_(program),
        target_(target),
        out_(plan.bindings),
        loops_(out_, program, target),
        statements_(out_, loops_, plan) {}

  void write(ir::Expr task) {
    plan_.bindings.include("tasks");
    out_.line(out_(task) + " = first + task;");
    statements_.write(program_.body);
    const std::string body = out_.take();
    std::vector<std::string> stage_bodies;
    for (const Stage& stage : plan_.stages) stage_bodies.push_back(stage_body(*stage.statement));
    // Only now are all variables, parameters and inputs known.
    lay_out_variables();

    const bool interleaved = target_.is_gpu && plan_.stages.empty();
    std::string source = std::string("#define INTERLEAVED ") + (interleaved ? "1\n" : "0\n");
    source += std::string("#define DRAWS ") + (statements_.uses_stream() ? "1\n" : "0\n");
    if (!program_.uses_double()) source += "#define CLMONTE_FP64 0\n";
    source += plan_.bindings.preamble();
    if (plan_.stages.empty()) {
      source += kernel("tasks", "  BEGIN_TASKS\n" + declarations_ + body + "  END_TASKS\n");
    } else {
      source += kernel("control", "  BEGIN_CONTROL\n" + declarations_ + "  if (resume) {\n" +
                                      restore_ + "  }\n" + body + "  END_CONTROL\n" + save_);
    }
    for (size_t i = 0; i < stage_bodies.size(); ++i) {
      source += kernel("stage_" + std::to_string(i + 1),
                       "  BEGIN_STAGE\n" + declarations_ + restore_ + stage_bodies[i]);
    }
    plan_.source = std::move(source);
  }

 private:
  std::string kernel(const std::string& name, const std::string& body) const {
    std::string text = "\n__kernel void " + name + "(TASK_ARGUMENTS";
    for (const ir::Array* output : plan_.outputs) {
      text += std::string(", OUTPUT_ARGUMENTS(") + c_type(output->type) + ", " +
              std::to_string(output->output) + ")";
    }
    return text + plan_.bindings.signature() + ") {\n" + plan_.bindings.prologue() + body + "}\n";
  }

  std::string stage_body(const ir::Statement& statement) {
    const ir::Reduction* reduction = statement.reduction;
    if (reduction != nullptr) {
      out_.line(reduction->state + " state = " + reduction->name + "_start();");
    }
    out_.open("if (frame[0] == stage)");
    const std::string length = out_(statement.vector->span);
    if (target_.is_gpu && !draws(*statement.vector)) {
      statements_.write_loop(statement, {"worker", length, "workers", true});
    } else {
      out_.line("SHARE_RUN(" + length + ", " + std::to_string(ir::kBlockElements) + ");");
      statements_.write_loop(statement, {"begin", "end", "", true});
    }
    out_.close();
    if (reduction != nullptr) {
      out_.line(std::string(target_.is_gpu ? "KEEP_GROUP_PIECE(" : "KEEP_PIECE(") +
                reduction->name + ", " + reduction->state + ");");
    }
    return out_.take();
  }

  // A task's frame starts with the stage that it waits for.
  void declare(const std::string& type, const std::string& name, const std::string& suffix,
               size_t cells) {
    declarations_ += "  " + type + " " + name + suffix + ";\n";
    const bool is_array = suffix[0] == '[';
    const std::string slot = "(" + type + ", " + name + ", " +
                             std::to_string(1 + plan_.frame_cells) +
                             (is_array ? ", " + std::to_string(cells) : "") + ");\n";
    save_ += (is_array ? "  SAVE_ARRAY" : "  SAVE") + slot;
    restore_ += (is_array ? "  RESTORE_ARRAY" : "  RESTORE") + slot;
    plan_.frame_cells += cells;
  }

  void lay_out_variables() {
    declare("Stream", "stream", " = origin", 3);
    declare("long", "scratch_used", " = 0", 1);
    for (ir::Expr variable : out_.variables()) {
      const bool is_stream = variable->type == ir::Type::Stream;
      declare(c_type(variable->type), out_(variable), is_stream ? " = origin" : " = 0",
              is_stream ? 3 : 1);
    }
    for (const ir::Array* array : out_.arrays()) {
      if (array->place == ir::Array::Scratch) {
        declare("Slot", out_.array(array), " = {0, 0}", 1);
      } else {
        const size_t length = std::max(array->capacity, 1);
        declare(c_type(array->type), out_.array(array), "[" + std::to_string(length) + "]", length);
      }
    }
    ++plan_.frame_cells;
  }

  TaskPlan& plan_;
  ir::Program& program_;
  Target target_;
  Writer out_;
  LoopWriter loops_;
  StatementWriter statements_;
  std::string declarations_;
  std::string save_;
  std::string restore_;
};

}  // namespace

void write_task_kernels(TaskPlan& plan, ir::Program& program, ir::Expr task, const Target& target) {
  TaskKernels(plan, program, target).write(task);
}

}  // namespace clmonte::codegen
