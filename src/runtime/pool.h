// Device memory: reused, because a fresh buffer costs more than filling it, and counted, because
// R's collector can't see it.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "runtime/queue.h"

namespace clmonte {

struct Allocation {
  Handle<cl_mem> memory;
  size_t capacity;  // at least the bytes asked for
};

// Returns to the pool with its last owner. The queue runs in order, so that is safe even while
// commands that use it are pending.
using Buffer = std::shared_ptr<const Allocation>;

class Pool {
 public:
  Pool(const DeviceInfo& device, const Queue& queue);

  // The contents are arbitrary.
  Buffer allocate(size_t bytes);

  // Gives idle buffers back to the driver.
  void trim();

  // Throws if the process is too near a cap on its memory to build a program.
  void make_room_for_compiler();

  size_t bytes_in_use() const { return in_use_; }
  size_t bytes_idle() const { return idle_bytes_; }

 private:
  Handle<cl_mem> obtain(size_t capacity);
  Handle<cl_mem> take_idle(size_t capacity);
  Handle<cl_mem> take_fresh(size_t capacity);
  void collect_garbage(size_t capacity);
  [[noreturn]] void refuse(size_t bytes) const;

  const DeviceInfo& device_;
  const Queue& queue_;
  std::unordered_map<size_t, std::vector<Handle<cl_mem>>> idle_;  // by capacity
  size_t in_use_ = 0;
  size_t idle_bytes_ = 0;
  size_t budget_;  // growing beyond this starts a collection
};

}  // namespace clmonte
