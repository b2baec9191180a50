#include "ops/stored_form.h"

#include <algorithm>
#include <cstring>

namespace clmonte {
namespace {

constexpr uint32_t kVersion = 1;

struct Header {
  uint32_t version;
  ElementType type;
};

}  // namespace

size_t stored_size(const Array& array) { return sizeof(Header) + array.bytes(); }

void store(const Array& array, size_t first, size_t count, unsigned char* to) {
  if (first < sizeof(Header)) {
    const Header header{kVersion, array.type()};
    const size_t part = std::min(count, sizeof header - first);
    std::memcpy(to, reinterpret_cast<const char*>(&header) + first, part);
    first = sizeof header;
    count -= part;
    to += part;
  }
  array.context().read(array.buffer(), first - sizeof(Header), to, count);
}

Array restore(Context& context, const unsigned char* stored, size_t size) {
  Header header{};
  if (size >= sizeof header) std::memcpy(&header, stored, sizeof header);
  if (header.version > kVersion) {
    throw Error("format",
                "this device array was saved in format " + std::to_string(header.version) + ".",
                {"Update clmonte to read it."});
  }
  const size_t bytes = size - sizeof header;
  if (header.version == 0 || header.type > ElementType::kDouble ||
      bytes % element_size(header.type) != 0) {
    throw Error("format", "the data of this device array is damaged.");
  }
  const unsigned char* elements = stored + sizeof header;
  const size_t length = bytes / element_size(header.type);
  if (header.type == ElementType::kDouble) {
    return upload(context, supported_type(context, header.type), elements, length);
  }
  Array array(context, header.type, length);
  context.write(array.buffer(), 0, elements, bytes);
  return array;
}

}  // namespace clmonte
