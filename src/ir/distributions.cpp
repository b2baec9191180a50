// The rows for probability distributions. Their device functions are in dist_<name>.cl.
#include "ir/operations.h"
#include "ir/ranges.h"

namespace clmonte::ir {
namespace {

struct Distribution {
  std::string name;
  std::string parameters;  // as R's functions call them
  int sampler_cost;        // 0 where draws are a transform of a standard variate
  std::string prefix = "";
  std::string file = "";

  size_t count() const { return std::count(parameters.begin(), parameters.end(), ' ') + 1; }
  std::string header() const { return "dist_" + (file.empty() ? name : file); }
};

const std::vector<Distribution>& distributions() {
  static const std::vector<Distribution> table = {{"unif", "min max", 0},
                                                  {"norm", "mean sd", 0},
                                                  {"exp", "rate", 0},
                                                  {"lnorm", "meanlog sdlog", 0},
                                                  {"gamma", "shape scale", 250},
                                                  {"beta", "shape1 shape2", 500},
                                                  {"chisq", "df", 250},
                                                  {"t", "df", 350},
                                                  {"f", "df1 df2", 500},
                                                  {"binom", "size prob", 400},
                                                  {"pois", "lambda", 300},
                                                  {"geom", "prob", 120},
                                                  {"nbinom", "size prob", 600, "."},
                                                  {"nbinom_mu", "size mu", 600, ".", "nbinom"},
                                                  {"weibull", "shape scale", 0},
                                                  {"cauchy", "location scale", 0},
                                                  {"logis", "location scale", 0}};
  return table;
}

Operation row(const Distribution& law, const std::string& letter, const std::string& point,
              const std::string& flags, int cost) {
  const size_t flag_count = letter == "d" ? 1 : 2;
  const std::string types = std::string(1 + law.count(), 'r') + std::string(flag_count, 'f');
  std::string code = letter + "_" + law.name + "($0";
  for (size_t i = 1; i < types.size(); ++i) code += ", $" + std::to_string(i);
  return {law.prefix + letter + law.name,
          point + " " + law.parameters + " " + flags,
          types + ">r",
          code + ")",
          "",
          letter == "d"   ? ranges::density
          : letter == "p" ? ranges::chance
                          : nullptr,
          cost,
          law.header()};
}

}  // namespace

std::vector<Operation> distribution_operations() {
  std::vector<Operation> rows;
  for (const Distribution& law : distributions()) {
    rows.push_back(row(law, "d", "x", "log", 100));
    rows.push_back(row(law, "p", "q", "lower.tail log.p", 300));
    rows.push_back(row(law, "q", "p", "lower.tail log.p", 1000));
  }
  for (Operation& one : rows) {
    if (one.name != "dnorm" && one.name != "pnorm" && one.name != "plogis") continue;
    one.block_function = one.code.substr(0, one.code.find('(')) + "_block";
  }
  return rows;
}

const std::vector<Sampler>& samplers() {
  static const std::vector<Sampler> table = [] {
    std::vector<Sampler> rows = {
        {"unif",
         "draw_unif",
         0,
         Spacing::Single,
         {4e-10, 1 - 4e-10, false},
         20,
         "variates",
         Type::Real,
         true},
        {"exp",
         "draw_exp",
         0,
         Spacing::Single,
         {1e-20, 40, false},
         50,
         "variates",
         Type::Real,
         true},
        {"norm", "draw_norm", 0, Spacing::Pair, {-9, 9, false}, 60, "variates", Type::Real, true},
        {"index",
         "DRAW_INDEX",
         1,
         Spacing::Single,
         {1, kMaxInteger, false},
         30,
         "cursor",
         Type::Integer,
         true}};
    for (const Distribution& law : distributions()) {
      if (law.sampler_cost == 0) continue;
      rows.push_back({law.name, "r_" + law.name, law.count(), Spacing::Blocks, Range{},
                      law.sampler_cost, law.header()});
    }
    return rows;
  }();
  return table;
}

}  // namespace clmonte::ir
