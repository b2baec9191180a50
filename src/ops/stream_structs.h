// Lends a matrix of streams to a user's kernel, as an array of Stream.
#pragma once

#include "ops/array.h"

namespace clmonte {

class StreamStructs {
 public:
  // Throws if a state is not valid.
  const Buffer& lend(const Array& streams);

  // `streams`, advanced as the kernel has advanced the structs.
  Array take_back(const Array& streams);

 private:
  // The structs are a copy of this matrix. Checking states waits for the device, so a loop that
  // passes the same streams again is spared that. Holding the buffer keeps it from being written.
  Buffer matrix_;
  Buffer structs_;
};

}  // namespace clmonte
