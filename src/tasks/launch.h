// The launches that take one chunk of tasks to their end or their first failure.
#pragma once

#include <array>
#include <chrono>
#include <vector>

#include "codegen/task_arguments.h"
#include "codegen/task_plan.h"
#include "ops/array.h"
#include "rng/mrg31k3p.h"
#include "tasks/kernel_inputs.h"

namespace clmonte::tasks {

// As FAIL() in tasks.cl writes it.
struct FailureRecord {
  int64_t task;
  int64_t number;
  std::array<int64_t, codegen::kMaxFailureValues> cells;
};

// The outputs of consecutive tasks. Task t's values in output k start at t * rooms[k].
struct Chunk {
  int64_t first;
  int64_t count;
  std::vector<Array> outputs;
  std::vector<int64_t> rooms;
};

// What running a plan has taught, for its later chunks and calls. No result depends on it.
struct Experience {
  Experience(const codegen::TaskPlan& plan, const codegen::Target& target);

  int64_t scratch_cells;
  int64_t helper_cells;
  Fuel fuel;
  uint64_t unshared = 0;  // a bit for each stop, modulo 64, whose helpers gave up
  ChunkSize chunk_size;
  std::vector<int64_t> rooms = {};
};

// What the chunks of a call have in common. Task t draws from the stream that is t after `seed`.
struct Setup {
  Context& context;
  const codegen::TaskPlan& plan;
  DeviceProgram& program;
  KernelInputs inputs;
  StreamState seed;
  Experience& learnt;

  size_t memory_budget() const;
  // What a task needs beside its outputs.
  double task_bytes() const;
};

// A field for each of the arguments that all kernels of a task have.
struct TaskArguments {
#define BUFFER_FIELD(type, name) Buffer name;
#define VALUE_FIELD(type, name) cl_##type name = 0;
  CLMONTE_TASK_ARGUMENTS(BUFFER_FIELD, VALUE_FIELD)
#undef BUFFER_FIELD
#undef VALUE_FIELD

  std::vector<Arg> in_order() const;
};

class Launch {
 public:
  Launch(const Setup& setup, const Chunk& chunk);

  // Returns the failures, lowest task first.
  std::vector<FailureRecord> run();
  double longest_wait() const { return longest_wait_; }

 private:
  // As in tasks.cl.
  struct Status {
    int32_t failures, waiting, paused, gave_up;
  };

  void lay_out_more_outputs();
  void copy_more_outputs();
  void run_groups();
  void run_whole_tasks();
  void run_to_stops();
  void control(int32_t stage);
  void share_elements(const codegen::Stage& stage);
  void share_rounds(const codegen::Stage& stage);
  size_t group_for(const std::string& kernel, size_t wanted) const;
  void start(const std::string& kernel, size_t items, size_t group_size);
  // Reads the status, and returns the seconds since it was written.
  double wait();
  void write_status();

  const Setup& setup_;
  Experience& learnt_;
  Context& context_;
  const codegen::TaskPlan& plan_;
  const Chunk& chunk_;
  size_t count_;
  Status status_ = {};
  std::chrono::steady_clock::time_point written_;
  double longest_wait_ = 0;
  int64_t stamps_used_ = 0;
  TaskArguments arguments_;
  Buffer more_outputs_;  // see TaskPlan::output_arguments
  std::vector<int64_t> more_places_;
};

}  // namespace clmonte::tasks
