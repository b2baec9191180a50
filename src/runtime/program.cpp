#include "runtime/program.h"

#include "base/error.h"
#include "runtime/includes.h"

namespace clmonte {

Arg Arg::raw(const void* value, size_t bytes) {
  Arg arg;
  arg.bytes_.assign(static_cast<const char*>(value), bytes);
  return arg;
}

Arg Arg::local(size_t bytes) {
  Arg arg;
  arg.local_bytes_ = bytes;
  return arg;
}

void Arg::bind(cl_kernel kernel, cl_uint position) const {
  cl_mem memory = buffer_ ? buffer_->memory.get() : nullptr;
  cl_int status = CL_SUCCESS;
  if (is_buffer_) {
    status = clSetKernelArg(kernel, position, sizeof(cl_mem), &memory);
  } else if (bytes_.empty()) {
    status = clSetKernelArg(kernel, position, local_bytes_, nullptr);
  } else {
    status = clSetKernelArg(kernel, position, bytes_.size(), bytes_.data());
  }
  check(status, "take a kernel's argument");
}

Kernel::Kernel(cl_program program, cl_device_id device, const std::string& name)
    : kernel_(create("load a kernel", clCreateKernel, program, name.c_str())),
      max_group_size_(
          query<size_t>(clGetKernelWorkGroupInfo, get(), device, CL_KERNEL_WORK_GROUP_SIZE)) {}

size_t Kernel::group_up_to(size_t wanted) const {
  while (wanted > max_group_size_) wanted /= 2;
  return wanted;
}

DeviceProgram::DeviceProgram(cl_context context, cl_device_id device, const std::string& source,
                             const std::string& options)
    : device_(device) {
  const char* text = source.c_str();
  program_ = create("load a program", clCreateProgramWithSource, context, 1, &text, nullptr);
  const auto build = [&] {
    return clBuildProgram(get(), 1, &device, options.c_str(), nullptr, nullptr);
  };
  cl_int status = build();
  // PoCL can fail while another process, such as a fellow worker, caches the same program.
  if (status == CL_BUILD_PROGRAM_FAILURE) status = build();
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS) {
    const auto log = query<std::string>(clGetProgramBuildInfo, get(), device, CL_PROGRAM_BUILD_LOG);
    throw Error("build",
                "the device's compiler rejected the kernel:\n" + locate_in_sources(log, source));
  }
  check(status, "build a program");
}

Kernel& DeviceProgram::kernel(const std::string& name) {
  return kernels_.try_emplace(name, get(), device_, name).first->second;
}

}  // namespace clmonte
