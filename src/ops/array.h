// A vector of numbers on a device. Shape and names belong to the R object that holds it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/context.h"

namespace clmonte {

// The values are part of the stored form. Logicals are ints, as in R, and share its NA. An index is
// a long, for positions and counts inside the package; users never get one.
enum class ElementType : uint32_t { kLogical, kInteger, kFloat, kDouble, kIndex };

inline size_t element_size(ElementType type) { return type >= ElementType::kDouble ? 8 : 4; }
inline bool is_real(ElementType type) {
  return type == ElementType::kFloat || type == ElementType::kDouble;
}

// "logical", "integer", "single", "double" or "index", and back.
const char* type_name(ElementType type);
ElementType element_type_named(const std::string& name);

// `type`, except that double becomes float where the context does not use doubles.
ElementType supported_type(const Context& context, ElementType type);

class Array;

// How to compute an array that has no elements yet. Its copies share this, and so the result.
struct Recipe {
  virtual ~Recipe() = default;
  virtual Buffer compute(const Array& array) = 0;

  Buffer result = nullptr;
};

// A value: copies are cheap, share the buffer, and never see each other's writes.
class Array {
 public:
  // The contents are arbitrary until written.
  Array(Context& context, ElementType type, size_t length);
  Array(Context& context, ElementType type, size_t length, Buffer buffer);
  Array(Context& context, ElementType type, size_t length, std::shared_ptr<Recipe> recipe);

  Context& context() const { return *context_; }
  ElementType type() const { return type_; }
  size_t length() const { return length_; }
  size_t bytes() const { return length_ * element_size(type_); }

  // Computes the elements, unless this or any copy has done so.
  const Buffer& buffer() const;
  // Null once they are computed.
  Recipe* recipe() const;

  // For writing in place. Copies the data first if anything else holds the buffer.
  const Buffer& writable_buffer();

 private:
  Context* context_;
  ElementType type_;
  size_t length_;
  mutable Buffer buffer_;
  mutable std::shared_ptr<Recipe> recipe_;
};

// Host data is in R's form: int for logical and integer arrays, double for the other two.
Array upload(Context& context, ElementType type, const void* from, size_t length);
void download(const Array& array, size_t first, size_t count, void* to);

// The elements of all `parts`, which have that context and type, one after another.
Array concatenate(Context& context, ElementType type, const std::vector<Array>& parts);

// `length` copies of the one host value at `value`.
Array filled(Context& context, ElementType type, const void* value, size_t length);

}  // namespace clmonte
