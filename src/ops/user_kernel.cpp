#include "ops/user_kernel.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>

namespace clmonte {
namespace {

DeviceProgram& build(Context& context, const std::string& source, const std::string& options) {
  return context.program(source, "-cl-kernel-arg-info " + options);
}

Parameter::Kind parameter_kind(cl_kernel kernel, cl_uint position) {
  switch (query<cl_kernel_arg_address_qualifier>(clGetKernelArgInfo, kernel, position,
                                                 CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
    case CL_KERNEL_ARG_ADDRESS_PRIVATE:
      return Parameter::Kind::kValue;
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
      return Parameter::Kind::kLocal;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
      return Parameter::Kind::kReadOnly;
    default:
      const auto qualifiers = query<cl_kernel_arg_type_qualifier>(
          clGetKernelArgInfo, kernel, position, CL_KERNEL_ARG_TYPE_QUALIFIER);
      return (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0 ? Parameter::Kind::kReadOnly
                                                          : Parameter::Kind::kWritable;
  }
}

// When a file was changed, in nanoseconds where the system has them, and its size. Zeros if it is
// missing. The standard library's way would need macOS 10.15.
FileVersion version_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
#if defined(_WIN32)
  const int64_t nanoseconds = 0;
#elif defined(__APPLE__)
  const int64_t nanoseconds = status.st_mtimespec.tv_nsec;
#else
  const int64_t nanoseconds = status.st_mtim.tv_nsec;
#endif
  return {status.st_mtime, nanoseconds, status.st_size};
}

std::string shown(const std::vector<size_t>& sizes) {
  std::string text;
  for (const size_t size : sizes) text += (text.empty() ? "" : " x ") + std::to_string(size);
  return text;
}

}  // namespace

std::string kernel_names(Context& context, const std::string& source, const std::string& options) {
  return build(context, source, options).kernel_names();
}

UserKernel::UserKernel(Context& context, const std::string& source, const std::string& options,
                       const std::string& name, const std::vector<std::string>& files)
    : context_(&context),
      kernel_(&build(context, source, options).kernel(name)),
      uses_double_(context.uses_double()) {
  cl_kernel kernel = kernel_->get();
  const auto count = query<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  for (cl_uint i = 0; i < count; ++i) {
    parameters_.push_back(
        {query<std::string>(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME),
         query<std::string>(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME),
         parameter_kind(kernel, i)});
  }
  const auto required = query<std::array<size_t, 3>>(
      clGetKernelWorkGroupInfo, kernel, context.device().id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  if (required[0] != 0) required_group_.assign(required.begin(), required.end());
  for (const std::string& file : files) stamps_.push_back({file, version_of(file)});
}

bool UserKernel::is_current() const {
  return context_->uses_double() == uses_double_ &&
         std::all_of(stamps_.begin(), stamps_.end(),
                     [](const Stamp& stamp) { return version_of(stamp.path) == stamp.version; });
}

void UserKernel::check_group(const std::vector<size_t>& global,
                             const std::vector<size_t>& local) const {
  double items = 1;
  for (size_t i = 0; i < local.size(); ++i) {
    if (global[i] % local[i] != 0) {
      throw Error("argument",
                  "the global size, " + shown(global) + ", is no multiple of `.local`, " +
                      shown(local) + ".",
                  {"Round `.global` up, and check the bounds in the kernel."});
    }
    items *= static_cast<double>(local[i]);
  }
  if (items > static_cast<double>(kernel_->admitted_group_size())) {
    throw Error("argument", "`.local` is " + shown(local) + ", but a work-group has at most " +
                                std::to_string(kernel_->admitted_group_size()) + " items here.");
  }
}

void UserKernel::launch(const std::vector<size_t>& global, std::vector<size_t> local,
                        const std::vector<Arg>& args, double local_bytes) const {
  if (local.empty() && !required_group_.empty()) {
    local = required_group_;
    local.resize(global.size());
  }
  check_group(global, local);
  if (local_bytes > kernel_->spare_local_bytes()) {
    throw Error("memory", "the `__local` arguments and variables need more than the device's " +
                              std::to_string(context_->device().local_memory) + " bytes.");
  }
  if (std::count(global.begin(), global.end(), 0) > 0) return;
  context_->launch_grid(*kernel_, static_cast<cl_uint>(global.size()), global.data(),
                        local.empty() ? nullptr : local.data(), args);
}

}  // namespace clmonte
