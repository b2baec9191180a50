#include "runtime/pool.h"

#include <algorithm>
#include <cstdlib>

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

// A driver's compiler runs in this process, at a build and again at a kernel's first launch, and
// aborts the process if it runs out of memory. So under a cap, no build starts with less than this
// much free, and buffers leave twice as much.
constexpr size_t kCompilerBytes = size_t{192} << 20;
// Smaller buffers are not worth the check.
constexpr size_t kLargeBuffer = size_t{1} << 20;

// The pages are never touched, so this takes microseconds.
bool host_has_room(size_t bytes) {
  void* volatile block = std::malloc(bytes);  // volatile, or the call is optimised away
  const bool has_room = block != nullptr;
  std::free(block);
  return has_room;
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

void Pool::make_room_for_compiler() {
  if (host_has_room(kCompilerBytes)) return;
  hooks().collect(true);
  trim();
  if (host_has_room(kCompilerBytes)) return;
  throw Error("memory",
              "can't build a kernel: this process has less than " + std::to_string(kCompilerBytes) +
                  " bytes of memory left.",
              {"Remove the objects that you no longer need, or raise the limit on its memory."});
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
  // Drivers allocate at first use, when PoCL can only abort if there is no room. A CPU's memory is
  // the host's, and asking for it as such makes the driver allocate it now.
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (device_.is_gpu ? 0 : CL_MEM_ALLOC_HOST_PTR);
  cl_mem raw = clCreateBuffer(queue_.context(), flags, capacity, nullptr, &status);
  Handle<cl_mem> memory(raw);
  if (!device_.is_gpu && capacity >= kLargeBuffer && !host_has_room(2 * kCompilerBytes))
    return nullptr;
  // Moving the buffer to a GPU likewise makes its driver fail here.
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
  const size_t available = device_.global_memory - in_use_;
  std::vector<std::string> hints = {device_.name + " has at most " + std::to_string(available) +
                                    " bytes available, and allows " +
                                    std::to_string(device_.max_allocation) + " in one array."};
  if (bytes <= std::min(available, device_.max_allocation)) {
    hints.emplace_back(device_.is_gpu
                           ? "Other programs may be using the device's memory."
                           : "The memory of this process may be capped, as by `ulimit -v`.");
  }
  hints.emplace_back("Remove the device arrays that you no longer need, or work in pieces.");
  throw Error("memory", "can't allocate " + std::to_string(bytes) + " bytes on the device.", hints);
}

}  // namespace clmonte
