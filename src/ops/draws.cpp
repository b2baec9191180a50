#include "ops/draws.h"

#include <algorithm>
#include <cmath>

#include "ops/jump_table.h"
#include "ops/spans.h"
#include "ops/streams.h"
#include "runtime/known_answers.h"

namespace clmonte {
namespace {

// The draws that a lane makes after its jump. Long runs hide the jump, and short ones let a small
// matrix fill the device.
constexpr uint64_t kShortestRun = 24;
constexpr uint64_t kLongestRun = 768;
constexpr uint64_t kLongestUniformRun = 192;  // memory sets their speed, and prefers short runs
constexpr uint64_t kLanesPerComputeUnit = 2048;
constexpr size_t kGroupSize = 256;

constexpr double kDrawCost = 40;  // instructions

// As in kernels/draw_tiles.cl.
struct Layout {
  Extent matrix, tile;
  uint64_t tiles_across;
  uint64_t block_down, block_across;
  uint64_t used_rows, used_columns;
  uint64_t blocks_down, lanes;
  uint64_t stride;
  uint64_t stream_rows;
};

Extent count_tiles(const DrawRequest& request) {
  return {divide_up(request.matrix.rows, request.tile.rows),
          divide_up(request.matrix.columns, request.tile.columns)};
}

uint64_t cells_per_lane(const DrawRequest& request) {
  return request.distribution == Distribution::kNormal && request.tile.columns % 2 == 0 ? 2 : 1;
}

Layout plan(const DeviceInfo& device, const DrawRequest& request, uint64_t stream_rows) {
  const Extent tiles = count_tiles(request);
  const uint64_t draws = request.matrix.rows * request.matrix.columns;
  const uint64_t run =
      std::clamp(draws / (device.compute_units * kLanesPerComputeUnit), kShortestRun,
                 request.distribution == Distribution::kUniform ? kLongestUniformRun : kLongestRun);
  Layout layout{};
  layout.matrix = request.matrix;
  layout.tile = request.tile;
  layout.tiles_across = tiles.columns;
  // A block is a stretch of the streams' steps: part of one row of tiles, or several whole rows.
  const uint64_t blocks_across = divide_up(tiles.columns, run);
  layout.block_across = divide_up(tiles.columns, blocks_across);
  layout.block_down = blocks_across == 1 ? run / tiles.columns : 1;
  layout.blocks_down = divide_up(tiles.rows, layout.block_down);
  layout.used_rows = std::min(request.tile.rows, request.matrix.rows);
  layout.used_columns =
      divide_up(std::min(request.tile.columns, request.matrix.columns), cells_per_lane(request));
  layout.lanes = layout.used_rows * layout.used_columns * layout.blocks_down * blocks_across;
  layout.stride =
      tiles.columns == 1 ? request.tile.rows : request.tile.columns * request.matrix.rows;
  layout.stream_rows = stream_rows;
  return layout;
}

void fill_tiles(const Array& out, const DrawRequest& request, const Array& streams) {
  Context& context = streams.context();
  const DeviceInfo& device = context.device();
  // No normal variate comes near the denormals, whose handling slows a GPU's division and root.
  const char* options = request.distribution == Distribution::kNormal ? "-cl-denorms-are-zero" : "";
  Kernel& kernel = context.program(draw_source(context, request), options).kernel("draw_tiles");
  const Layout layout = plan(device, request, streams.length() / kStreamColumns);
  const double scale = 1 / request.rate;
  const Arg scale_arg =
      request.type == ElementType::kDouble ? Arg(scale) : Arg(static_cast<float>(scale));

  const size_t group = device.is_gpu ? std::min<size_t>(kGroupSize, kernel.max_group_size()) : 1;
  const uint64_t group_lanes = group * context.lanes();
  const size_t groups = divide_up(layout.lanes, group_lanes);
  const double work = kDrawCost * static_cast<double>(out.length()) / static_cast<double>(groups);
  context.pacer().run({groups, work, device.compute_units}, [&](size_t first, size_t count) {
    context.launch(kernel, count * group, group,
                   {out.buffer(), Arg::raw(&layout, sizeof layout), uint64_t{first * group_lanes},
                    streams.buffer(), jump_table(context), scale_arg});
  });
}

// What stream number `stream` draws in its step number `step`, from 0.
double known_draw(const DrawRequest& request, const StreamState& first, size_t stream,
                  size_t step) {
  const auto output = [&](size_t k) {
    return value_of(skip_steps(advance_streams(first, k), step + 1));
  };
  if (request.type == ElementType::kInteger) return output(stream);
  const auto uniform = [&](size_t k) { return std::ldexp(output(k), -31); };
  if (request.distribution == Distribution::kUniform) return uniform(stream);
  if (request.distribution == Distribution::kExponential) return -std::log(uniform(stream));
  const double radius = std::sqrt(-2 * std::log(uniform(stream & ~size_t{1})));
  const double angle = 2 * std::acos(-1.0) * uniform(stream | 1);
  return radius * (stream % 2 == 0 ? std::cos(angle) : std::sin(angle));
}

// Has the very kernel of `request` fill a few tiles, which takes no further build.
bool draws_known_values(Context& context, DrawRequest request) {
  constexpr size_t kTiles = 3;
  request.tile = {2, 2 - request.tile.columns % 2};
  request.matrix = {request.matrix.rows == 1 ? 1U : 2U, kTiles * request.tile.columns};
  request.rate = 1;
  const StreamState first{12345, 12345, 12345, 12345, 12345, 12345};
  const size_t count = request.tile.rows * request.tile.columns;
  std::vector<int> states(count * kStreamColumns);
  create_streams(first, count, states.data());
  const Array out(context, request.type, request.matrix.rows * request.matrix.columns);
  fill_tiles(out, request, upload(context, ElementType::kInteger, states.data(), states.size()));

  std::vector<double> found(out.length());
  if (request.type == ElementType::kInteger) {
    std::vector<int> whole(out.length());
    download(out, 0, whole.size(), whole.data());
    found.assign(whole.begin(), whole.end());
  } else {
    download(out, 0, found.size(), found.data());
  }
  const double tolerance = request.type == ElementType::kDouble ? 1e-10 : 1e-4;
  for (size_t k = 0; k < found.size(); ++k) {
    const size_t row = k % request.matrix.rows, column = k / request.matrix.rows;
    const size_t width = request.tile.columns;
    const double known = known_draw(request, first, row * width + column % width, column / width);
    if (std::isnan(found[k]) || std::abs(found[k] - known) > tolerance) return false;
  }
  return true;
}

std::string define(const std::string& name, const std::string& value) {
  return "#define " + name + " " + value + "\n";
}

}  // namespace

std::string draw_source(const Context& context, const DrawRequest& request) {
  const bool is_integer = request.type == ElementType::kInteger;
  const bool adjacent = cells_per_lane(request) == 2 && request.matrix.rows == 1;
  std::string source = define("CLMONTE_FP64", request.type == ElementType::kDouble ? "1" : "0") +
                       define("VALUE", is_integer ? "int" : "REAL_TYPE") +
                       define("CELLS", std::to_string(cells_per_lane(request))) +
                       define("ADJACENT", adjacent && context.device().is_gpu ? "1" : "0") +
                       define("UNROLL", context.device().is_gpu ? "6" : "1");
  if (request.distribution == Distribution::kUniform) {
    source += define("VALUE_OF(z)", is_integer ? "as_vint(z)" : "vunif_of(z)");
  } else if (request.distribution == Distribution::kExponential) {
    source += define("VALUE_OF(z)", "(vexp_of(z) * scale)");
  }
  return source + "#include <clmonte/draw_tiles.cl>\n";
}

Array draw(const DrawRequest& request, Array& streams) {
  const Extent tiles = count_tiles(request);
  Array out(streams.context(), request.type, request.matrix.rows * request.matrix.columns);
  check_interrupt();
  Context& context = streams.context();
  context.check_driver(draw_source(context, request),
                       [&] { return draws_known_values(context, request); });
  if (out.length() > 0) fill_tiles(out, request, streams);
  // This waits for the fill. Checking the states after it is safe, and lets the device start
  // sooner.
  streams =
      skip_streams(streams, request.tile.rows * request.tile.columns, tiles.rows * tiles.columns);
  return out;
}

}  // namespace clmonte
