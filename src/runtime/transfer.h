// Copies between host and device. They pass through pinned memory, which a card reads and writes
// several times faster than ordinary memory, and which outlives an interrupted copy.
#pragma once

#include <array>

#include "runtime/queue.h"

namespace clmonte {

class Transfers {
 public:
  Transfers(const DeviceInfo& device, const Queue& queue) : device_(device), queue_(queue) {}

  // `from` may be reused on return.
  void write(cl_mem to, size_t offset, const char* from, size_t bytes);
  void read(cl_mem from, size_t offset, char* to, size_t bytes);

 private:
  struct Pinned {
    Handle<cl_mem> memory;
    char* host = nullptr;
  };

  char* pin(Pinned& pinned, size_t bytes);
  char* ring_space(size_t bytes);
  char* stage(size_t piece);
  Handle<cl_event> start_write(cl_mem to, size_t offset, const char* from, size_t bytes);
  Handle<cl_event> start_read(cl_mem from, size_t offset, char* to, size_t bytes);
  void write_staged(cl_mem to, size_t offset, const char* from, size_t bytes);
  void read_staged(cl_mem from, size_t offset, char* to, size_t bytes);

  const DeviceInfo& device_;
  const Queue& queue_;
  Pinned ring_;  // small copies take turns in it, so a write need not wait for the device
  size_t ring_used_ = 0;
  std::array<Pinned, 2> stages_;  // the host works on one while the other is in flight
};

}  // namespace clmonte
