#include "ops/user_kernel.h"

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

// The earliest time there is, for a file that is missing.
std::filesystem::file_time_type modified(const std::filesystem::path& path) {
  std::error_code missing;
  return std::filesystem::last_write_time(path, missing);
}

std::string shown(const std::vector<size_t>& sizes) {
  std::string text;
  for (const size_t size : sizes) text += (text.empty() ? "" : " x ") + std::to_string(size);
  return text;
}

}  // namespace

std::string kernel_names(Context& context, const std::string& source, const std::string& options) {
  cl_program program = build(context, source, options).get();
  if (query<size_t>(clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS) == 0) return "";
  return query<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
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
  for (const std::string& file : files) stamps_.push_back({file, modified(file)});
}

bool UserKernel::is_current() const {
  return context_->uses_double() == uses_double_ &&
         std::all_of(stamps_.begin(), stamps_.end(),
                     [](const Stamp& stamp) { return modified(stamp.path) == stamp.modified; });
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
  if (items > static_cast<double>(context_->device().max_group_size)) {
    throw Error("argument", "`.local` is " + shown(local) + ", but a work-group has at most " +
                                std::to_string(context_->device().max_group_size) + " items here.");
  }
}

void UserKernel::launch(const std::vector<size_t>& global, std::vector<size_t> local,
                        const std::vector<Arg>& args, double local_bytes) const {
  if (local.empty() && !required_group_.empty()) {
    local = required_group_;
    local.resize(global.size());
  }
  check_group(global, local);
  if (local_bytes > static_cast<double>(context_->device().local_memory)) {
    throw Error("memory", "the `__local` arguments need more than the device's " +
                              std::to_string(context_->device().local_memory) + " bytes.");
  }
  if (std::count(global.begin(), global.end(), 0) > 0) return;
  context_->launch_grid(*kernel_, static_cast<cl_uint>(global.size()), global.data(),
                        local.empty() ? nullptr : local.data(), args);
}

}  // namespace clmonte
