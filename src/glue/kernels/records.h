// Between R's columns and the bytes of an array of structs.
#pragma once

#include "glue/glue.h"
#include "ops/scalars.h"

namespace clmonte {

// A view of a layout, as R/layout.R describes it.
class RecordLayout {
 public:
  explicit RecordLayout(SEXP layout) : layout_(layout) {}

  size_t size() const { return INTEGER(VECTOR_ELT(layout_, 0))[0]; }
  SEXP names() const { return VECTOR_ELT(layout_, 1); }
  bool is_struct() const { return STRING_ELT(names(), 0) != R_BlankString; }

  const ScalarType& type(R_xlen_t field) const {
    return scalar_type_named(CHAR(STRING_ELT(VECTOR_ELT(layout_, 2), field)));
  }
  size_t width(R_xlen_t field) const { return INTEGER(VECTOR_ELT(layout_, 4))[field]; }

  // The offset of each of a field's values in a record.
  std::vector<size_t> places(R_xlen_t field) const;

 private:
  SEXP layout_;
};

// Writes one field of `count` records. `column` is numeric or logical, with the field's width for
// each record. An error about a value that does not fit calls it `culprit`.
void store_column(SEXP column, const RecordLayout& layout, R_xlen_t field, size_t count,
                  unsigned char* bytes, const char* culprit);

}  // namespace clmonte
