#include "glue/arrays/operands.h"

#include <algorithm>

#include "glue/r_versions.h"
#include "lazy/elementwise.h"

namespace clmonte {
namespace {

bool is_plain_numbers(SEXP x) {
  const bool numbers = TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP;
  return numbers && !has_attributes(x);
}

// `real` is the type for doubles, or kIndex for all numbers.
Array from_host(Context& context, SEXP x, ElementType real) {
  const Rcpp::RObject values = is_plain_numbers(x) ? x : package_function("host_operand")(x);
  ElementType type = element_type_named(Rf_type2char(TYPEOF(values)));
  if (XLENGTH(values) == 1) {
    if (type == ElementType::kDouble || real == ElementType::kIndex) type = real;
    return lazy::scalar(context, type, Rf_asReal(values));
  }
  if (type == ElementType::kDouble && is_real(real)) type = real;
  return upload(context, supported_type(context, type), DATAPTR_RO(values), XLENGTH(values));
}

size_t length_of(SEXP x) { return is_garray(x) ? array_of(x).length() : Rf_xlength(x); }

Form form_of(SEXP x) {
  if (is_garray(x)) return {shape_of(x), labels_of(x)};
  if (Rf_isMatrix(x)) return {Rf_getAttrib(x, R_DimSymbol), Rf_getAttrib(x, R_DimNamesSymbol)};
  return {R_NilValue, Rf_getAttrib(x, R_NamesSymbol)};
}

std::string describe(SEXP shape, size_t length) {
  if (shape == R_NilValue) return "a vector of length " + std::to_string(length);
  return "a " + std::to_string(INTEGER(shape)[0]) + " x " + std::to_string(INTEGER(shape)[1]) +
         " matrix";
}

}  // namespace

std::vector<Array> device_operands(SEXP values) {
  std::vector<Array> on_device;
  for (R_xlen_t i = 0; i < XLENGTH(values); ++i) {
    if (is_garray(VECTOR_ELT(values, i))) on_device.push_back(array_of(VECTOR_ELT(values, i)));
  }
  if (on_device.size() == static_cast<size_t>(XLENGTH(values))) return on_device;
  Context& context = on_device.at(0).context();
  const bool has_index = std::any_of(on_device.begin(), on_device.end(), [](const Array& x) {
    return x.type() == ElementType::kIndex;
  });
  const ElementType real = has_index ? ElementType::kIndex : lazy::real_type(on_device);
  std::vector<Array> operands;
  for (R_xlen_t i = 0; i < XLENGTH(values); ++i) {
    SEXP x = VECTOR_ELT(values, i);
    operands.push_back(is_garray(x) ? array_of(x) : from_host(context, x, real));
  }
  return operands;
}

Form arithmetic_form(SEXP first, SEXP second) {
  const Form forms[] = {form_of(first), form_of(second)};
  const size_t lengths[] = {length_of(first), length_of(second)};
  const size_t shortest = std::min(lengths[0], lengths[1]);
  const size_t length = shortest == 0 ? 0 : std::max(lengths[0], lengths[1]);
  Form result;
  for (const int side : {1, 0}) {
    SEXP shape = forms[side].shape;
    SEXP other = forms[1 - side].shape;
    if (shape == R_NilValue) continue;
    // A 1 x 1 matrix serves as a number.
    const bool clashes = other == R_NilValue
                             ? lengths[side] > 1 && lengths[side] < length
                             : !std::equal(INTEGER(shape), INTEGER(shape) + 2, INTEGER(other));
    if (clashes) {
      throw Error("shape", "non-conformable arrays: " + describe(forms[0].shape, lengths[0]) +
                               " and " + describe(forms[1].shape, lengths[1]) + ".");
    }
    if (lengths[side] == length) result.shape = shape;
  }
  for (const int side : {1, 0}) {
    const bool same_kind = (forms[side].shape == R_NilValue) == (result.shape == R_NilValue);
    if (same_kind && lengths[side] == length && forms[side].labels != R_NilValue) {
      result.labels = forms[side].labels;
    }
  }
  if (length != 0 && length % shortest != 0) package_function("warn_recycling")();
  return result;
}

}  // namespace clmonte
