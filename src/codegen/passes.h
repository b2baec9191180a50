// The passes that turn a program of lazy vectors into one of plain loops, in the order they run.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "ir/program.h"

namespace clmonte::codegen {

// That one compute unit of a GPU runs at a time, in a kernel that takes many registers.
constexpr size_t kItemsPerUnit = 512;

// What the planner and the writers need to know about the device.
struct Target {
  bool is_gpu = false;
  int lanes = 1;
  size_t compute_units = 1;
  size_t largest_group = 1;
  size_t local_bytes = 0;
  size_t warp = 1;                // how many work items can swap values without a barrier
  bool unrolls = true;            // whether the driver may unroll loops as it sees fit
  size_t parameter_bytes = 1024;  // for all of a kernel's arguments

  // How many work items keep the device busy, and the instructions a second of one: first guesses.
  size_t items_at_once() const { return compute_units * (is_gpu ? kItemsPerUnit : 1); }
  double item_speed() const { return is_gpu ? 2e8 : 2e9; }
};

using VectorSet = std::unordered_set<const ir::Vector*>;

// Drops whatever reaches no output, failure or stream.
void remove_dead_code(ir::Program& program);

// The vectors that must be, or are better, kept in memory than computed by each consumer.
VectorSet choose_stored(const ir::Program& program, const Target& target, double task_count);

// Adds the vectors that would otherwise see a later write to an array that they read.
void store_overwritten(const ir::Program& program, VectorSet& stored);

// Inlines vectors into their consumers, which then read only inputs and arrays.
class Fuser {
 public:
  explicit Fuser(ir::Program& program) : program_(program) {}

  ir::Expr fuse(ir::Expr x);
  // A Map or Filter with the same elements.
  const ir::Vector* fuse(const ir::Vector* vector);
  // Also replaces each Define with a Fill if its vector is in `stored`, and drops the others.
  void fuse(ir::Block& block, const VectorSet& stored);

 private:
  void store(ir::Statement& definition);

  ir::Program& program_;
  std::unordered_map<const ir::Vector*, const ir::Vector*> fused_;
};

// Replaces a copy of a long input, in which few elements are then changed, with those changes.
void patch_inputs(ir::Program& program);

// Has neighbouring reductions of one length share a loop, unless they are in `alone`.
constexpr size_t kMaxMerged = 4;
void merge_reductions(ir::Block& block, const std::unordered_set<const ir::Statement*>& alone);

}  // namespace clmonte::codegen
