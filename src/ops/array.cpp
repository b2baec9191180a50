#include "ops/array.h"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "base/missing.h"

namespace clmonte {
namespace {

constexpr std::array<const char*, 5> kTypeNames{"logical", "integer", "single", "double", "index"};

// Floats pass through a host buffer of this many values.
constexpr size_t kConversionChunk = size_t{1} << 22;

// Saturates, so that an absurd length is refused by the pool and does not wrap around.
size_t bytes_for(ElementType type, size_t length) {
  return std::min(length, std::numeric_limits<size_t>::max() / sizeof(double)) * element_size(type);
}

}  // namespace

const char* type_name(ElementType type) { return kTypeNames.at(static_cast<size_t>(type)); }

ElementType element_type_named(const std::string& name) {
  const auto* found = std::find(kTypeNames.begin(), kTypeNames.end(), name);
  if (found == kTypeNames.end()) throw Error("argument", "there is no type \"" + name + "\".");
  return static_cast<ElementType>(found - kTypeNames.begin());
}

ElementType supported_type(const Context& context, ElementType type) {
  return type == ElementType::kDouble && !context.uses_double() ? ElementType::kFloat : type;
}

Array::Array(Context& context, ElementType type, size_t length)
    : Array(context, type, length, context.allocate(bytes_for(type, length))) {}

Array::Array(Context& context, ElementType type, size_t length, Buffer buffer)
    : context_(&context), type_(type), length_(length), buffer_(std::move(buffer)) {}

Array::Array(Context& context, ElementType type, size_t length, std::shared_ptr<Recipe> recipe)
    : context_(&context), type_(type), length_(length), recipe_(std::move(recipe)) {}

Recipe* Array::recipe() const {
  if (recipe_ && recipe_->result) {
    buffer_ = recipe_->result;
    recipe_.reset();
  }
  return recipe_.get();
}

const Buffer& Array::buffer() const {
  if (recipe() == nullptr) return buffer_;
  buffer_ = recipe_->result = recipe_->compute(*this);
  recipe_.reset();
  return buffer_;
}

const Buffer& Array::writable_buffer() {
  if (buffer().use_count() > 1) {
    Buffer own = context_->allocate(bytes());
    context_->copy(buffer_, 0, own, 0, bytes());
    buffer_ = std::move(own);
  }
  return buffer_;
}

Array upload(Context& context, ElementType type, const void* from, size_t length) {
  Array array(context, type, length);
  if (type != ElementType::kFloat) {
    context.write(array.buffer(), 0, from, array.bytes());
    return array;
  }
  const auto* values = static_cast<const double*>(from);
  std::vector<float> chunk(std::min(length, kConversionChunk));
  for (size_t done = 0; done < length; done += chunk.size()) {
    const size_t count = std::min(chunk.size(), length - done);
    std::transform(values + done, values + done + count, chunk.begin(), narrow);
    context.write(array.buffer(), done * sizeof(float), chunk.data(), count * sizeof(float));
  }
  return array;
}

void download(const Array& array, size_t first, size_t count, void* to) {
  const size_t size = element_size(array.type());
  if (array.type() != ElementType::kFloat) {
    array.context().read(array.buffer(), first * size, to, count * size);
    return;
  }
  std::vector<float> chunk;
  for (size_t done = 0; done < count; done += chunk.size()) {
    chunk.resize(std::min(kConversionChunk, count - done));
    array.context().read(array.buffer(), (first + done) * size, chunk.data(), chunk.size() * size);
    std::transform(chunk.begin(), chunk.end(), static_cast<double*>(to) + done, widen);
  }
}

Array concatenate(Context& context, ElementType type, const std::vector<Array>& parts) {
  size_t length = 0;
  for (const Array& part : parts) length += part.length();
  Array whole(context, type, length);
  size_t offset = 0;
  for (const Array& part : parts) {
    context.copy(part.buffer(), 0, whole.buffer(), offset, part.bytes());
    offset += part.bytes();
  }
  return whole;
}

Array filled(Context& context, ElementType type, const void* value, size_t length) {
  Array array(context, type, length);
  float single = 0;
  if (type == ElementType::kFloat) {
    single = narrow(*static_cast<const double*>(value));
    value = &single;
  }
  context.fill(array.buffer(), value, element_size(type), array.bytes());
  return array;
}

}  // namespace clmonte
