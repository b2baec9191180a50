// The operands of an array operation, of which some may be host vectors.
#pragma once

#include <vector>

#include "glue/arrays/garray.h"

namespace clmonte {

// The elements of the list `values`, at least one of which is a device array, on that device. Host
// data doesn't widen the others: it becomes single beside singles, and an index beside indices.
std::vector<Array> device_operands(SEXP values);

// The dim and the names or dimnames that R's arithmetic gives to a result.
struct Form {
  SEXP shape = R_NilValue;
  SEXP labels = R_NilValue;
};

// Throws or warns, as R does, if the two don't fit together.
Form arithmetic_form(SEXP first, SEXP second);

}  // namespace clmonte
