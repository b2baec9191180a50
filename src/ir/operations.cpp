#include "ir/operations.h"

#include <iterator>
#include <sstream>
#include <unordered_map>

#include "base/error.h"
#include "ir/ranges.h"

namespace clmonte::ir {
namespace {

using Table = std::vector<Operation>;

Operation smooth(Operation row) {
  row.smooth = true;
  return row;
}

void add_conversions(Table& table) {
  table.insert(
      table.end(),
      {{".logical", "x", "i>l", "$0 == NA_INT ? NA_INT : $0 != 0", "$0 != 0", ranges::nonzero},
       {".logical", "x", "x>l", "$0 != 0", "", ranges::nonzero},
       {".logical", "x", "r>l", "isnan($0) ? NA_INT : $0 != 0", "$0 != 0", ranges::nonzero},
       {".integer", "x", "l>i", "$0", "", ranges::same, 0},
       {".integer", "x", "x>i", "narrow_integer($0)", "(int)$0", ranges::same},
       {".integer", "x", "r>i", "real_to_integer($0)", "(int)$0", ranges::truncate},
       {".index", "x", "i>x", "(long)$0", "", ranges::position, 0},
       {".index", "x", "r>x", "real_to_index($0)", "", ranges::position},
       {".real", "x", "i>r", "$0 == NA_INT ? NA_REAL : (real)$0", "(real)$0", ranges::same},
       {".real", "x", "x>r", "(real)$0", "", ranges::same},
       {".sort_code", "x", "i>x", "integer_sort_code($0)", "(long)$0", nullptr, 1, "task_sort"},
       {".sort_code", "x", "r>x", "real_sort_code($0)", "", nullptr, 3, "task_sort"},
       {".sorted_real", "x", "x>r", "sorted_real($0)", "", nullptr, 3, "task_sort"},
       {".is_true", "x", "t>l", "$0 == 1", "$0", ranges::is_true}});
  for (const std::string word : {"x0", "x1", "x2", "y0", "y1", "y2"})
    table.push_back({".stream_" + word, "x", "s>i", "(int)$0." + word, ""});
}

void add_arithmetic(Table& table) {
  const std::pair<std::string, RangeRule> ring[] = {
      {"+", ranges::add}, {"-", ranges::subtract}, {"*", ranges::multiply}};
  for (const auto& [symbol, range] : ring) {
    const std::string code = "$0 " + symbol + " $1";
    const std::string checked = "integer_result($0, $1, (long)" + code + ")";
    table.insert(table.end(), {{symbol, "e1 e2", "ii>i", checked, code, range},
                               {symbol, "e1 e2", "xx>x", code, "", range},
                               smooth({symbol, "e1 e2", "rr>r", code, "", range})});
  }
  table.insert(table.end(),
               {smooth({"/", "e1 e2", "rr>r", "real_divide($0, $1)", "", ranges::divide, 10}),
                {"^", "e1 e2", "rr>r", "real_power($0, $1)", "", nullptr, 60, "power"},
                smooth({".square", "x", "r>r", "$0 * $0", "", ranges::square}),
                {"%%", "e1 e2", "ii>i", "integer_modulo($0, $1)", "", ranges::remainder, 10},
                {"%%", "e1 e2", "xx>x", "index_modulo($0, $1)", "", ranges::remainder, 5},
                {"%%", "e1 e2", "rr>r", "real_modulo($0, $1)", "", nullptr, 25},
                {"%/%", "e1 e2", "ii>i", "integer_quotient($0, $1)", "", ranges::quotient, 10},
                {"%/%", "e1 e2", "xx>x", "index_quotient($0, $1)", "", ranges::quotient, 5},
                {"%/%", "e1 e2", "rr>r", "real_quotient($0, $1)", "", nullptr, 25},
                {".negate", "x", "i>i", "$0 == NA_INT ? NA_INT : -$0", "-$0", ranges::negate},
                {".negate", "x", "x>x", "-$0", "", ranges::negate},
                smooth({".negate", "x", "r>r", "-$0", "", ranges::negate}),
                {"abs", "x", "i>i", "$0 < 0 && $0 != NA_INT ? -$0 : $0", "", ranges::absolute},
                {"abs", "x", "x>x", "(long)abs($0)", "", ranges::absolute},
                smooth({"abs", "x", "r>r", "fabs($0)", "", ranges::absolute}),
                {".pmin", "x y", "ii>i", "min($0, $1)", "", ranges::smaller},
                {".pmin", "x y", "xx>x", "min($0, $1)", "", ranges::smaller},
                smooth({".pmin", "x y", "rr>r", "$1 < $0 || isnan($1) ? $1 : $0",
                        "$1 < $0 ? $1 : $0", ranges::smaller}),
                {".pmax", "x y", "ii>i", "integer_result($0, $1, max($0, $1))", "max($0, $1)",
                 ranges::larger},
                {".pmax", "x y", "xx>x", "max($0, $1)", "", ranges::larger},
                smooth({".pmax", "x y", "rr>r", "$1 > $0 || isnan($1) ? $1 : $0",
                        "$1 > $0 ? $1 : $0", ranges::larger}),
                {".fma", "x y z", "rrr>r", "fma($0, $1, $2)", ""}});
}

void add_logic(Table& table) {
  const std::pair<std::string, RangeRule> comparisons[] = {
      {"<", ranges::less},      {"<=", ranges::at_most}, {">", ranges::greater},
      {">=", ranges::at_least}, {"==", ranges::equal},   {"!=", ranges::unequal}};
  for (const auto& [symbol, range] : comparisons) {
    const std::string code = "$0 " + symbol + " $1";
    table.insert(
        table.end(),
        {{symbol, "e1 e2", "ii>l", "$0 == NA_INT || $1 == NA_INT ? NA_INT : " + code, code, range},
         {symbol, "e1 e2", "xx>l", code, "", range},
         {symbol, "e1 e2", "rr>l", "isnan($0) || isnan($1) ? NA_INT : " + code, code, range}});
  }
  table.insert(table.end(),
               {{"!", "x", "t>l", "$0 == NA_INT ? NA_INT : !$0", "!$0", ranges::logical_not},
                {"&", "e1 e2", "tt>l", "logical_and($0, $1)", "$0 & $1", ranges::logical_and},
                {"|", "e1 e2", "tt>l", "logical_or($0, $1)", "$0 | $1", ranges::logical_or},
                {"xor", "x y", "tt>l", "integer_result($0, $1, $0 ^ $1)", "", ranges::unequal},
                {".bit_and", "a b", "ii>i", "$0 == NA_INT || $1 == NA_INT ? NA_INT : $0 & $1", ""},
                {".bit_or", "a b", "ii>i", "$0 == NA_INT || $1 == NA_INT ? NA_INT : $0 | $1", ""},
                {".bit_xor", "a b", "ii>i", "$0 == NA_INT || $1 == NA_INT ? NA_INT : $0 ^ $1", ""},
                {"is.na", "x", "i>l", "$0 == NA_INT", "", ranges::is_na},
                {"is.na", "x", "r>l", "isnan($0) != 0", "", ranges::is_na},
                {"is.nan", "x", "r>l", "real_is_nan($0)", "", ranges::is_na},
                {"is.finite", "x", "r>l", "isfinite($0) != 0", "", ranges::is_finite},
                {"is.infinite", "x", "r>l", "isinf($0) != 0", "", ranges::predicate}});
}

// A function that OpenCL has. Drivers need not keep a NaN's payload, which is what makes it NA.
Operation native(const std::string& name, RangeRule range, int cost, std::string function = "") {
  if (function.empty()) function = name;
  const bool in_blocks = cost >= 30;
  const std::string code = in_blocks ? "NATIVE(" + function + ", $0)" : function + "($0)";
  Operation row = smooth({name, "x", "r>r", "isnan($0) ? $0 : " + code, code, range, cost});
  if (in_blocks) row.block_function = function + "_block";
  return row;
}

// The driver's own function on every device. Draws use these, so that a seed keeps its last digits.
Operation drivers(const std::string& function, RangeRule range, int cost) {
  Operation row = native(".driver_" + function, range, cost, function);
  row.plain = function + "($0)";
  row.code = "isnan($0) ? $0 : " + row.plain;
  row.block_function = "driver_" + row.block_function;
  return row;
}

// As native(), where a CPU has a function of ours in its place.
Operation exp_log(const std::string& name, RangeRule range, int cost, const std::string& function) {
  Operation row = native(name, range, cost, function);
  row.plain = "real_" + function + "($0)";
  row.code = "isnan($0) ? $0 : " + row.plain;
  row.header = "exp_log";
  return row;
}

Operation special(const std::string& name, const std::string& formals, const char* header) {
  const bool unary = formals.find(' ') == std::string::npos;
  const std::string code = "math_" + name + (unary ? "($0)" : "($0, $1)");
  return {name, formals, unary ? "r>r" : "rr>r", code, "", nullptr, 150, header};
}

void add_maths(Table& table) {
  table.insert(table.end(),
               {native("floor", ranges::floor, 1), native("ceiling", ranges::ceiling, 1, "ceil"),
                native("trunc", ranges::truncate, 1), native("sqrt", ranges::root, 12, "real_sqrt"),
                exp_log("exp", ranges::non_negative, 30, "exp"), native("expm1", ranges::total, 35),
                drivers("exp", ranges::non_negative, 30), drivers("log", ranges::logarithm, 40),
                exp_log(".log", ranges::logarithm, 40, "log"),
                exp_log("log1p", nullptr, 45, "log1p"), native("log2", ranges::logarithm, 45),
                native("sin", ranges::wave, 40), native("cos", ranges::wave, 40)});
  for (const char* name :
       {"tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"}) {
    table.push_back(native(name, nullptr, 60));
  }
  for (const char* name : {"gamma", "lgamma", "digamma", "trigamma", "cospi", "sinpi", "tanpi"}) {
    table.push_back(special(name, "x", "special"));
  }
  table.insert(
      table.end(),
      {{"sign", "x", "r>r", "$0 > 0 ? 1 : $0 < 0 ? -1 : $0 == 0 ? 0 : $0", "", ranges::wave},
       {"log10", "x", "r>r", "real_log10($0)", "", ranges::logarithm, 50, "power"},
       {"atan2", "y x", "rr>r", "isunordered($0, $1) ? $0 + $1 : atan2($0, $1)", "", nullptr, 80},
       {"factorial", "x", "r>r", "math_gamma($0 + 1)", "", nullptr, 150, "special"},
       {"lfactorial", "x", "r>r", "math_lgamma($0 + 1)", "", nullptr, 150, "special"},
       special("beta", "a b", "special"),
       special("lbeta", "a b", "special"),
       special("choose", "n k", "special"),
       special("lchoose", "n k", "special"),
       {".round", "x digits", "rr>r", "math_round($0, $1)", "", nullptr, 40, "rounding"},
       {".signif", "x digits", "rr>r", "math_signif($0, $1)", "", nullptr, 80, "rounding"},
       native(".rint", nullptr, 1, "rint")});
}

template <typename Row>
const Row& find_row(const std::vector<Row>& rows, const std::string& name) {
  for (const Row& row : rows) {
    if (row.name == name) return row;
  }
  throw Error("internal", "no table has a row named `" + name + "`.");
}

}  // namespace

std::vector<std::string> Operation::operand_names() const {
  std::istringstream words(formals);
  return {std::istream_iterator<std::string>(words), {}};
}

const std::vector<Operation>& operations() {
  static const Table all = [] {
    Table table = distribution_operations();
    add_conversions(table);
    add_arithmetic(table);
    add_logic(table);
    add_maths(table);
    return table;
  }();
  return all;
}

const std::vector<const Operation*>& find_operations(const std::string& name) {
  static const auto by_name = [] {
    std::unordered_map<std::string, std::vector<const Operation*>> index;
    for (const Operation& row : operations()) index[row.name].push_back(&row);
    return index;
  }();
  static const std::vector<const Operation*> none;
  const auto found = by_name.find(name);
  return found == by_name.end() ? none : found->second;
}

const Reduction& find_reduction(const std::string& name) {
  // Totals of integers are real, so that the caller can see an overflow.
  static const std::vector<Reduction> table = {
      {"sum", "Sum", Type::Real, Type::Real, ranges::real_total},
      {"mean", "Mean", Type::Real, Type::Real, ranges::average},
      {"integer_sum", "IntegerSum", Type::Integer, Type::Real, ranges::whole_total, true},
      {"exact_sum", "IntegerSum", Type::Integer, Type::Index, ranges::whole_total, true},
      {"count", "long", Type::Logical, Type::Index, ranges::whole_total, true},
      {"index_sum", "long", Type::Index, Type::Index, ranges::whole_total, true},
      {"prod", "Product", Type::Real, Type::Real, [](Range, Range) { return Range{}; }},
      {"min", "real", Type::Real, Type::Real, ranges::extreme},
      {"max", "real", Type::Real, Type::Real, ranges::extreme},
      {"plain_min", "real", Type::Real, Type::Real, ranges::extreme},
      {"plain_max", "real", Type::Real, Type::Real, ranges::extreme},
      {"integer_min", "int", Type::Integer, Type::Integer, ranges::integer_extreme, true},
      {"integer_max", "int", Type::Integer, Type::Integer, ranges::integer_extreme},
      {"index_min", "long", Type::Index, Type::Index, ranges::extreme, true},
      {"any", "int", Type::Logical, Type::Logical, ranges::verdict},
      {"all", "int", Type::Logical, Type::Logical, ranges::verdict}};
  return find_row(table, name);
}

const Sampler& find_sampler(const std::string& name) { return find_row(samplers(), name); }

const Routine& find_routine(const std::string& name) {
  static const std::vector<Routine> table = {
      {"merge_runs", "task_sort"},        {"multiply", "task_product"},
      {"cross_multiply", "task_product"}, {"count_bins", "task_tally"},
      {"link_swaps", "task_shuffle"},     {"deal_cards", "task_shuffle"}};
  return find_row(table, name);
}

}  // namespace clmonte::ir
