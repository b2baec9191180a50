#include "runtime/device.h"

#include <algorithm>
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
  check(function(arguments..., count, ids.data(), nullptr), "list itself");
  return ids;
}

template <typename Value>
Value property(cl_device_id id, cl_device_info name) {
  return query<Value>(clGetDeviceInfo, id, name);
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
  device.is_gpu = (property<cl_device_type>(id, CL_DEVICE_TYPE) &
                   ~cl_device_type{CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT}) != 0;
  device.has_double = property<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  device.can_round_division = (property<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG) &
                               CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  device.shares_host_memory = property<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
  device.compute_units = property<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS);
  device.clock_mhz = property<cl_uint>(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  device.max_group_size = property<size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  device.float_width = property<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  device.max_allocation = property<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device.global_memory = property<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
  device.local_memory = property<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
  return device;
}

// A card with its own memory beats an integrated GPU, whose compute units are many but small.
auto strength(const DeviceInfo& device) {
  return std::make_tuple(device.is_gpu, !device.shares_host_memory,
                         device.compute_units * device.clock_mhz);
}

std::vector<DeviceInfo> discover() {
  std::vector<DeviceInfo> found;
  start_drivers([&] {
    for (cl_platform_id platform : list_ids<cl_platform_id>(clGetPlatformIDs)) {
      for (cl_device_id id : list_ids<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
        if (is_usable(id)) found.push_back(describe(platform, id));
      }
    }
  });
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return strength(a) > strength(b); });
  return found;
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
               "To run on the CPU, install PoCL: `sudo apt-get install pocl-opencl-icd` on Debian "
               "or Ubuntu, `sudo dnf install pocl` on Fedora.",
               "Then restart R."});
}

}  // namespace clmonte
