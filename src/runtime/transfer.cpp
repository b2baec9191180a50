#include "runtime/transfer.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <future>
#include <thread>
#include <vector>

#include "runtime/hooks.h"

namespace clmonte {
namespace {

constexpr size_t kMiB = size_t{1} << 20;
constexpr size_t kSmallCopy = kMiB;
constexpr size_t kRingSize = 4 * kMiB;
constexpr size_t kRingAlignment = 64;
constexpr size_t kStageSize = 32 * kMiB;
constexpr size_t kCopyThreads = 8;
constexpr size_t kHugePage = 2 * kMiB;

// One core can't keep up with the bus, least of all when it also takes the page faults.
void copy_in_parallel(char* to, const char* from, size_t bytes) {
  const size_t threads = std::clamp<size_t>(std::thread::hardware_concurrency(), 1, kCopyThreads);
  const size_t share = std::max(kHugePage, (bytes + threads - 1) / threads);
  const auto copy_share = [=](size_t start) {
    std::memcpy(to + start, from + start, std::min(share, bytes - start));
  };
  std::vector<std::future<void>> helpers;  // their destructors wait
  for (size_t start = share; start < bytes; start += share) {
    helpers.push_back(std::async(std::launch::async, copy_share, start));
  }
  copy_share(0);
}

// Page faults dominate the first write to a new vector, and huge pages have 512 times fewer.
void prefer_huge_pages([[maybe_unused]] char* start, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  const size_t skipped = kHugePage - reinterpret_cast<uintptr_t>(start) % kHugePage;
  if (bytes >= skipped + kHugePage) {
    madvise(start + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

size_t piece_size(size_t piece, size_t bytes) {
  return std::min(kStageSize, bytes - piece * kStageSize);
}

}  // namespace

void Transfers::write(cl_mem to, size_t offset, const char* from, size_t bytes) {
  if (bytes == 0) return;
  if (bytes <= kSmallCopy) {
    char* space = ring_space(bytes);
    std::memcpy(space, from, bytes);
    start_write(to, offset, space, bytes);
    return;
  }
  queue_.finish();
  if (device_.shares_host_memory) {
    check(clEnqueueWriteBuffer(queue_.get(), to, CL_TRUE, offset, bytes, from, 0, nullptr, nullptr),
          "receive data");
  } else {
    write_staged(to, offset, from, bytes);
  }
}

void Transfers::read(cl_mem from, size_t offset, char* to, size_t bytes) {
  if (bytes == 0) return;
  if (bytes <= kSmallCopy) {
    char* space = ring_space(bytes);
    queue_.wait(start_read(from, offset, space, bytes).get());
    std::memcpy(to, space, bytes);
    return;
  }
  prefer_huge_pages(to, bytes);
  if (device_.shares_host_memory) {
    queue_.finish();
    check(clEnqueueReadBuffer(queue_.get(), from, CL_TRUE, offset, bytes, to, 0, nullptr, nullptr),
          "send data");
  } else {
    read_staged(from, offset, to, bytes);
  }
}

// Pinning is slow, so it waits for the first use.
char* Transfers::pin(Pinned& pinned, size_t bytes) {
  if (pinned.host != nullptr) return pinned.host;
  pinned.memory = create("pin host memory", clCreateBuffer, queue_.context(),
                         CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr);
  cl_int status = CL_SUCCESS;
  void* host =
      clEnqueueMapBuffer(queue_.get(), pinned.memory.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                         bytes, 0, nullptr, nullptr, &status);
  check(status, "pin host memory");
  pinned.host = static_cast<char*>(host);
  return pinned.host;
}

char* Transfers::ring_space(size_t bytes) {
  if (ring_used_ + bytes > kRingSize) {
    queue_.finish();
    ring_used_ = 0;
  }
  char* space = pin(ring_, kRingSize) + ring_used_;
  ring_used_ += (bytes + kRingAlignment - 1) / kRingAlignment * kRingAlignment;
  return space;
}

char* Transfers::stage(size_t piece) { return pin(stages_[piece % 2], kStageSize); }

Handle<cl_event> Transfers::start_write(cl_mem to, size_t offset, const char* from, size_t bytes) {
  cl_event event = nullptr;
  check(clEnqueueWriteBuffer(queue_.get(), to, CL_FALSE, offset, bytes, from, 0, nullptr, &event),
        "receive data");
  return Handle<cl_event>(event);
}

Handle<cl_event> Transfers::start_read(cl_mem from, size_t offset, char* to, size_t bytes) {
  cl_event event = nullptr;
  check(clEnqueueReadBuffer(queue_.get(), from, CL_FALSE, offset, bytes, to, 0, nullptr, &event),
        "send data");
  return Handle<cl_event>(event);
}

// The queue must be idle, so that no earlier copy is still using a stage.
void Transfers::write_staged(cl_mem to, size_t offset, const char* from, size_t bytes) {
  std::array<Handle<cl_event>, 2> in_flight;
  for (size_t piece = 0; piece * kStageSize < bytes; ++piece) {
    check_interrupt();
    Handle<cl_event>& event = in_flight[piece % 2];
    if (event) queue_.wait(event.get());
    copy_in_parallel(stage(piece), from + piece * kStageSize, piece_size(piece, bytes));
    event = start_write(to, offset + piece * kStageSize, stage(piece), piece_size(piece, bytes));
    check(clFlush(queue_.get()), "receive data");
  }
}

void Transfers::read_staged(cl_mem from, size_t offset, char* to, size_t bytes) {
  const auto request = [&](size_t piece) -> Handle<cl_event> {
    if (piece * kStageSize >= bytes) return nullptr;
    return start_read(from, offset + piece * kStageSize, stage(piece), piece_size(piece, bytes));
  };
  Handle<cl_event> arriving = request(0);
  for (size_t piece = 0; arriving; ++piece) {
    check_interrupt();
    Handle<cl_event> next = request(piece + 1);
    queue_.wait(arriving.get());
    copy_in_parallel(to + piece * kStageSize, stage(piece), piece_size(piece, bytes));
    arriving = std::move(next);
  }
}

}  // namespace clmonte
