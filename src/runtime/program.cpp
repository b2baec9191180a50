#include "runtime/program.h"

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "runtime/includes.h"

namespace clmonte {
namespace {

// Empty if the driver has none.
std::string build_log(cl_program program, cl_device_id device) {
  try {
    return query<std::string>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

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

Kernel::Kernel(cl_program program, const DeviceInfo& device, const std::string& name)
    : kernel_(create("load a kernel", clCreateKernel, program, name.c_str())),
      max_group_size_(std::min(
          {query<size_t>(clGetKernelWorkGroupInfo, get(), device.id, CL_KERNEL_WORK_GROUP_SIZE),
           device.max_group_size, device.max_kernel_group_size})),
      // NVIDIA's driver runs larger groups than it reports, so there the launch decides.
      admitted_group_size_(device.is_nvidia() && !device.is_limited ? device.max_group_size
                                                                    : max_group_size_),
      spare_local_bytes_(
          static_cast<double>(device.local_memory) -
          static_cast<double>(query<cl_ulong>(clGetKernelWorkGroupInfo, get(), device.id,
                                              CL_KERNEL_LOCAL_MEM_SIZE))) {}

size_t Kernel::group_up_to(size_t wanted) const {
  while (wanted > max_group_size_) wanted /= 2;
  return wanted;
}

DeviceProgram::DeviceProgram(cl_context context, const DeviceInfo& device,
                             const std::string& source, const std::string& options)
    : device_(device) {
  const char* text = source.c_str();
  program_ = create("load a program", clCreateProgramWithSource, context, 1, &text, nullptr);
  const auto build = [&] {
    return clBuildProgram(get(), 1, &device.id, options.c_str(), nullptr, nullptr);
  };
  cl_int status = build();
  // PoCL can fail while another process, such as a fellow worker, caches the same program.
  if (status == CL_BUILD_PROGRAM_FAILURE) status = build();
  if (status == CL_SUCCESS) return;
  // Apple's driver gives another status for a fault in the source, so any log is shown.
  const std::string log = status == CL_OUT_OF_HOST_MEMORY ? "" : build_log(get(), device.id);
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS || !log.empty()) {
    throw Error("build",
                "the device's compiler rejected the kernel:\n" + locate_in_sources(log, source));
  }
  check(status, "build a program");
}

Kernel& DeviceProgram::kernel(const std::string& name) {
  return kernels_.try_emplace(name, get(), device_, name).first->second;
}

std::string DeviceProgram::kernel_names() const {
  if (query<size_t>(clGetProgramInfo, get(), CL_PROGRAM_NUM_KERNELS) == 0) return "";
  return query<std::string>(clGetProgramInfo, get(), CL_PROGRAM_KERNEL_NAMES);
}

bool DeviceProgram::admits(size_t group_size, size_t local_bytes) {
  if (!has_all_kernels_) {
    std::istringstream names(kernel_names());
    for (std::string name; std::getline(names, name, ';');) kernel(name);
    has_all_kernels_ = true;
  }
  return std::all_of(kernels_.begin(), kernels_.end(), [&](const auto& entry) {
    return group_size <= entry.second.admitted_group_size() &&
           static_cast<double>(local_bytes) <= entry.second.spare_local_bytes();
  });
}

}  // namespace clmonte
