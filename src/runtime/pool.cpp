#include "runtime/pool.h"

#include <algorithm>

#include "base/error.h"
#include "runtime/hooks.h"

namespace clmonte {
namespace {

// Sizes are rounded up by at most an eighth, so that similar requests share buffers.
size_t size_class(size_t bytes) {
  size_t step = 256;
  while (step * 16 <= bytes) step *= 2;
  return std::max(step, (bytes + step - 1) / step * step);
}

// Memory shared with the host is also wanted by R and by other programs.
size_t least_budget(const DeviceInfo& device) {
  return device.shares_host_memory ? std::min(device.global_memory / 4, size_t{1} << 30)
                                   : device.global_memory / 2;
}

}  // namespace

Pool::Pool(const DeviceInfo& device, const Queue& queue)
    : device_(device), queue_(queue), budget_(least_budget(device)) {}

Buffer Pool::allocate(size_t bytes) {
  if (bytes > device_.max_allocation) refuse(bytes);
  const size_t capacity = std::min(size_class(bytes), device_.max_allocation);
  Handle<cl_mem> memory = obtain(capacity);
  if (!memory) refuse(bytes);
  in_use_ += capacity;
  // This makes no OpenCL call, so it is safe in a finalizer and in a forked child.
  const auto give_back = [this](Allocation* allocation) {
    in_use_ -= allocation->capacity;
    idle_bytes_ += allocation->capacity;
    idle_[allocation->capacity].push_back(std::move(allocation->memory));
    delete allocation;
  };
  return {new Allocation{std::move(memory), capacity}, give_back};
}

void Pool::trim() {
  // The driver frees a buffer only once the commands that use it are done.
  queue_.finish();
  idle_.clear();
  idle_bytes_ = 0;
}

Handle<cl_mem> Pool::obtain(size_t capacity) {
  if (auto memory = take_idle(capacity)) return memory;
  if (in_use_ + capacity > budget_) {
    collect_garbage(capacity);
    if (auto memory = take_idle(capacity)) return memory;
  }
  if (in_use_ + idle_bytes_ + capacity > budget_) trim();
  if (auto memory = take_fresh(capacity)) return memory;
  // Other programs may hold part of the device, so this can happen within the budget.
  hooks().collect(true);
  trim();
  return take_fresh(capacity);
}

Handle<cl_mem> Pool::take_idle(size_t capacity) {
  const auto found = idle_.find(capacity);
  if (found == idle_.end() || found->second.empty()) return nullptr;
  Handle<cl_mem> memory = std::move(found->second.back());
  found->second.pop_back();
  idle_bytes_ -= capacity;
  return memory;
}

// Null if there is no room.
Handle<cl_mem> Pool::take_fresh(size_t capacity) {
  if (in_use_ + capacity > device_.global_memory) return nullptr;
  cl_int status = CL_SUCCESS;
  cl_mem raw = clCreateBuffer(queue_.context(), CL_MEM_READ_WRITE, capacity, nullptr, &status);
  Handle<cl_mem> memory(raw);
  // Drivers allocate at first use. Moving the buffer to the device makes them fail here instead.
  if (status == CL_SUCCESS) {
    status = clEnqueueMigrateMemObjects(
        queue_.get(), 1, &raw, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr, nullptr);
  }
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
      status == CL_OUT_OF_HOST_MEMORY) {
    return nullptr;
  }
  check(status, "allocate memory");
  return memory;
}

// A partial collection is many times quicker than a full one, and usually enough. The budget then
// follows the live data, so that collections stay rare as it grows.
void Pool::collect_garbage(size_t capacity) {
  hooks().collect(false);
  if (in_use_ + capacity <= budget_) return;
  hooks().collect(true);
  budget_ = std::clamp(2 * (in_use_ + capacity), least_budget(device_), device_.global_memory);
}

void Pool::refuse(size_t bytes) const {
  throw Error("memory", "can't allocate " + std::to_string(bytes) + " bytes on the device.",
              {device_.name + " has at most " + std::to_string(device_.global_memory - in_use_) +
                   " bytes available, and allows " + std::to_string(device_.max_allocation) +
                   " in one array.",
               "Remove the device arrays that you no longer need, or work in pieces."});
}

}  // namespace clmonte
