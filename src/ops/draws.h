// Matrices of random numbers in clrng's layout.
//
// The matrix is cut into tiles of one cell per stream, taken row of tiles by row of tiles. Every
// stream draws once for every tile, even where its cell lies outside the matrix. Cell (i, j)
// belongs to stream i * tile columns + j. For normals, streams 2k and 2k + 1 make a Box-Muller
// pair.
#pragma once

#include "ops/array.h"

namespace clmonte {

enum class Distribution { kUniform, kNormal, kExponential };

struct Extent {
  uint64_t rows, columns;
};

struct DrawRequest {
  Distribution distribution;
  ElementType type;  // integer gives the generator's raw values
  Extent matrix, tile;
  double rate;  // of exponentials
};

// The OpenCL source that draw() runs.
std::string draw_source(const Context& context, const DrawRequest& request);

// `streams` has a row for each cell of the tile, and an even number of those for normals. It
// advances only if the call succeeds.
Array draw(const DrawRequest& request, Array& streams);

}  // namespace clmonte
