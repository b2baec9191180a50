// Kernel parameters for the devices on which CLBlast's own are slow or unsafe.
#pragma once

#ifdef HAVE_CLBLAST

#include "runtime/device.h"
// After the OpenCL version has been chosen.
#include <clblast.h>

namespace clmonte::linalg {

// Has an effect the first time that it is called for a device and precision.
void tune_blas(const DeviceInfo& device, clblast::Precision precision);

// The multiplications from which CLBlast takes its kernel for large products, once it is tuned.
size_t least_padded_work(const DeviceInfo& device, clblast::Precision precision);

}  // namespace clmonte::linalg

#endif
