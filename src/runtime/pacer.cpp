#include "runtime/pacer.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "runtime/hooks.h"

namespace clmonte {
namespace {

// Instructions a second for one compute unit. A consumer card does about this in doubles.
constexpr double kGpuUnitSpeed = 1e10;
constexpr double kCpuUnitSpeed = 2e9;
constexpr double kSecondsToStart = 2e-5;

// What goes by the guess gets only these shares of a piece's time, since the guess may be far off.
constexpr double kUntimedShare = 0.5;
constexpr double kFirstShare = 0.125;
constexpr double kMarkerShare = 0.25;

// The first elements may be cheaper than the rest, as missing values are.
constexpr double kMostGrowth = 8;

// A chunk grows by at most the first factor, and shrinks by the second when its fuel runs out.
constexpr double kMostChunkGrowth = 64;
constexpr double kChunkShrinkage = 16;

// Windows ends a launch after 2 s. One warp for each compute unit, which is this share of the tasks
// that fill a GPU, takes no longer than one task does.
constexpr double kLongestWatchedLaunch = 1.2;
constexpr double kLeastFilling = 1.0 / 16;

// A task that needs longer than this gets a kernel that can pause, which takes time to build.
constexpr double kLongestLaunch = 3 * kLaunchSeconds;

// The first fuel lasts this long by the guess. A card with few units for doubles is far slower than
// the guess, so a GPU starts with little.
constexpr double kFirstGpuSeconds = 0.05;
constexpr double kFirstPauseSeconds = 0.02;
constexpr double kMostFuelGrowth = 16;
constexpr double kMostPauseChange = 4;
constexpr double kMostFuel = 1e15;
constexpr double kFuelForFewRounds = 200;

}  // namespace

Pacer::Pacer(const DeviceInfo& device, const Queue& queue)
    : queue_(queue),
      guessed_speed_(static_cast<double>(device.compute_units) *
                     (device.is_gpu ? kGpuUnitSpeed : kCpuUnitSpeed)),
      has_watchdog_(device.has_watchdog),
      piece_seconds_(kLaunchSeconds) {}

void Pacer::run(const Workload& workload, const std::function<void(size_t, size_t)>& launch) {
  const double guess = piece_seconds_ * guessed_speed_ / std::max(workload.unit_work, 1.0);
  const bool is_short = static_cast<double>(workload.units) <= kUntimedShare * guess;
  double size = (is_short ? kUntimedShare : kFirstShare) * guess;
  for (size_t first = 0; first < workload.units;) {
    const size_t left = workload.units - first;
    const size_t count = std::min(
        {std::max(static_cast<size_t>(std::min(size, static_cast<double>(left))), workload.fewest),
         workload.most, left});
    if (count == left) {
      launch(first, count);
      return queued(static_cast<double>(count) * workload.unit_work);
    }
    if (first == 0) queue_.finish();  // earlier work is not to be timed
    const auto start = std::chrono::steady_clock::now();
    launch(first, count);
    ++pieces_launched_;
    queue_.finish();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    check_interrupt();
    first += count;
    size = static_cast<double>(count) * std::min(piece_seconds_ / taken.count(), kMostGrowth);
  }
}

// Waiting for the marker before the last leaves the device with work, so it never idles.
void Pacer::queued(double work) {
  ++pieces_launched_;
  seconds_since_marker_ += kSecondsToStart + work / guessed_speed_;
  if (seconds_since_marker_ < kMarkerShare * piece_seconds_) return;
  seconds_since_marker_ = 0;
  if (const auto earlier = std::exchange(marker_, queue_.mark())) queue_.wait(earlier.get());
  check_interrupt();
}

void ChunkSize::guess(const Pacer& pacer, double task_work, double at_most) {
  if (tasks_ != 0) return;
  is_watched_ = pacer.has_watchdog();
  const double seconds = (is_watched_ ? kFirstShare : 1) * kLaunchSeconds;
  tasks_ = std::min(seconds * pacer.guessed_speed() / task_work, at_most);
}

double ChunkSize::tasks_towards(double filling) const {
  const double least = std::ceil(kLeastFilling * filling);
  return std::max(tasks_, is_watched_ ? std::clamp(most_safe_, least, filling) : filling);
}

void ChunkSize::took(double count, double seconds) {
  const double fitting = count * std::min(kLaunchSeconds / seconds, kMostChunkGrowth);
  // A last chunk that was short and quick says nothing against the size.
  tasks_ = seconds < kLaunchSeconds && count < tasks_ ? std::max(tasks_, fitting) : fitting;
  const double safe = count * std::min(kLongestWatchedLaunch / seconds, kMostChunkGrowth);
  most_safe_ = seconds < kLongestWatchedLaunch ? std::max(most_safe_, safe) : safe;
}

void ChunkSize::ran_out_of_fuel(double count) { tasks_ = count / kChunkShrinkage; }

Fuel::Fuel(double item_speed, bool is_gpu)
    : until_failure_(item_speed * (is_gpu ? kFirstGpuSeconds : kLongestLaunch)),
      until_pause_(item_speed * kFirstPauseSeconds) {}

void Fuel::pause_often() {
  pauses_often_ = true;
  until_pause_ = kFuelForFewRounds;
}

int64_t Fuel::amount(bool can_pause) const {
  return static_cast<int64_t>(std::min(can_pause ? until_pause_ : until_failure_, kMostFuel));
}

bool Fuel::add(double seconds) {
  if (seconds > kLongestLaunch / 2) return false;
  until_failure_ *= std::min(kLongestLaunch / seconds, kMostFuelGrowth);
  return true;
}

void Fuel::paused_after(double seconds) {
  if (pauses_often_) return;
  until_pause_ *= std::clamp(kLaunchSeconds / seconds, 1 / kMostPauseChange, kMostPauseChange);
}

}  // namespace clmonte
