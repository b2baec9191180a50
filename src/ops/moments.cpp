#include "ops/moments.h"

#include <cmath>

#include "ops/spans.h"

namespace clmonte {
namespace {

// Few enough that a tile is still in the cache when it is read again.
constexpr size_t kTileRows = 16384;
constexpr size_t kTileValues = 4;  // what a tile writes in kernels/moments.cl

}  // namespace

// Chan, Golub and LeVeque (1983), doi:10.1080/00031305.1983.10483115.
void Moments::merge(const Moments& later) {
  if (count == 0) {
    *this = later;
  } else if (later.count > 0) {
    const double gap = later.mean - mean, share = later.count / (count + later.count);
    mean += std::isfinite(gap) ? gap * share : later.mean;
    squares += later.squares + gap * gap * count * share;
    count += later.count;
    others += later.others;
  }
}

std::vector<Moments> part_moments(const Array& table, size_t columns, size_t part_rows,
                                  ElementType precision) {
  Context& context = table.context();
  const bool integers = !is_real(table.type());
  const ElementType type = integers ? supported_type(context, precision) : table.type();
  const auto [program, group] =
      group_program(context, "moments.cl", type, 256, {{"INTEGERS", integers}});
  Kernel& kernel = program.kernel("tile_moments");
  const size_t rows = table.length() / columns, parts = divide_up(rows, part_rows);
  const size_t part_tiles = divide_up(part_rows, kTileRows), tiles = parts * part_tiles * columns;
  const Array out(context, type, tiles * kTileValues);
  context.launch(kernel, tiles * group, group,
                 {table.buffer(), cl_ulong{rows}, cl_ulong{columns}, cl_ulong{part_rows},
                  cl_ulong{part_tiles}, cl_ulong{kTileRows}, out.buffer()});
  std::vector<double> values(out.length());
  download(out, 0, values.size(), values.data());

  std::vector<Moments> moments(parts * columns);
  const double* tile = values.data();
  for (size_t down = 0; down < parts * part_tiles; ++down) {
    Moments* part = &moments[down / part_tiles * columns];
    for (size_t column = 0; column < columns; ++column, tile += kTileValues) {
      part[column].merge({tile[0], tile[1], tile[0] * tile[2], tile[3]});
    }
  }
  return moments;
}

}  // namespace clmonte
