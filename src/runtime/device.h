// The OpenCL devices of this machine.
#pragma once

#include <string>
#include <vector>

#include "runtime/opencl.h"

namespace clmonte {

struct DeviceInfo {
  cl_device_id id;
  std::string name, vendor, platform, version, driver;
  bool is_gpu;  // anything but a CPU
  bool has_double;
  bool can_round_division;  // has a build option for correctly rounded float quotients and roots
  bool shares_host_memory;
  size_t compute_units, clock_mhz, max_group_size;
  size_t float_width;                                  // floats in a vector register
  size_t max_allocation, global_memory, local_memory;  // bytes
};

// Every usable device, strongest first. The first call starts the drivers.
const std::vector<DeviceInfo>& devices();

// Throws an error that says what to install if there is no device.
void require_device();

}  // namespace clmonte
