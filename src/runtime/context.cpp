#include "runtime/context.h"

#include <cmath>
#include <utility>

#include "runtime/includes.h"
#include "runtime/known_answers.h"
#include "runtime/process.h"

namespace clmonte {
namespace {

// Contexts are never destroyed: drivers may be gone by the time static destructors run.
std::map<size_t, Context*> started;
Context* current = nullptr;

// The option that defines macro `name`, unless the source defines it itself.
std::string default_macro(const std::string& source, const std::string& name, int value) {
  if (source.find("#define " + name + " ") != std::string::npos) return "";
  return " -D" + name + "=" + std::to_string(value);
}

// What division.cl needs for correctly rounded floats: the driver's option, or else its own
// corrections. Programs without that header, and those in double precision, are built as they are.
std::string division_option(const DeviceInfo& device, const std::string& expanded, bool fp64) {
  const auto defines = [&](const std::string& macro) {
    return expanded.find("#define " + macro) != std::string::npos;
  };
  const bool in_double = defines("CLMONTE_FP64 ") ? defines("CLMONTE_FP64 1") : fp64;
  if (in_double || !defines("CLMONTE_DIVISION_CL")) return "";
  return device.can_round_division ? " -cl-fp32-correctly-rounded-divide-sqrt"
                                   : " -DCLMONTE_ROUGH_DIVISION";
}

[[noreturn]] void refuse_faulty(const DeviceInfo& device) {
  throw Error("driver",
              "can't use " + device.name + " (" + device.platform + ", driver " + device.driver +
                  "), as it gives wrong answers to a known problem.",
              {"Update the driver, or choose another device with `setContext()`."});
}

}  // namespace

Context::Context(size_t index)
    : index_(index),
      device_(devices().at(index)),
      queue_(device_),
      pool_(device_, queue_),
      pacer_(device_, queue_),
      transfers_(device_, queue_) {}

bool Context::uses_double() const {
  if (device_.has_double && hooks().allows_double()) return true;
  if (!std::exchange(announced_float_, true)) hooks().announce_float(device_.name);
  return false;
}

// Several registers' worth of lanes give a core independent work while results are in flight.
int Context::lanes() const {
  if (device_.is_gpu) return 1;
  return device_.float_width >= 8 ? 16 : 8;
}

void Context::write(const Buffer& to, size_t offset, const void* from, size_t bytes) {
  transfers_.write(to->memory.get(), offset, static_cast<const char*>(from), bytes);
}

void Context::read(const Buffer& from, size_t offset, void* to, size_t bytes) {
  transfers_.read(from->memory.get(), offset, static_cast<char*>(to), bytes);
}

void Context::copy(const Buffer& from, size_t from_offset, const Buffer& to, size_t to_offset,
                   size_t bytes) {
  if (bytes == 0) return;
  check(clEnqueueCopyBuffer(queue_.get(), from->memory.get(), to->memory.get(), from_offset,
                            to_offset, bytes, 0, nullptr, nullptr),
        "copy data");
}

void Context::fill(const Buffer& to, const void* pattern, size_t pattern_size, size_t bytes) {
  if (bytes == 0) return;
  check(clEnqueueFillBuffer(queue_.get(), to->memory.get(), pattern, pattern_size, 0, bytes, 0,
                            nullptr, nullptr),
        "fill an array");
}

DeviceProgram& Context::program(const std::string& source, const std::string& options) {
  cl_context context = queue_.context();
  const bool fp64 = uses_double();
  auto& cache = programs_[{fp64, options}];
  if (const auto found = cache.find(source); found != cache.end()) return found->second;

  pool_.make_room_for_compiler();
  check_driver("first use", [this] { return gives_known_answers(*this); });
  const std::string expanded = expand_includes(source);
  // Without -w, some drivers print a count of warnings on the console.
  const std::string all_options = "-w" + default_macro(source, "CLMONTE_FP64", fp64 ? 1 : 0) +
                                  default_macro(source, "CLMONTE_LANES", lanes()) +
                                  division_option(device_, expanded, fp64) + " " + options;
  DeviceProgram built(context, device_, expanded, all_options);
  ++programs_built_;
  return cache.emplace(source, std::move(built)).first->second;
}

void Context::check_driver(const std::string& name,
                           const std::function<bool()>& gives_known_answers) {
  // The name is noted first, since a check may use what it checks.
  if (!is_faulty_ && checks_run_.insert(name).second) {
    try {
      is_faulty_ = !gives_known_answers();
    } catch (...) {
      checks_run_.erase(name);
      throw;
    }
  }
  if (is_faulty_) refuse_faulty(device_);
}

// Some drivers crash, or give wrong results, where they should refuse a launch.
void Context::check_limits(const Kernel& kernel, size_t group_size,
                           const std::vector<Arg>& args) const {
  const auto require = [](double needed, double limit, const char* what) {
    if (needed <= limit) return;
    throw Error("limit", "a kernel needs " + std::to_string(std::llround(needed)) + " " + what +
                             ", and the device allows it " + std::to_string(std::llround(limit)) +
                             ".");
  };
  double local_bytes = 0, parameter_bytes = 0;
  for (const Arg& arg : args) {
    local_bytes += static_cast<double>(arg.local_bytes());
    parameter_bytes += static_cast<double>(arg.parameter_bytes());
  }
  const auto local_memory = static_cast<double>(device_.local_memory);
  require(static_cast<double>(group_size), static_cast<double>(kernel.admitted_group_size()),
          "work items in a group");
  require(local_memory - kernel.spare_local_bytes() + local_bytes, local_memory,
          "bytes of local memory");
  // PoCL takes more than it reports, and users' kernels may count on that.
  if (device_.is_limited) {
    require(parameter_bytes, static_cast<double>(device_.max_parameter_bytes),
            "bytes of arguments");
  }
}

void Context::launch(Kernel& kernel, size_t global, size_t local, const std::vector<Arg>& args) {
  if (global > 0) launch_grid(kernel, 1, &global, local == 0 ? nullptr : &local, args);
}

void Context::launch_grid(Kernel& kernel, cl_uint dimensions, const size_t* global,
                          const size_t* local, const std::vector<Arg>& args) {
  cl_command_queue queue = queue_.get();
  if (is_faulty_) refuse_faulty(device_);
  size_t group_size = 1;
  for (cl_uint side = 0; local != nullptr && side < dimensions; ++side) group_size *= local[side];
  check_limits(kernel, group_size, args);
  for (cl_uint position = 0; position < args.size(); ++position) {
    args[position].bind(kernel.get(), position);
  }
  check(clEnqueueNDRangeKernel(queue, kernel.get(), dimensions, nullptr, global, local, 0, nullptr,
                               nullptr),
        "launch a kernel");
}

Context& context_at(size_t index) {
  auto found = started.find(index);
  if (found == started.end()) found = started.emplace(index, new Context(index)).first;
  return *found->second;
}

Context& current_context() {
  if (current == nullptr) {
    require_device();
    select_context(hooks().default_device());
  }
  return *current;
}

void select_context(size_t index) { current = &context_at(index); }

void drain_contexts() {
  if (forked_after_start()) return;
  for (const auto& entry : started) clFinish(entry.second->queue().get());
}

}  // namespace clmonte
