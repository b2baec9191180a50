#include "glue/arrays/garray.h"

#include <climits>

#include "exports_arrays.h"
#include "glue/arrays/handle.h"
#include "ops/stored_form.h"

namespace clmonte {
namespace {

// Objects are put together here because new() takes longer than a small operation should.
struct Layout {
  SEXP handle = Rf_install("handle");
  SEXP shape = Rf_install("shape");
  SEXP labels = Rf_install("labels");
  SEXP type = Rf_install("type");
  SEXP device = Rf_install("device");
  SEXP length = Rf_install("length");
  SEXP extents[2] = {Rf_install("nrow"), Rf_install("ncol")};
  SEXP side_names[2] = {Rf_install("rownames"), Rf_install("colnames")};
  SEXP gvector = class_attribute("gvector");
  SEXP gmatrix = class_attribute("gmatrix");

  static SEXP class_attribute(const char* name) {
    Rcpp::CharacterVector attribute(name);
    attribute.attr("package") = "clmonte";
    R_PreserveObject(attribute);
    return attribute;
  }
};

const Layout& layout() {
  static Layout made;
  return made;
}

void require_garray(SEXP x) {
  if (!is_garray(x)) throw Error("argument", "expected a `gvector` or a `gmatrix`.");
}

void set_number(SEXP object, SEXP slot, size_t value) {
  const Rcpp::Shield<SEXP> number(value <= INT_MAX ? Rf_ScalarInteger(static_cast<int>(value))
                                                   : Rf_ScalarReal(static_cast<double>(value)));
  R_do_slot_assign(object, slot, number);
}

// gmatrix's number for a type.
size_t type_code(ElementType type) {
  if (is_real(type)) return type == ElementType::kDouble ? 0 : 1;
  return type == ElementType::kLogical ? 3 : 2;
}

// An object that was read from a file goes to the current device at its first use.
SEXP live_handle(SEXP x) {
  require_garray(x);
  SEXP handle = R_do_slot(x, layout().handle);
  if (is_live_handle(handle)) return handle;
  Array restored = restore(current_context(), RAW(handle), XLENGTH(handle));
  SEXP shape = shape_of(x);
  if (shape != R_NilValue &&
      static_cast<size_t>(INTEGER(shape)[0]) * INTEGER(shape)[1] != restored.length()) {
    throw Error("format", "the data of this device matrix does not fit its dimensions.");
  }
  const Rcpp::Shield<SEXP> live(new_handle(std::move(restored)));
  R_do_slot_assign(x, layout().handle, live);
  set_gmatrix_slots(x);
  return live;
}

void* data_of(SEXP x) { return TYPEOF(x) == REALSXP ? static_cast<void*>(REAL(x)) : INTEGER(x); }

// R's allocator jumps on failure, which must not skip C++ destructors.
SEXP host_vector(ElementType type, size_t length) {
  const SEXPTYPE mode = is_real(type) ? REALSXP : type == ElementType::kInteger ? INTSXP : LGLSXP;
  return Rcpp::unwindProtect([&] { return Rf_allocVector(mode, static_cast<R_xlen_t>(length)); });
}

}  // namespace

bool is_garray(SEXP x) {
  return TYPEOF(x) == S4SXP && TYPEOF(Rf_getAttrib(x, layout().handle)) == RAWSXP;
}

const Array& array_of(SEXP x) { return handle_array(live_handle(x)); }

Array& array_for_writing(SEXP x) { return handle_array_for_writing(live_handle(x)); }

SEXP shape_of(SEXP x) {
  require_garray(x);
  return R_do_slot(x, layout().shape);
}

SEXP labels_of(SEXP x) {
  require_garray(x);
  return R_do_slot(x, layout().labels);
}

void set_gmatrix_slots(SEXP x) {
  const Array& array = array_of(x);
  set_number(x, layout().type, type_code(array.type()));
  set_number(x, layout().device, array.context().index());
  SEXP shape = shape_of(x);
  if (shape == R_NilValue) return set_number(x, layout().length, array.length());
  SEXP labels = labels_of(x);
  for (const int side : {0, 1}) {
    set_number(x, layout().extents[side], INTEGER(shape)[side]);
    const bool is_labelled = TYPEOF(labels) == VECSXP && XLENGTH(labels) > side;
    R_do_slot_assign(x, layout().side_names[side],
                     is_labelled ? VECTOR_ELT(labels, side) : R_NilValue);
  }
}

SEXP new_garray(Array array, SEXP shape, SEXP labels) {
  const Rcpp::Shield<SEXP> handle(new_handle(std::move(array)));
  const Rcpp::Shield<SEXP> object(Rf_allocS4Object());
  R_do_slot_assign(object, layout().handle, handle);
  R_do_slot_assign(object, layout().shape, shape);
  R_do_slot_assign(object, layout().labels, labels);
  Rf_setAttrib(object, R_ClassSymbol, shape == R_NilValue ? layout().gvector : layout().gmatrix);
  set_gmatrix_slots(object);
  return object;
}

Array upload_vector(Context& context, SEXP values) {
  const ElementType type = element_type_named(Rf_type2char(TYPEOF(values)));
  return upload(context, supported_type(context, type), DATAPTR_RO(values), XLENGTH(values));
}

SEXP download_vector(const Array& array) {
  const Rcpp::Shield<SEXP> values(host_vector(array.type(), array.length()));
  download(array, 0, array.length(), data_of(values));
  return values;
}

Context& context_of(SEXP number) {
  return number == R_NilValue ? current_context() : context_at(Rf_asInteger(number) - 1);
}

}  // namespace clmonte

