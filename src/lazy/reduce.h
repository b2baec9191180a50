// Reduces parts of an array to one value each, computing its formula on the way.
#pragma once

#include "lazy/formula.h"

namespace clmonte::lazy {

// `count` parts of at most `length` elements.
struct Segments {
  enum Kind : uint8_t {
    kColumns,  // one after another
    kRows,     // interleaved
    kRanges    // part i runs from bounds[2 i] up to bounds[2 i + 1], which are longs
  };

  Kind kind;
  size_t count;
  size_t length;
  Buffer bounds = nullptr;
};

// `reduction` names a row of the IR's table.
Array reduce(const Array& x, const std::string& reduction, const Segments& segments, bool skip_na);

}  // namespace clmonte::lazy
