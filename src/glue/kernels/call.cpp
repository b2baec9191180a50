// Calls a user's kernel. A simulation does so at every step, so a call with arguments like the last
// one's runs no R code. For any other, R/kernel-arguments.R first checks and prepares them.
#include <algorithm>
#include <cmath>
#include <optional>

#include "exports_kernels.h"
#include "glue/arrays/garray.h"
#include "glue/kernels/records.h"
#include "ops/streams.h"
#include "ops/user_kernel.h"

using namespace clmonte;

namespace {

using Kind = Parameter::Kind;

// As in R/records.R.
constexpr int kRecordsVersion = 1;

// What one argument gives the kernel.
struct Binding {
  std::vector<unsigned char> value;
  double local_bytes = 0;
  SEXP array = nullptr;  // a gvector or gmatrix
  size_t elements = 0;   // in `array`
  bool is_streams = false;
};

SEXP member(SEXP environment, const char* name) {
  SEXP symbol = Rf_install(name);
  return R_existsVarInFrame(environment, symbol) ? Rf_eval(symbol, environment) : R_NilValue;
}

bool is_identical(SEXP x, SEXP y) { return R_compute_identical(x, y, 0) != FALSE; }

bool is_plain_numbers(SEXP x, size_t count) {
  return (TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP) && !Rf_isObject(x) &&
         static_cast<size_t>(XLENGTH(x)) == count;
}

// `x` as sizes, if it is `count` whole numbers from `least`.
std::optional<std::vector<size_t>> sizes_of(SEXP x, size_t count, double least) {
  if (TYPEOF(x) == LGLSXP || !is_plain_numbers(x, count)) return std::nullopt;
  std::vector<size_t> sizes;
  for (const double size : Rcpp::as<std::vector<double>>(x)) {
    if (!(size >= least && size <= 0x1p52) || size != std::floor(size)) return std::nullopt;
    sizes.push_back(static_cast<size_t>(size));
  }
  return sizes;
}

// Each bind_*() fills in `binding`, or returns false if `x` is not ready.
bool bind_local(SEXP x, const RecordLayout& layout, Binding& binding) {
  const auto count = sizes_of(x, 1, 1);
  if (count)
    binding.local_bytes = static_cast<double>(count->front()) * static_cast<double>(layout.size());
  return count.has_value();
}

bool bind_value(SEXP x, const RecordLayout& layout, SEXP culprits, Binding& binding) {
  if (layout.is_struct() &&
      (TYPEOF(x) != VECSXP || !is_identical(Rf_getAttrib(x, R_NamesSymbol), layout.names()))) {
    return false;
  }
  binding.value.resize(layout.size());
  for (R_xlen_t i = 0; i < XLENGTH(layout.names()); ++i) {
    SEXP field = layout.is_struct() ? VECTOR_ELT(x, i) : x;
    if (!is_plain_numbers(field, layout.width(i))) return false;
    store_column(field, layout, i, 1, binding.value.data(), CHAR(STRING_ELT(culprits, i)));
  }
  return true;
}

bool bind_array(SEXP x, const RecordLayout& layout, Binding& binding) {
  const Array& array = array_of(x);
  const ElementType type = array.type();
  const char* scalar = type == ElementType::kDouble ? "double" : is_real(type) ? "float" : "int";
  binding.array = x;
  binding.elements = array.bytes() / layout.size();
  return !layout.is_struct() && &layout.type(0) == &scalar_type_named(scalar) &&
         array.bytes() % layout.size() == 0;
}

bool bind_records(SEXP x, SEXP layout, Binding& binding) {
  SEXP state = Rf_getAttrib(x, Rf_install("state"));
  if (TYPEOF(state) != ENVSXP || Rf_asInteger(member(state, "version")) != kRecordsVersion ||
      !is_identical(member(state, "layout"), layout)) {
    return false;
  }
  binding.array = member(state, "words");
  binding.elements = Rcpp::as<size_t>(Rcpp::List(member(state, "frame"))["count"]);
  return true;
}

bool bind_streams(SEXP x, Binding& binding) {
  SEXP shape = shape_of(x);
  binding.array = x;
  binding.elements = array_of(x).length() / kStreamColumns;
  binding.is_streams = true;
  return shape != R_NilValue && INTEGER(shape)[1] == kStreamColumns &&
         array_of(x).type() == ElementType::kInteger;
}

// `found` is the environment in which R keeps what it has found out about the parameter.
bool bind_argument(SEXP x, Kind kind, SEXP found, Binding& binding) {
  if (is_garray(x) && Rf_asLogical(member(found, "takes_streams")) == TRUE) {
    return bind_streams(x, binding);
  }
  SEXP layout = member(found, "layout");
  if (layout == R_NilValue) return false;
  if (kind == Kind::kLocal) return bind_local(x, RecordLayout(layout), binding);
  if (kind == Kind::kValue) {
    return bind_value(x, RecordLayout(layout), member(found, "culprits"), binding);
  }
  if (is_garray(x)) return bind_array(x, RecordLayout(layout), binding);
  return TYPEOF(x) == S4SXP && bind_records(x, layout, binding);
}

// The first array that is no matrix of streams, else the first that is, else null.
const Binding* first_array(const std::vector<Binding>& bindings) {
  const Binding* streams = nullptr;
  for (const Binding& binding : bindings) {
    if (binding.array != nullptr && !binding.is_streams) return &binding;
    if (binding.is_streams && streams == nullptr) streams = &binding;
  }
  return streams;
}

std::vector<size_t> global_size(SEXP global, const Binding* first) {
  if (global == R_NilValue) {
    if (first != nullptr) return {first->elements};
    throw Error("argument", "`.global` is needed, since the kernel takes no array.");
  }
  const auto sizes = sizes_of(global, std::clamp(Rf_length(global), 1, 3), 0);
  if (!sizes) throw Error("argument", "`.global` must be one to three whole numbers.");
  return *sizes;
}

std::vector<size_t> local_size(SEXP local, size_t dimensions) {
  if (local == R_NilValue) return {};
  const auto sizes = sizes_of(local, dimensions, 1);
  if (sizes) return *sizes;
  throw Error("argument", "`.local` must be a positive whole number for each global dimension.");
}

void check_array(const Binding& binding, const std::string& name, const Context& context,
                 const std::vector<size_t>& global) {
  if (&array_of(binding.array).context() != &context) {
    throw Error("argument", "`" + name + "` is not on the same device as the other arguments.");
  }
  size_t items = 1;
  for (const size_t size : global) items *= size;
  if (binding.is_streams && binding.elements < items) {
    throw Error("argument",
                "`" + name + "` has " + std::to_string(binding.elements) + " streams for " +
                    std::to_string(items) + " work items.",
                {"Make more with `createStreamsGpu(n)`, or set `.global`."});
  }
}

void launch(UserKernel& kernel, const std::vector<Binding>& bindings,
            const std::vector<size_t>& global, const std::vector<size_t>& local) {
  const auto is_written = [&](size_t i) { return kernel.parameters()[i].kind == Kind::kWritable; };
  // Before any Arg holds a buffer, so that an array that is passed twice stays one array.
  for (size_t i = 0; i < bindings.size(); ++i) {
    if (bindings[i].array == nullptr) continue;
    check_array(bindings[i], kernel.parameters()[i].name, kernel.context(), global);
    if (is_written(i) && !bindings[i].is_streams)
      array_for_writing(bindings[i].array).writable_buffer();
  }
  std::vector<Arg> args;
  double local_bytes = 0;
  for (size_t i = 0; i < bindings.size(); ++i) {
    const Binding& binding = bindings[i];
    local_bytes += binding.local_bytes;
    if (binding.is_streams) {
      args.emplace_back(kernel.streams(i).lend(array_of(binding.array)));
    } else if (binding.array != nullptr) {
      args.emplace_back(array_of(binding.array).buffer());
    } else if (binding.value.empty()) {
      args.push_back(Arg::local(static_cast<size_t>(binding.local_bytes)));
    } else {
      args.push_back(Arg::raw(binding.value.data(), binding.value.size()));
    }
  }
  kernel.launch(global, local, args, local_bytes);
  for (size_t i = 0; i < bindings.size(); ++i) {
    if (!is_written(i) || !bindings[i].is_streams) continue;
    Array& streams = array_for_writing(bindings[i].array);
    streams = kernel.streams(i).take_back(streams);
  }
}

}  // namespace

// Returns false, having done nothing, if the arguments or the build need R's attention. They don't
// once they are `prepared`.
bool kernel_call(SEXP pointer, SEXP parameters, SEXP values, SEXP global, SEXP local,
                 bool prepared) {
  auto* kernel = static_cast<UserKernel*>(R_ExternalPtrAddr(pointer));
  if (kernel == nullptr || (!prepared && !kernel->is_current())) return false;
  std::vector<Binding> bindings(kernel->parameters().size());
  for (R_xlen_t i = 0; i < XLENGTH(values); ++i) {
    const Parameter& parameter = kernel->parameters()[i];
    if (bind_argument(VECTOR_ELT(values, i), parameter.kind, VECTOR_ELT(parameters, i),
                      bindings[i])) {
      continue;
    }
    if (!prepared) return false;
    throw Error("argument", "`" + parameter.name + "` does not fit `" + parameter.type + "`.");
  }
  const Binding* first = first_array(bindings);
  const Context& context = first != nullptr ? array_of(first->array).context() : current_context();
  if (!prepared && &context != &kernel->context()) return false;
  const std::vector<size_t> items = global_size(global, first);
  launch(*kernel, bindings, items, local_size(local, items.size()));
  return true;
}
