#include "glue/kernels/records.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/missing.h"
#include "exports_kernels.h"
#include "glue/arrays/garray.h"

namespace clmonte {
namespace {

// Calls visit(position in R's column, position in the bytes) for every value of a field.
template <typename Visit>
void for_each_value(const RecordLayout& layout, R_xlen_t field, size_t count, Visit visit) {
  const size_t stride = layout.size();
  const std::vector<size_t> places = layout.places(field);
  for (size_t row = 0; row < count; ++row) {
    for (size_t column = 0; column < places.size(); ++column) {
      visit(column * count + row, row * stride + places[column]);
    }
  }
}

// The layout and the bytes may have come from a file.
void check_extent(const RecordLayout& layout, R_xlen_t field, size_t count, SEXP bytes) {
  const std::vector<size_t> places = layout.places(field);
  const auto is_outside = [&](size_t place) {
    return place > layout.size() || place + layout.type(field).size > layout.size();
  };
  if (places.size() != layout.width(field) ||
      std::any_of(places.begin(), places.end(), is_outside) ||
      count * layout.size() > static_cast<size_t>(XLENGTH(bytes))) {
    throw Error("format", "the data of these records does not fit their layout.");
  }
}

[[noreturn]] void refuse(double value, const char* culprit, size_t row, size_t count,
                         const ScalarType& type) {
  std::ostringstream text;
  text.precision(15);
  text << culprit << " holds ";
  if (std::isnan(value)) {
    text << (is_na(value) ? "NA" : "NaN");
  } else {
    text << value;
  }
  if (count > 1) text << " at position " << row + 1;
  text << ", which does not fit its type on the device, `" << type.name << "`.";
  throw Error("conversion", text.str());
}

}  // namespace

std::vector<size_t> RecordLayout::places(R_xlen_t field) const {
  if (XLENGTH(layout_) > 5) {
    const Rcpp::IntegerVector listed(VECTOR_ELT(VECTOR_ELT(layout_, 5), field));
    return {listed.begin(), listed.end()};
  }
  const size_t offset = INTEGER(VECTOR_ELT(layout_, 3))[field], size = type(field).size;
  std::vector<size_t> run(width(field));
  for (size_t k = 0; k < run.size(); ++k) run[k] = offset + k * size;
  return run;
}

void store_column(SEXP column, const RecordLayout& layout, R_xlen_t field, size_t count,
                  unsigned char* bytes, const char* culprit) {
  const ScalarType& type = layout.type(field);
  if (TYPEOF(column) == REALSXP) {
    const double* reals = REAL(column);
    for_each_value(layout, field, count, [&](size_t from, size_t to) {
      if (!type.store(reals[from], bytes + to))
        refuse(reals[from], culprit, from % count, count, type);
    });
    return;
  }
  const int* integers = INTEGER(column);
  for_each_value(layout, field, count, [&](size_t from, size_t to) {
    const bool missing = integers[from] == NA_INTEGER;
    const double value = missing ? NA_REAL : integers[from];
    // Unlike a double, an integer is not expected to be rounded.
    if (!type.store(value, bytes + to) || (!missing && type.load(bytes + to) != value)) {
      refuse(value, culprit, from % count, count, type);
    }
  });
}

}  // namespace clmonte

using namespace clmonte;

// The bytes of `count` records. Those outside the fields are from `background`, or zero.
SEXP encode_records(SEXP columns, SEXP layout, size_t count, SEXP culprits, SEXP background) {
  const RecordLayout fields(layout);
  const Rcpp::RawVector bytes = background == R_NilValue
                                    ? Rcpp::RawVector(count * fields.size())
                                    : Rcpp::RawVector(Rf_duplicate(background));
  for (R_xlen_t i = 0; i < XLENGTH(columns); ++i) {
    check_extent(fields, i, count, bytes);
    store_column(VECTOR_ELT(columns, i), fields, i, count, RAW(bytes),
                 CHAR(STRING_ELT(culprits, i)));
  }
  return bytes;
}

// The values of field number `index`, in the order of a matrix with one row per record.
SEXP decode_field(SEXP bytes, SEXP layout, int index, size_t count, bool as_integer) {
  const RecordLayout fields(layout);
  const R_xlen_t field = index - 1;
  check_extent(fields, field, count, bytes);
  const auto load = fields.type(field).load;
  const unsigned char* from = RAW(bytes);
  const auto decode = [&](auto values) -> SEXP {
    auto* to = values.begin();
    for_each_value(fields, field, count, [&](size_t at, size_t byte) {
      to[at] = static_cast<std::decay_t<decltype(*to)>>(load(from + byte));
    });
    return values;
  };
  const auto length = static_cast<R_xlen_t>(count * fields.width(field));
  return as_integer ? decode(Rcpp::IntegerVector(Rcpp::no_init(length)))
                    : decode(Rcpp::NumericVector(Rcpp::no_init(length)));
}

// On the device, bytes are kept in an integer gvector, which already knows how to be saved.
SEXP bytes_to_device(SEXP bytes, SEXP context) {
  const size_t size = XLENGTH(bytes);
  const size_t words = (size + sizeof(int) - 1) / sizeof(int);
  Array array(context_of(context), ElementType::kInteger, words);
  const int padding = 0;
  array.context().write(array.buffer(), 0, RAW(bytes), size);
  array.context().write(array.buffer(), size, &padding, array.bytes() - size);
  return new_garray(std::move(array));
}

SEXP bytes_to_host(SEXP words) {
  const Array& array = array_of(words);
  const Rcpp::RawVector bytes(Rcpp::no_init(static_cast<R_xlen_t>(array.bytes())));
  array.context().read(array.buffer(), 0, RAW(bytes), array.bytes());
  return bytes;
}
