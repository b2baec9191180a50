// Built programs, their kernels, and the arguments of a launch.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/pool.h"

namespace clmonte {

// One argument of a kernel: a buffer, or a value whose C++ type has the size of the kernel's.
class Arg {
 public:
  // A null buffer gives a null pointer.
  Arg(Buffer buffer) : buffer_(std::move(buffer)), is_buffer_(true) {}

  template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Arg(Number value) : bytes_(reinterpret_cast<const char*>(&value), sizeof value) {
    static_assert(!std::is_same_v<Number, bool>, "OpenCL has no bool arguments");
  }

  // A struct or vector passed by value.
  static Arg raw(const void* value, size_t bytes);

  // Room for a `__local` pointer.
  static Arg local(size_t bytes);

  void bind(cl_kernel kernel, cl_uint position) const;
  size_t local_bytes() const { return local_bytes_; }
  // What it takes of the room for a kernel's arguments.
  size_t parameter_bytes() const { return bytes_.empty() ? sizeof(cl_ulong) : bytes_.size(); }

 private:
  Arg() = default;

  Buffer buffer_;
  bool is_buffer_ = false;
  std::string bytes_;  // holds a number without allocating
  size_t local_bytes_ = 0;
};

class Kernel {
 public:
  Kernel(cl_program program, const DeviceInfo& device, const std::string& name);

  cl_kernel get() const { return kernel_.get(); }
  size_t max_group_size() const { return max_group_size_; }
  // The largest group up to `wanted`, a power of two, that it runs in.
  size_t group_up_to(size_t wanted) const;

  // A kernel that needs many registers admits a smaller group than the device does.
  size_t admitted_group_size() const { return admitted_group_size_; }
  // What its own `__local` variables leave for its arguments. Negative if even they don't fit.
  double spare_local_bytes() const { return spare_local_bytes_; }

 private:
  Handle<cl_kernel> kernel_;
  size_t max_group_size_;
  size_t admitted_group_size_;
  double spare_local_bytes_;
};

class DeviceProgram {
 public:
  // A failed build throws an error of kind "build" that holds the compiler's log.
  DeviceProgram(cl_context context, const DeviceInfo& device, const std::string& source,
                const std::string& options);

  cl_program get() const { return program_.get(); }
  Kernel& kernel(const std::string& name);
  // Separated by semicolons.
  std::string kernel_names() const;

  // Whether all its kernels run in groups of this size, with this much local memory as arguments.
  bool admits(size_t group_size, size_t local_bytes = 0);

 private:
  const DeviceInfo& device_;
  bool has_all_kernels_ = false;
  Handle<cl_program> program_;
  std::unordered_map<std::string, Kernel> kernels_;
};

}  // namespace clmonte
