#include "ops/stream_structs.h"

#include <algorithm>

#include "ops/streams.h"

namespace clmonte {
namespace {

void for_each_stream(const Array& streams, const char* name, std::vector<Arg> args) {
  Kernel& kernel = streams.context().kernel("#include <clmonte/stream_structs.cl>", name);
  const uint64_t rows = streams.length() / kStreamColumns;
  const size_t group = std::min<size_t>(128, kernel.max_group_size());
  args.emplace_back(rows);
  streams.context().launch(kernel, (rows + group - 1) / group * group, group, args);
}

}  // namespace

const Buffer& StreamStructs::lend(const Array& streams) {
  if (streams.buffer() == matrix_) return structs_;
  const size_t rows = streams.length() / kStreamColumns;
  const Array checked = skip_streams(streams, rows, 0);
  Buffer structs = streams.context().allocate(rows * sizeof(StreamState));
  for_each_stream(streams, "streams_to_structs", {structs, checked.buffer()});
  structs_ = std::move(structs);
  matrix_ = streams.buffer();
  return structs_;
}

Array StreamStructs::take_back(const Array& streams) {
  matrix_ = nullptr;
  Array advanced(streams.context(), ElementType::kInteger, streams.length());
  for_each_stream(streams, "streams_from_structs", {advanced.buffer(), structs_, streams.buffer()});
  matrix_ = advanced.buffer();
  return advanced;
}

}  // namespace clmonte
