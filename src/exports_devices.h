// The entry points that R calls for devices, and for tests. Rcpp looks for them in this folder
// only.
#pragma once

#include "glue/glue.h"

// In glue/hooks.cpp.

// [[Rcpp::init]]
void install_hooks(DllInfo* /*dll*/);

// In glue/devices.cpp.

// [[Rcpp::export(rng = false)]]
Rcpp::List device_table();

// [[Rcpp::export(rng = false)]]
void require_device();

// [[Rcpp::export(rng = false)]]
int current_context_number();

// [[Rcpp::export(rng = false)]]
void select_context(int number);

// [[Rcpp::export(rng = false)]]
bool uses_double();

// [[Rcpp::export(rng = false)]]
void finish_device();

// [[Rcpp::export(rng = false)]]
void drain_devices();

// [[Rcpp::export(rng = false)]]
double programs_built();

// [[Rcpp::export(rng = false)]]
bool allows_double();

// [[Rcpp::export(rng = false)]]
double trim_pool();

// [[Rcpp::export(rng = false)]]
double bytes_in_use();

// In glue/testing.cpp.

// [[Rcpp::export(rng = false)]]
std::vector<double> run_probe(const std::string& source, int length, double n = 0, int items = 1,
                              int group = 1);

// [[Rcpp::export(rng = false)]]
SEXP unwritten_array(double length);

// [[Rcpp::export(rng = false)]]
double swap_piece_seconds(double seconds);

// [[Rcpp::export(rng = false)]]
double pieces_launched();
