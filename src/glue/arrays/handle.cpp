// An ALTREP class. Its first datum points to the Array, and its second caches the stored form.
#include "glue/arrays/handle.h"

#include <R_ext/Altrep.h>

#include "exports_arrays.h"
#include "ops/stored_form.h"

namespace clmonte {
namespace {

R_altrep_class_t handle_class;

Array& owned_array(SEXP handle) {
  return *static_cast<Array*>(R_ExternalPtrAddr(R_altrep_data1(handle)));
}

R_xlen_t length(SEXP handle) { return static_cast<R_xlen_t>(stored_size(owned_array(handle))); }

R_xlen_t get_region(SEXP handle, R_xlen_t first, R_xlen_t count, Rbyte* to) {
  count = std::min(count, length(handle) - first);
  guarded([&] {
    store(owned_array(handle), first, count, to);
    return R_NilValue;
  });
  return count;
}

Rbyte element(SEXP handle, R_xlen_t index) {
  Rbyte byte = 0;
  get_region(handle, index, 1, &byte);
  return byte;
}

SEXP stored_form(SEXP handle) {
  SEXP stored = PROTECT(Rf_allocVector(RAWSXP, length(handle)));
  get_region(handle, 0, XLENGTH(stored), RAW(stored));
  UNPROTECT(1);
  return stored;
}

void* data_pointer(SEXP handle, Rboolean /*writable*/) {
  if (R_altrep_data2(handle) == R_NilValue) R_set_altrep_data2(handle, stored_form(handle));
  return RAW(R_altrep_data2(handle));
}

void release(SEXP pointer) { delete static_cast<Array*>(R_ExternalPtrAddr(pointer)); }

}  // namespace

SEXP new_handle(Array array) {
  const Rcpp::Shield<SEXP> pointer(R_MakeExternalPtr(nullptr, R_NilValue, R_NilValue));
  R_RegisterCFinalizer(pointer, release);
  R_SetExternalPtrAddr(pointer, new Array(std::move(array)));
  return R_new_altrep(handle_class, pointer, R_NilValue);
}

bool is_live_handle(SEXP x) { return R_altrep_inherits(x, handle_class) != FALSE; }

const Array& handle_array(SEXP handle) { return owned_array(handle); }

Array& handle_array_for_writing(SEXP handle) {
  R_set_altrep_data2(handle, R_NilValue);
  return owned_array(handle);
}

void register_handle_class(DllInfo* dll) {
  // Saved files name the class and the package.
  handle_class = R_make_altraw_class("array_handle", "clmonte", dll);
  R_set_altrep_Length_method(handle_class, length);
  R_set_altraw_Elt_method(handle_class, element);
  R_set_altraw_Get_region_method(handle_class, get_region);
  R_set_altvec_Dataptr_method(handle_class, data_pointer);
  R_set_altrep_Serialized_state_method(handle_class, stored_form);
  R_set_altrep_Unserialize_method(handle_class, [](SEXP /*class*/, SEXP stored) { return stored; });
  // R copies objects at will, and streams must stay the same streams.
  R_set_altrep_Duplicate_method(handle_class,
                                [](SEXP handle, Rboolean /*deep*/) { return handle; });
}

}  // namespace clmonte

void init_handles(DllInfo* dll) { clmonte::register_handle_class(dll); }