using namespace clmonte;

// `values` has the storage mode that `type` takes. One value is repeated to `length`.
SEXP garray_from_host(SEXP values, double length, const std::string& type, SEXP shape, SEXP labels,
                      SEXP context_number) {
  Context& context = context_of(context_number);
  const ElementType stored = supported_type(context, element_type_named(type));
  const auto make = XLENGTH(values) == 1 ? filled : upload;
  return new_garray(make(context, stored, DATAPTR_RO(values), static_cast<size_t>(length)), shape,
                    labels);
}

// Part of a host matrix from its row and column `first`, without the copy that R would make.
// `type` is for doubles.
SEXP garray_from_block(SEXP x, const std::vector<int>& first, SEXP shape, const std::string& type,
                       SEXP context_number) {
  Context& context = context_of(context_number);
  const bool is_double = TYPEOF(x) == REALSXP;
  const ElementType stored =
      is_double ? supported_type(context, element_type_named(type)) : ElementType::kInteger;
  const size_t value_size = is_double ? sizeof(double) : sizeof(int);
  const size_t pitch = Rf_nrows(x);
  const size_t height = INTEGER(shape)[0];
  const size_t length = height * INTEGER(shape)[1];
  const size_t run = height == pitch ? length : height;
  std::vector<Array> parts;
  for (size_t part = 0; part * run < length; ++part) {
    const size_t offset = (first[1] - 1 + part) * pitch + first[0] - 1;
    const char* from = static_cast<const char*>(DATAPTR_RO(x)) + offset * value_size;
    parts.push_back(upload(context, stored, from, run));
  }
  return new_garray(parts.size() == 1 ? parts[0] : concatenate(context, stored, parts), shape);
}

SEXP garray_to_host(SEXP x, bool with_attributes) {
  const Rcpp::Shield<SEXP> values(download_vector(array_of(x)));
  if (with_attributes) {
    Rf_setAttrib(values, R_DimSymbol, shape_of(x));
    Rf_setAttrib(values, shape_of(x) == R_NilValue ? R_NamesSymbol : R_DimNamesSymbol,
                 labels_of(x));
  }
  return values;
}

// The `count` elements from each of the offsets `starts`, one run after another.
SEXP garray_runs(SEXP x, const std::vector<double>& starts, int count) {
  const Array& array = array_of(x);
  const Rcpp::Shield<SEXP> values(host_vector(array.type(), starts.size() * count));
  auto* to = static_cast<char*>(data_of(values));
  for (const double start : starts) {
    download(array, static_cast<size_t>(start), count, to);
    to += count * (is_real(array.type()) ? sizeof(double) : sizeof(int));
  }
  return values;
}

// A new object with the data of `x`. Writing in place to either leaves the other as it was.
SEXP garray_reshaped(SEXP x, SEXP shape, SEXP labels) {
  return new_garray(array_of(x), shape, labels);
}

double garray_length(SEXP x) { return static_cast<double>(array_of(x).length()); }

std::string garray_type(SEXP x) { return type_name(array_of(x).type()); }

int garray_context(SEXP x) { return static_cast<int>(array_of(x).context().index()) + 1; }
