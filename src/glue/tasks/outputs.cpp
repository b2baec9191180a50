#include "glue/tasks/outputs.h"

#include <algorithm>
#include <cstring>

#include "glue/arrays/garray.h"
#include "glue/tasks/syntax.h"

namespace clmonte {
namespace {

SEXPTYPE r_type(ir::Type type) {
  return type == ir::Type::Real ? REALSXP : type == ir::Type::Logical ? LGLSXP : INTSXP;
}

SEXP allocate(SEXPTYPE type, double length) {
  return Rcpp::unwindProtect(
      [=] { return Rf_allocVector(type, static_cast<R_xlen_t>(std::min(length, 4e15))); });
}

void* start_of(SEXP vector, size_t offset) {
  return TYPEOF(vector) == REALSXP ? static_cast<void*>(REAL(vector) + offset)
                                   : INTEGER(vector) + offset;
}

}  // namespace

TaskOutputs::TaskOutputs(const compiler::CompiledTask& task, int64_t first, int64_t count,
                         bool on_device)
    : task_(task),
      first_(first),
      count_(count),
      device_output_(on_device ? task.result.data : -1),
      vectors_(task.outputs.size()),
      ragged_(task.outputs.size()) {
  for (size_t k = 0; k < task.value_outputs; ++k) {
    const compiler::Output& output = task.outputs[k];
    if (output.length_output >= 0 && static_cast<int>(k) == device_output_) device_output_ = -1;
    if (output.length_output >= 0 || static_cast<int>(k) == device_output_) continue;
    vectors_[k] = allocate(r_type(output.array->type), output.length * static_cast<double>(count));
  }
}

void TaskOutputs::add(const tasks::Chunk& chunk) {
  for (size_t k = 0; k < task_.value_outputs; ++k) {
    const Array& part = chunk.outputs[k];
    const auto offset = static_cast<size_t>((chunk.first - first_) * chunk.rooms[k]);
    if (static_cast<int>(k) == device_output_ && chunk.count == count_) {
      on_device_ = part;
    } else if (static_cast<int>(k) == device_output_) {
      if (!on_device_) on_device_.emplace(part.context(), part.type(), count_ * chunk.rooms[k]);
      part.context().copy(part.buffer(), 0, on_device_->buffer(),
                          offset * element_size(part.type()), part.bytes());
    } else if (task_.outputs[k].length_output >= 0) {
      add_ragged(k, chunk);
    } else {
      download(part, 0, part.length(), start_of(vectors_[k], offset));
    }
  }
}

// The lengths are an earlier output, so they have arrived.
void TaskOutputs::add_ragged(size_t output, const tasks::Chunk& chunk) {
  const int* lengths =
      INTEGER(vectors_[task_.outputs[output].length_output]) + chunk.first - first_;
  const Array& padded = chunk.outputs[output];
  const size_t width = is_real(padded.type()) ? sizeof(double) : sizeof(int);
  std::vector<char>& bytes = ragged_[output];
  const size_t start = bytes.size();
  bytes.resize(start + padded.length() * width);
  download(padded, 0, padded.length(), bytes.data() + start);
  size_t end = start;
  for (int64_t task = 0; task < chunk.count; ++task) {
    std::memmove(bytes.data() + end, bytes.data() + start + task * chunk.rooms[output] * width,
                 lengths[task] * width);
    end += lengths[task] * width;
  }
  bytes.resize(end);
}

SEXP TaskOutputs::values(int output) {
  if (output < 0) return R_NilValue;
  if (output == device_output_) return new_garray(*on_device_);
  if (task_.outputs[output].length_output < 0) return vectors_[output];
  const std::vector<char>& bytes = ragged_[output];
  const SEXPTYPE type = r_type(task_.outputs[output].array->type);
  const size_t length = bytes.size() / (type == REALSXP ? sizeof(double) : sizeof(int));
  SEXP all = allocate(type, static_cast<double>(length));
  std::copy(bytes.begin(), bytes.end(), static_cast<char*>(start_of(all, 0)));
  return all;
}

// Lengths or tags: one for each task, or a single one where they all agree.
SEXP TaskOutputs::shared_or_each(int output) {
  const Rcpp::IntegerVector each = vectors_[output];
  const bool varies =
      std::adjacent_find(each.begin(), each.end(), std::not_equal_to<>()) != each.end();
  return varies ? SEXP(each) : Rf_ScalarInteger(each[0]);
}

SEXP TaskOutputs::describe(const compiler::Result& result) {
  using Rcpp::Named;
  if (result.constant != nullptr)
    return Rcpp::List::create(Named("constant") = Rcpp::List::create(to_sexp(result.constant)));
  Rcpp::List fields;
  Rcpp::List attributes;
  for (const compiler::Result& field : result.fields)
    fields.push_back(Rcpp::RObject(describe(field)));
  for (const auto& [name, part] : result.attributes)
    attributes.push_back(Rcpp::RObject(describe(part)), name);
  const Rcpp::RObject data(values(result.data));
  Rcpp::RObject lengths;
  if (result.data >= 0) {
    const compiler::Output& output = task_.outputs[result.data];
    lengths = output.length_output >= 0 ? shared_or_each(output.length_output)
                                        : Rf_ScalarReal(output.length);
  }
  const Rcpp::RObject tags(result.tag_output >= 0
                               ? shared_or_each(result.tag_output)
                               : Rf_ScalarInteger(static_cast<int>(result.mode)));
  const bool labels = result.text == compiler::Text::Label;
  const Rcpp::RObject strings(labels ? to_sexp(task_.builder.host.strings()) : R_NilValue);
  return Rcpp::List::create(Named("data") = data, Named("lengths") = lengths, Named("tags") = tags,
                            Named("strings") = strings, Named("fields") = fields,
                            Named("attributes") = attributes);
}

}  // namespace clmonte
