// The entry points that R calls to draw as a task does. Rcpp looks for them in this folder only.
#pragma once

#include "glue/glue.h"

// In glue/replay/draws.cpp. A state is the six integers of a stream.

// These two give a list of the draws and the state after them.

// [[Rcpp::export(rng = false)]]
SEXP draw_on_host(SEXP state, const std::string& name, double count, SEXP a, SEXP b,
                  bool in_double);

// [[Rcpp::export(rng = false)]]
SEXP deal_on_host(SEXP state, int cards, int count);

// [[Rcpp::export(rng = false)]]
SEXP state_from_seed(int seed);

// [[Rcpp::export(rng = false)]]
SEXP state_from_fork(SEXP state);

// [[Rcpp::export(rng = false)]]
SEXP rounded_to_float(SEXP x);
