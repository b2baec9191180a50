#include "ops/streams.h"

#include <algorithm>
#include <limits>

#include "ops/jump_table.h"

namespace clmonte {

StreamState create_streams(StreamState first, size_t count, int* matrix) {
  const Jump next = Jump::one_stream();
  for (size_t row = 0; row < count; ++row, first = next(first)) {
    for (size_t word = 0; word < first.size(); ++word) {
      matrix[word * count + row] = static_cast<int>(first[word]);
    }
  }
  std::copy_n(matrix, first.size() * count, matrix + first.size() * count);
  return first;
}

Array skip_streams(const Array& streams, size_t used, uint64_t steps) {
  Context& context = streams.context();
  Kernel& kernel = context.kernel("#include <clmonte/skip_streams.cl>", "skip_streams");
  const uint64_t rows = streams.length() / kStreamColumns;
  const size_t group = std::min<size_t>(64, kernel.max_group_size());

  Array skipped(context, ElementType::kInteger, streams.length());
  uint32_t invalid_row = std::numeric_limits<uint32_t>::max();
  const Buffer report = context.allocate(sizeof invalid_row);
  context.write(report, 0, &invalid_row, sizeof invalid_row);
  context.launch(kernel, (rows + group - 1) / group * group, group,
                 {skipped.buffer(), streams.buffer(), rows, uint64_t{used}, steps,
                  jump_table(context), report});
  context.read(report, 0, &invalid_row, sizeof invalid_row);

  if (invalid_row < rows) {
    throw Error("argument",
                "row " + std::to_string(invalid_row + 1) + " of `streams` is not a valid state.",
                {"Columns 1 to 3 must be below 2147483647, and columns 4 to 6 below 2147462579. "
                 "None may be negative or `NA`, and neither three may be all 0.",
                 "Make streams with `createStreamsGpu()`."});
  }
  return skipped;
}

}  // namespace clmonte
