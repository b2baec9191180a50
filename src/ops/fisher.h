// Fisher's exact test by simulation.
#pragma once

#include <optional>
#include <vector>

#include "ops/array.h"

namespace clmonte {

struct FisherRequest {
  std::vector<int> cells;  // by columns, with a total below 2^31
  size_t rows;
  size_t stream_count;
  uint64_t rounds;  // in each, every stream gives one table
  ElementType precision;
  bool keep_statistics;
};

struct FisherResult {
  uint64_t extreme;  // tables that are no more probable than the observed one
  std::optional<Array> statistics;
};

// Advances `streams`, unless it throws.
FisherResult simulate_fisher(const FisherRequest& request, Array& streams);

}  // namespace clmonte
