// The R value that owns an Array.
//
// To R it is a raw vector of the array's stored form, fetched only if R looks. So saveRDS(),
// identical() and object.size() see the data, and what comes back from a file is a plain raw
// vector, which needs no device until it is used.
#pragma once

#include "glue/glue.h"
#include "ops/array.h"

namespace clmonte {

SEXP new_handle(Array array);

// False for the plain raw vector that a handle is read back as.
bool is_live_handle(SEXP x);

const Array& handle_array(SEXP handle);
Array& handle_array_for_writing(SEXP handle);

}  // namespace clmonte
