// Keeps launches short and the queue shallow. A launch can't be stopped: a display's watchdog kills
// one that takes seconds, and after Ctrl-C the next call waits for all that was queued.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <utility>

#include "runtime/queue.h"

namespace clmonte {

// Well under a display driver's watchdog, and short enough for Ctrl-C.
constexpr double kLaunchSeconds = 0.2;

// Work that gives the same result wherever it is cut between two of its units.
struct Workload {
  size_t units;
  double unit_work;   // a rough count of instructions
  size_t fewest = 1;  // a smaller piece would end no sooner
  size_t most = std::numeric_limits<size_t>::max();
};

// Reading or writing a stored element takes about as long as this many instructions.
constexpr int kLoadCost = 10;

// Both ways to queue work may wait, and so throw on Ctrl-C. Write only to new arrays.
class Pacer {
 public:
  Pacer(const DeviceInfo& device, const Queue& queue);

  // Calls `launch(first, count)` on consecutive pieces. Short work is one piece, and is not timed.
  void run(const Workload& workload, const std::function<void(size_t, size_t)>& launch);

  // For a launch that is never long, as one pass over memory is not. Call it after the launch.
  void queued(double work);

  double guessed_speed() const { return guessed_speed_; }
  bool has_watchdog() const { return has_watchdog_; }
  // What a piece should take. With 0, which is for tests, pieces are as small as they may be.
  double swap_piece_seconds(double seconds) { return std::exchange(piece_seconds_, seconds); }
  size_t pieces_launched() const { return pieces_launched_; }

 private:
  const Queue& queue_;
  double guessed_speed_;  // instructions a second
  bool has_watchdog_;
  double piece_seconds_;
  size_t pieces_launched_ = 0;
  Handle<cl_event> marker_;
  double seconds_since_marker_ = 0;  // by the guess
};

// How many tasks to launch together, when only the clock can tell how long they take.
class ChunkSize {
 public:
  // Does nothing once there is a size. `task_work` is a rough count of instructions.
  void guess(const Pacer& pacer, double task_work, double at_most);
  double tasks() const { return tasks_; }
  // The same, raised to `filling`, which is the number of tasks that the device runs at once. Under
  // a watchdog that goes in measured steps: a card with few units for doubles is busy with far
  // fewer.
  double tasks_towards(double filling) const;

  // What became of a chunk of `count` tasks.
  void took(double count, double seconds);
  void ran_out_of_fuel(double count);

 private:
  double tasks_ = 0;
  bool is_watched_ = false;
  double most_safe_ = 0;  // under a watchdog, even if the time grows in proportion
};

// A kernel has no clock. So a loop that may be long counts its instructions against the work item's
// fuel, and fails or pauses when that is spent. The host's clock then corrects the amount.
class Fuel {
 public:
  // `item_speed` is a guess at the instructions a second of one work item.
  Fuel(double item_speed, bool is_gpu);

  // For tests: a loop that can pause does so every few rounds.
  void pause_often();

  int64_t amount(bool can_pause) const;

  // After a work item that can't pause ran out in a launch of `seconds`. False, with nothing added,
  // if that was already about as long as a launch may be.
  bool add(double seconds);
  // After work items paused in a launch of `seconds`.
  void paused_after(double seconds);

 private:
  double until_failure_;
  double until_pause_;
  bool pauses_often_ = false;
};

}  // namespace clmonte
