// Devices and contexts, for R. Contexts are numbered from 1 there.
#include "exports_devices.h"
#include "glue/glue.h"
#include "runtime/context.h"

namespace {

using clmonte::DeviceInfo;

template <typename Column, typename Field>
Column column(Field DeviceInfo::*field) {
  Column values(clmonte::devices().size());
  R_xlen_t row = 0;
  for (const DeviceInfo& device : clmonte::devices()) values[row++] = device.*field;
  return values;
}

}  // namespace

Rcpp::List device_table() {
  using Rcpp::CharacterVector, Rcpp::IntegerVector, Rcpp::LogicalVector, Rcpp::NumericVector;
  Rcpp::List table;
  table["platform"] = column<CharacterVector>(&DeviceInfo::platform);
  table["device"] = column<CharacterVector>(&DeviceInfo::name);
  table["is_gpu"] = column<LogicalVector>(&DeviceInfo::is_gpu);
  table["is_accelerator"] = column<LogicalVector>(&DeviceInfo::is_accelerator);
  table["vendor"] = column<CharacterVector>(&DeviceInfo::vendor);
  table["version"] = column<CharacterVector>(&DeviceInfo::version);
  table["driver"] = column<CharacterVector>(&DeviceInfo::driver);
  table["double"] = column<LogicalVector>(&DeviceInfo::has_double);
  table["compute_units"] = column<IntegerVector>(&DeviceInfo::compute_units);
  table["clock_mhz"] = column<IntegerVector>(&DeviceInfo::clock_mhz);
  table["max_group_size"] = column<IntegerVector>(&DeviceInfo::max_group_size);
  table["memory"] = column<NumericVector>(&DeviceInfo::global_memory);
  table["local_memory"] = column<NumericVector>(&DeviceInfo::local_memory);
  table["max_allocation"] = column<NumericVector>(&DeviceInfo::max_allocation);
  return table;
}

void require_device() { clmonte::require_device(); }

int current_context_number() { return static_cast<int>(clmonte::current_context().index()) + 1; }

void select_context(int number) { clmonte::select_context(number - 1); }

bool uses_double() { return clmonte::current_context().uses_double(); }

void finish_device() { clmonte::current_context().finish(); }

void drain_devices() { clmonte::drain_contexts(); }

double programs_built() { return static_cast<double>(clmonte::current_context().programs_built()); }

bool allows_double() { return clmonte::hooks().allows_double(); }

// Gives the pool's idle buffers back to the driver, and returns the bytes that are still in use.
double trim_pool() {
  clmonte::Pool& pool = clmonte::current_context().pool();
  pool.trim();
  return static_cast<double>(pool.bytes_in_use());
}

double bytes_in_use() {
  return static_cast<double>(clmonte::current_context().pool().bytes_in_use());
}
