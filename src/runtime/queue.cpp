#include "runtime/queue.h"

#include <algorithm>
#include <thread>

#include "runtime/hooks.h"
#include "runtime/process.h"

namespace clmonte {
namespace {

using std::chrono::microseconds;

// How long a wait polls without sleeping. A CPU device needs the core that would spin.
constexpr microseconds kGpuSpinTime{10000};
constexpr microseconds kCpuSpinTime{50};

// A nap is this share of the time waited so far, which bounds what oversleeping can add.
constexpr int kNapDivisor = 64;
constexpr microseconds kLongestNap{10000};

bool is_complete(cl_event event) {
  const auto status = query<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status < 0) check(status, "finish its work");
  return status == CL_COMPLETE;
}

}  // namespace

Queue::Queue(const DeviceInfo& device) : spin_time_(device.is_gpu ? kGpuSpinTime : kCpuSpinTime) {
  refuse_if_forked();
  context_ = create("start", clCreateContext, nullptr, 1, &device.id, nullptr, nullptr);
  queue_ = create("start", clCreateCommandQueue, context_.get(), device.id, 0);
}

cl_context Queue::context() const {
  refuse_if_forked();
  return context_.get();
}

cl_command_queue Queue::get() const {
  refuse_if_forked();
  return queue_.get();
}

// clWaitForEvents can't be interrupted, and NVIDIA's spins a core for as long as it lasts.
void Queue::wait(cl_event event) const {
  check(clFlush(get()), "start its work");
  const auto start = std::chrono::steady_clock::now();
  while (!is_complete(event)) {
    const auto waited =
        std::chrono::duration_cast<microseconds>(std::chrono::steady_clock::now() - start);
    if (waited < spin_time_) continue;
    check_interrupt();
    std::this_thread::sleep_for(std::min(waited / kNapDivisor + microseconds(1), kLongestNap));
  }
}

Handle<cl_event> Queue::mark() const {
  cl_event marker = nullptr;
  check(clEnqueueMarkerWithWaitList(get(), 0, nullptr, &marker), "finish its work");
  return Handle<cl_event>(marker);
}

void Queue::finish() const { wait(mark().get()); }

}  // namespace clmonte
