#include "runtime/opencl.h"

#include "base/error.h"

namespace clmonte {
namespace {

const char* meaning(cl_int status) {
  switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is not available";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
      return "the device is out of resources, or a kernel failed";
    case CL_OUT_OF_HOST_MEMORY:
      return "the host is out of memory";
    case CL_INVALID_COMMAND_QUEUE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "an earlier kernel failed or was stopped by the driver";
    case CL_INVALID_KERNEL_NAME:
      return "the program has no kernel of that name";
    case CL_INVALID_ARG_INDEX:
    case CL_INVALID_ARG_SIZE:
    case CL_INVALID_ARG_VALUE:
    case CL_INVALID_KERNEL_ARGS:
      return "the arguments don't fit the kernel";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
      return "the work-group size doesn't fit the kernel or the device";
    default:
      return "the driver refused";
  }
}

}  // namespace

void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  const bool memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
  throw Error(memory ? "memory" : "device", std::string("the device failed to ") + action + ": " +
                                                meaning(status) + " (OpenCL error " +
                                                std::to_string(status) + ").");
}

}  // namespace clmonte
