// The OpenCL 1.2 C API, with owning handles and errors as exceptions.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#define CL_SILENCE_DEPRECATION
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

#include <memory>
#include <string>
#include <type_traits>

namespace clmonte {

struct Release {
  void operator()(cl_context handle) const { clReleaseContext(handle); }
  void operator()(cl_command_queue handle) const { clReleaseCommandQueue(handle); }
  void operator()(cl_mem handle) const { clReleaseMemObject(handle); }
  void operator()(cl_program handle) const { clReleaseProgram(handle); }
  void operator()(cl_kernel handle) const { clReleaseKernel(handle); }
  void operator()(cl_event handle) const { clReleaseEvent(handle); }
};

template <typename Raw>
using Handle = std::unique_ptr<std::remove_pointer_t<Raw>, Release>;

// Throws unless `status` is CL_SUCCESS. `action` completes "the device failed to ...".
void check(cl_int status, const char* action);

// Calls an OpenCL function that returns a new object and takes its status last.
template <typename Function, typename... Arguments>
auto create(const char* action, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto raw = function(arguments..., &status);
  check(status, action);
  return Handle<decltype(raw)>(raw);
}

// Calls a clGet*Info function for a value of fixed size, or for a string.
template <typename Value, typename Function, typename... Arguments>
Value query(Function function, Arguments... arguments) {
  Value value{};
  if constexpr (std::is_same_v<Value, std::string>) {
    size_t size = 0;
    check(function(arguments..., 0, nullptr, &size), "answer a query");
    value.resize(size);
    check(function(arguments..., size, value.data(), nullptr), "answer a query");
    // Drivers end strings with a null character, and some pad them with blanks.
    value.erase(value.find_last_not_of(std::string(" \n\0", 3)) + 1);
    value.erase(0, value.find_first_not_of(' '));
  } else {
    check(function(arguments..., sizeof value, &value, nullptr), "answer a query");
  }
  return value;
}

}  // namespace clmonte
