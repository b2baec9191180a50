// A device's one in-order command queue, and how the host waits for it.
#pragma once

#include <chrono>

#include "runtime/device.h"

namespace clmonte {

class Queue {
 public:
  explicit Queue(const DeviceInfo& device);

  // Every OpenCL call starts from one of these, so they are where a forked child is refused.
  cl_context context() const;
  cl_command_queue get() const;

  // An event that completes after every command so far.
  Handle<cl_event> mark() const;

  // Both throw on Ctrl-C and leave the work running, so no command may use host memory that an
  // exception would free.
  void wait(cl_event event) const;
  void finish() const;

 private:
  Handle<cl_context> context_;
  Handle<cl_command_queue> queue_;
  std::chrono::microseconds spin_time_;
};

}  // namespace clmonte
