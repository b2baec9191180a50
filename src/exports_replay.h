// The entry points for tasks that run in R. Rcpp looks for them in this folder only.
#pragma once

#include "glue/glue.h"

// In glue/replay/draws.cpp. A state is the six integers of a stream. The draws come from the stream
// of the task that is running, and move it on.

// [[Rcpp::export(rng = false)]]
SEXP task_stream();

// [[Rcpp::export(rng = false)]]
void set_task_stream(SEXP state);

// [[Rcpp::export(rng = false)]]
SEXP draw_on_host(SEXP name, SEXP count, SEXP a, SEXP b, SEXP in_double);

// The value of the random function `name` for a list of `arguments`, or NULL unless the short cut
// of host/plain_draws.h applies.
// [[Rcpp::export(rng = false)]]
SEXP draw_plainly_on_host(SEXP name, SEXP arguments);

// [[Rcpp::export(rng = false)]]
SEXP deal_on_host(int cards, int count);

// [[Rcpp::export(rng = false)]]
SEXP state_from_seed(int seed);

// [[Rcpp::export(rng = false)]]
SEXP state_from_fork(SEXP state);

// Starts the task's stream at that of task number `task`, where task 1 starts at `first`. R's
// generator becomes its default one, with a state that depends on all of the stream's.
// [[Rcpp::export(rng = false)]]
void start_streams(SEXP first, double task);

// [[Rcpp::export(rng = false)]]
SEXP rounded_to_float(SEXP x);

// In glue/replay/contents.cpp.

// The `words` of some code, which are its names and strings, and all of the `calls` in it.
// [[Rcpp::export(rng = false)]]
Rcpp::List parts_of_code(SEXP code);

// The closures and environments that a value is or holds in lists, as `code`. With `strings`, also
// its first few thousand different strings.
// [[Rcpp::export(rng = false)]]
Rcpp::List contents_of(SEXP value, bool strings);

// A copy of `closure` in another environment. Unlike `environment<-`, this keeps its byte code.
// [[Rcpp::export(rng = false)]]
SEXP enclosed_in(SEXP closure, SEXP environment);
