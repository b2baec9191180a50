// The OpenCL devices of this machine.
#pragma once

#include <string>
#include <vector>

#include "runtime/opencl.h"

namespace clmonte {

struct DeviceInfo {
  cl_device_id id;
  std::string name, vendor, platform, version, driver;
  bool is_gpu;          // gets the kernels for a GPU, as anything but a CPU does
  bool is_accelerator;  // neither a CPU nor a GPU, such as an FPGA or its emulator
  bool has_watchdog;    // a display's driver may kill a launch that takes seconds
  bool has_double;
  bool can_round_division;  // has a build option for correctly rounded float quotients and roots
  bool shares_host_memory;
  size_t compute_units, clock_mhz, max_group_size;
  size_t float_width;                                  // floats in a vector register
  size_t max_allocation, global_memory, local_memory;  // bytes
  size_t max_parameter_bytes;                          // for all of a kernel's arguments

  // Only tests set these: see impose_limits() in device.cpp.
  bool is_limited;
  size_t max_kernel_group_size;

  bool is_nvidia() const { return platform == "NVIDIA CUDA"; }
};

// Every usable device, strongest first. The first call starts the drivers.
const std::vector<DeviceInfo>& devices();

// Throws an error that says what to install if there is no device.
void require_device();

}  // namespace clmonte
