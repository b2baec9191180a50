// Fills a matrix with draws in clrng's layout, which src/ops/draws.h describes.
//
// The host defines:
//   VALUE              the element type
//   VALUE_OF(z)        for a variate of one stream: its value, from a value of stream_next()
//   CELLS              for normals: 2 where a pair of streams always shares a row of the tile, so
//                      that one lane writes both columns; otherwise 1
//   ADJACENT           whether those two columns are next to each other in memory
//   UNROLL             how far to unroll the loop over draws
//
// Each lane jumps ahead in the stream of one cell of the tile, and then writes that cell of
// several tiles. It takes them in "lines", along which the stream's successive draws lie a fixed
// distance apart in memory: a row of tiles, or the column of tiles if there is only one.
#include <clmonte/streams.cl>
#include <clmonte/variates.cl>

// The same struct is filled in by src/ops/draws.cpp.
typedef struct {
  ulong rows, columns;
  ulong tile_rows, tile_columns;
  ulong tiles_across;
  ulong block_down, block_across;  // the tiles that one lane writes
  ulong used_rows, used_columns;   // the cells of a tile that have a lane; columns count in CELLS
  ulong blocks_down, lanes;
  ulong stride;  // elements between the draws of a line
  ulong stream_rows;
} Layout;

// What one lane writes. Tiles at the edges stick out of the matrix, so the counts vary.
typedef struct {
  ulong stream, first_step, offset;
  uint lines;
  uint draws[CELLS];  // in each line, for each of the lane's columns
} Share;

// How many of start, start + step, ... lie below `end`, up to `most`.
INLINE uint count_below(ulong start, ulong step, ulong end, ulong most) {
  if (start >= end) return 0;
  return start + (most - 1) * step < end ? most : (end - start - 1) / step + 1;
}

// Neighbouring lanes take neighbouring rows, so that they write neighbouring elements. Their order
// is rotated so that they start on a line of the cache, wherever the column does.
INLINE Share share_of(ulong lane, const Layout* layout) {
  const ulong lanes_down = layout->used_rows * layout->blocks_down;
  const ulong lanes_before = min(lane, layout->lanes - 1);
  const ulong slab = lanes_before / lanes_down;
  const ulong j = slab % layout->used_columns * CELLS;
  const ulong tile_across = slab / layout->used_columns * layout->block_across;
  const ulong column = tile_across * layout->tile_columns + j;
  const bool consecutive_rows = layout->block_down == 1 && lanes_down % 16 == 0;
  const ulong rotation = consecutive_rows ? -(column * layout->rows) % 16 : 0;
  const ulong place = (lanes_before + rotation) % lanes_down;
  const ulong i = place % layout->used_rows;
  const ulong tile_down = place / layout->used_rows * layout->block_down;
  const ulong row = tile_down * layout->tile_rows + i;

  Share share;
  share.stream = i * layout->tile_columns + j;
  share.first_step = tile_down * layout->tiles_across + tile_across;
  share.offset = column * layout->rows + row;
  const uint down = count_below(row, layout->tile_rows, layout->rows, layout->block_down);
  const bool one_line = layout->tiles_across == 1;
  share.lines = lane >= layout->lanes ? 0 : one_line ? 1 : down;
  for (int cell = 0; cell < CELLS; ++cell) {
    const uint across =
        count_below(column + cell, layout->tile_columns, layout->columns, layout->block_across);
    share.draws[cell] = one_line ? across * down : across;
  }
  return share;
}

#ifdef VALUE_OF
#define STREAMS 1
#else
#define STREAMS 2
#endif

// Steps the lanes' streams, and leaves the values of their cells in `values`.
INLINE void draw_cells(VStream* streams, vuint odd, real scale, VALUE values[][CLMONTE_LANES]) {
  const vuint z = vstream_next(&streams[0]);
#ifdef VALUE_OF
  store_lanes(VALUE_OF(z), values[0]);
#else
  // The sine, which the odd stream of a pair gets, is the cosine of a quarter turn less.
  vreal first, second;
  vbox_muller(vexp_of(z), vstream_next(&streams[1]) - (CELLS == 1 ? odd << 29 : 0), &first,
              &second);
  store_lanes(first, values[0]);
  if (CELLS == 2) store_lanes(second, values[CELLS - 1]);
#endif
}

__kernel void draw_tiles(__global VALUE* out, Layout layout, ulong first_lane,
                         __global const uint* stream_matrix, __global const uint* jumps,
                         real scale) {
  Share shares[CLMONTE_LANES];
  Stream starts[STREAMS][CLMONTE_LANES];
  uint odd[CLMONTE_LANES];
  uint lines = 0, draws = 0;
  for (int lane = 0; lane < CLMONTE_LANES; ++lane) {
    shares[lane] = share_of(first_lane + get_global_id(0) * CLMONTE_LANES + lane, &layout);
    odd[lane] = shares[lane].stream % STREAMS;
    for (int k = 0; k < STREAMS; ++k) {
      starts[k][lane] =
          load_stream(stream_matrix, layout.stream_rows, shares[lane].stream - odd[lane] + k);
      stream_skip(&starts[k][lane], shares[lane].first_step, jumps);
    }
    lines = max(lines, shares[lane].lines);
    draws = max(draws, shares[lane].draws[0]);
  }
  VStream streams[STREAMS];
  for (int k = 0; k < STREAMS; ++k) vstream_set(&streams[k], starts[k]);

  for (uint line = 0; line < lines; ++line) {
    __global VALUE* to[CLMONTE_LANES];
    for (int lane = 0; lane < CLMONTE_LANES; ++lane) {
      to[lane] = out + shares[lane].offset + line * layout.tile_rows;
    }
#pragma unroll UNROLL
    for (uint draw = 0; draw < draws; ++draw) {
      VALUE values[CELLS][CLMONTE_LANES];
      draw_cells(streams, load_lanes(odd), scale, values);
      for (int lane = 0; lane < CLMONTE_LANES; ++lane) {
        const Share* share = &shares[lane];
        // A single lane sets the bounds of both loops itself.
        if (CLMONTE_LANES > 1 && (line >= share->lines || draw >= share->draws[0])) continue;
        if (CELLS == 1 || draw >= share->draws[CELLS - 1]) {
          to[lane][0] = values[0][lane];
        } else if (ADJACENT) {
          *(__global PASTE(VALUE, 2)*)to[lane] =
              (PASTE(VALUE, 2))(values[0][lane], values[CELLS - 1][lane]);
        } else {
          to[lane][0] = values[0][lane];
          to[lane][layout.rows] = values[CELLS - 1][lane];
        }
        to[lane] += layout.stride;
      }
    }
    // The last tile of a row may have had no cell for these lanes, but still takes its step.
    if (line + 1 < lines && draws < layout.tiles_across) {
      for (int k = 0; k < STREAMS; ++k) vstream_next(&streams[k]);
    }
  }
}
