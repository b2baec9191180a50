// The entry points that R calls for users' kernels and records. Rcpp looks for them in this folder
// only.
#pragma once

#include "glue/glue.h"

// In glue/kernels/build.cpp.

// [[Rcpp::export(rng = false)]]
std::string program_kernels(const std::string& source, const std::string& options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP kernel_build(const std::string& source, const std::string& options, const std::string& name,
                  const std::vector<std::string>& files, SEXP context);

// [[Rcpp::export(rng = false)]]
Rcpp::List kernel_parameters(SEXP kernel);

// [[Rcpp::export(rng = false)]]
bool kernel_is_current(SEXP kernel, SEXP context);

// [[Rcpp::export(rng = false)]]
int kernel_context(SEXP kernel);

// In glue/kernels/call.cpp.

// [[Rcpp::export(rng = false)]]
bool kernel_call(SEXP pointer, SEXP parameters, SEXP values, SEXP global, SEXP local,
                 bool prepared);

// In glue/kernels/records.cpp.

// [[Rcpp::export(rng = false)]]
SEXP encode_records(SEXP columns, SEXP layout, size_t count, SEXP culprits,
                    SEXP background = R_NilValue);

// [[Rcpp::export(rng = false)]]
SEXP decode_field(SEXP bytes, SEXP layout, int index, size_t count, bool as_integer);

// [[Rcpp::export(rng = false)]]
SEXP bytes_to_device(SEXP bytes, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP bytes_to_host(SEXP words);
