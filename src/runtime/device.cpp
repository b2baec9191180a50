#include "runtime/device.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <tuple>

#include "base/error.h"
#include "runtime/process.h"

namespace clmonte {
namespace {

// Calls clGetPlatformIDs or clGetDeviceIDs, which both report "none" as an error.
template <typename Id, typename Function, typename... Arguments>
std::vector<Id> list_ids(Function function, Arguments... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  if (function(arguments..., count, ids.data(), nullptr) != CL_SUCCESS) return {};
  return ids;
}

template <typename Value>
Value property(cl_device_id id, cl_device_info name) {
  return query<Value>(clGetDeviceInfo, id, name);
}

// For what the package can do without.
template <typename Value>
Value property_or(cl_device_id id, cl_device_info name, Value unknown) {
  Value value{};
  return clGetDeviceInfo(id, name, sizeof value, &value, nullptr) == CL_SUCCESS ? value : unknown;
}

// The package's groups have one dimension, whose own limit may be the lower one.
size_t largest_group(cl_device_id id) {
  const auto items = property<size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  std::vector<size_t> sides(property_or<cl_uint>(id, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3) + 1);
  const cl_int status = clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                                        (sides.size() - 1) * sizeof(size_t), sides.data(), nullptr);
  return status == CL_SUCCESS && sides[0] > 0 ? std::min(items, sides[0]) : items;
}

// Only NVIDIA's driver can tell that there is none.
bool may_have_watchdog(const DeviceInfo& device) {
  constexpr cl_device_info kHasTimeout = 0x4005;  // CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV
  return device.is_gpu &&
         (!device.is_nvidia() || property_or<cl_bool>(device.id, kHasTimeout, CL_TRUE) != CL_FALSE);
}

// Makes a device pass for a lesser one, as in CLMONTE_LIMITS="gpu 1 group 64 local 16384".
void impose_limits(DeviceInfo& device) {
  const char* wishes = std::getenv("CLMONTE_LIMITS");
  std::istringstream words(wishes != nullptr ? wishes : "");
  std::string name;
  for (size_t limit = 0; words >> name >> limit; device.is_limited = true) {
    const auto lower = [limit](size_t& value) { value = std::min(value, limit); };
    if (name == "gpu") device.is_gpu = device.has_watchdog = limit != 0;
    if (name == "group") lower(device.max_group_size);
    if (name == "kernel_group") lower(device.max_kernel_group_size);
    if (name == "local") lower(device.local_memory);
    if (name == "parameters") lower(device.max_parameter_bytes);
  }
}

bool is_usable(cl_device_id id) {
  // Versions read "OpenCL <major>.<minor> <anything>", so they sort as text.
  return property<cl_bool>(id, CL_DEVICE_AVAILABLE) != CL_FALSE &&
         property<cl_bool>(id, CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE &&
         property<std::string>(id, CL_DEVICE_VERSION) >= "OpenCL 1.2";
}

DeviceInfo describe(cl_platform_id platform, cl_device_id id) {
  DeviceInfo device{};
  device.id = id;
  device.name = property<std::string>(id, CL_DEVICE_NAME);
  device.vendor = property<std::string>(id, CL_DEVICE_VENDOR);
  device.platform = query<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  device.version = property<std::string>(id, CL_DEVICE_VERSION);
  device.driver = property<std::string>(id, CL_DRIVER_VERSION);
  // Oclgrind claims every type. As a GPU it checks the kernels whose work items cooperate.
  const auto type = property<cl_device_type>(id, CL_DEVICE_TYPE);
  device.is_accelerator = (type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == 0;
  device.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0 || device.is_accelerator;
  device.has_watchdog = may_have_watchdog(device);
  device.has_double = property_or<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG, 0) != 0;
  device.can_round_division = (property_or<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG, 0) &
                               CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  device.shares_host_memory = property_or<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY,
                                                   device.is_gpu ? CL_FALSE : CL_TRUE) != CL_FALSE;
  device.compute_units = std::max(property<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
  device.clock_mhz = property_or<cl_uint>(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, 0);
  device.max_group_size = device.max_kernel_group_size = largest_group(id);
  device.float_width = property_or<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 1);
  device.max_parameter_bytes = property_or<size_t>(id, CL_DEVICE_MAX_PARAMETER_SIZE, 1024);
  device.max_allocation = property<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device.global_memory = property<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
  device.local_memory = property<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
  impose_limits(device);
  return device;
}

// A card with its own memory beats an integrated GPU, whose compute units are many but small. An
// accelerator comes last, since it may be an emulator or take hours to build a kernel.
auto strength(const DeviceInfo& device) {
  return std::make_tuple(!device.is_accelerator, device.is_gpu, !device.shares_host_memory,
                         device.compute_units * device.clock_mhz);
}

std::vector<DeviceInfo> discover() {
  std::vector<DeviceInfo> found;
  start_drivers([&] {
    for (cl_platform_id platform : list_ids<cl_platform_id>(clGetPlatformIDs)) {
      for (cl_device_id id : list_ids<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
        try {
          if (is_usable(id)) found.push_back(describe(platform, id));
        } catch (const Error&) {
          continue;  // a device that can't describe itself must not hide the others
        }
      }
    }
  });
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return strength(a) > strength(b); });
  return found;
}

const char* cpu_driver_advice() {
#if defined(_WIN32)
  return "To run on the CPU, install Intel's CPU Runtime for OpenCL Applications.";
#elif defined(__APPLE__)
  return "macOS has OpenCL built in, but may offer no device in a virtual machine.";
#else
  return "To run on the CPU, install PoCL: `sudo apt-get install pocl-opencl-icd` on Debian or "
         "Ubuntu, `sudo dnf install pocl` on Fedora.";
#endif
}

}  // namespace

const std::vector<DeviceInfo>& devices() {
  static const std::vector<DeviceInfo> found = discover();
  return found;
}

void require_device() {
  if (!devices().empty()) return;
  throw Error("no_device", "can't find an OpenCL device.",
              {"For a graphics card, install its maker's driver with OpenCL support.",
               cpu_driver_advice(), "Then restart R."});
}

}  // namespace clmonte
