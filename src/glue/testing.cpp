// Doors into the runtime for tests and benchmarks of device code.
#include "exports_devices.h"
#include "glue/arrays/garray.h"
#include "ops/jump_table.h"

// Runs `probe(__global real* out, __global const uint* jumps, ulong n)` of `source` on `items` work
// items, and returns the `length` values that it wrote.
std::vector<double> run_probe(const std::string& source, int length, double n, int items,
                              int group) {
  clmonte::Context& context = clmonte::current_context();
  const auto run = [&](auto real) {
    std::vector<decltype(real)> values(length);
    const size_t bytes = values.size() * sizeof real;
    const clmonte::Buffer out = context.allocate(bytes);
    context.launch(context.kernel(source, "probe"), items, group,
                   {out, clmonte::jump_table(context), static_cast<uint64_t>(n)});
    context.read(out, 0, values.data(), bytes);
    return std::vector<double>(values.begin(), values.end());
  };
  return context.uses_double() ? run(0.0) : run(0.0F);
}

// An integer gvector that takes device memory but no time to fill.
SEXP unwritten_array(double length) {
  return clmonte::new_garray(
      {clmonte::current_context(), clmonte::ElementType::kInteger, static_cast<size_t>(length)});
}

// Sets the time that launches on the current device aim at, and returns what it was.
double swap_piece_seconds(double seconds) {
  return clmonte::current_context().pacer().swap_piece_seconds(seconds);
}

double pieces_launched() {
  return static_cast<double>(clmonte::current_context().pacer().pieces_launched());
}
