// Between R's gvector and gmatrix objects and the core's Array.
#pragma once

#include "glue/glue.h"
#include "ops/array.h"

namespace clmonte {

// Whether `x` is a gvector or a gmatrix.
bool is_garray(SEXP x);

// The array of `x`, valid while `x` is. Throws if `x` is no device array.
const Array& array_of(SEXP x);

// For functions documented as in-place: assign to the result, or use its writable_buffer().
Array& array_for_writing(SEXP x);

// As R's dim(): NULL, or two integers.
SEXP shape_of(SEXP x);

// The names of a gvector or the dimnames of a gmatrix, or NULL.
SEXP labels_of(SEXP x);

// A gvector if `shape` is NULL, else a gmatrix. The caller protects `shape` and `labels`.
SEXP new_garray(Array array, SEXP shape = R_NilValue, SEXP labels = R_NilValue);

// Brings up to date the slots that gmatrix's scripts read, such as `x@type`. Nothing else uses
// them.
void set_gmatrix_slots(SEXP x);

// The values of a logical, integer or double vector, under its own type where the device has it.
Array upload_vector(Context& context, SEXP values);

// An R vector of all the values, without attributes.
SEXP download_vector(const Array& array);

// The context that R numbers `number`, or the current one for NULL.
Context& context_of(SEXP number);

}  // namespace clmonte
