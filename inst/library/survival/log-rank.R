# The log-rank test, and its weighted kin of Harrington and Fleming (1982,
# doi:10.1093/biomet/69.3.553).

# The deaths that each group has in each stratum, those `expected`, and the `variance` of the
# differences. `emphasis` weighs each death.
.log_rank_counts <- function(sets, groups, layers, emphasis) {
  k <- .extent(groups$count)
  group <- .stored(.at(groups$codes, sets$source))
  n <- .size(group)
  layer <- .by_row(sets, layers$codes, 1L)
  size <- .stored(.at_risk(sets, .cycle(1, n)))
  weight <- .stored(.select(sets$dead, emphasis, 0))
  spread <- .stored(weight^2 * (size - .tied_total(sets, .real(sets$dead))) / .pmax(size - 1, 1))
  shares <- .matrix(.zeros(n * k), n, k)
  expected <- .matrix(.zeros(layers$count * k), layers$count, k)
  variance <- .identity(k, 0)
  for (g in .positions(k)) {
    shares <- .with_entries(shares, 1L, g, .at_risk(sets, .real(group == g)) / size)
    totals <- .code_totals(weight * .col(shares, g), layer, layers$count)
    expected <- .with_entries(expected, 1L, g, totals)
    for (h in .positions(g)) {
      entry <- sum(spread * .col(shares, g) * ((g == h) - .col(shares, h)))
      variance <- .with_entry(.with_entry(variance, g, h, entry), h, g, entry)
    }
  }
  observed <- .code_totals(weight, group + (layer - 1L) * k, k * layers$count)
  list(observed = .matrix(observed, k, layers$count), expected = t(expected), variance = variance)
}

.group_sizes <- function(groups, name, title) {
  sizes <- tabulate(groups$codes, groups$count)
  .if_labelled(groups, name, .table_of(sizes, setNames(list(groups$labels), title)))
}

add_classes(records = "survdiff")
declare(
  survdiff,
  package = "survival", effects = "calls", classes = c(frames, "formula"), lazy = "subset",
  options = "na.action"
)
survdiff <- function(formula, data = NULL, subset, na.action, rho = 0, timefix = TRUE) {
  given <- .survival_data(formula, data, list(
    subset = if (!missing(subset)) .thunk(subset),
    na.action = if (!missing(na.action)) .action_name(na.action)
  ), "No (non-missing) observations")
  if (given$censoring != "right") stop("Right censored data only")
  variables <- .listed_variables(given)
  special <- .callees(given$model$expressions[-1L]) %in% .survival_specials(given$code, "strata")
  if (all(special)) stop("No groups to test")
  groups <- .groups_of(variables[!special], names(variables)[!special])
  if (groups$count < 2L) stop("There is only 1 group")
  layers <- if (any(special)) .groups_of(variables[special]) else list(count = 1L)
  sets <- .risk_sets(.field(given$model$variables, 1L), layers$codes, timefix)
  if (.size(rho) != 1L || is.na(rho)) .refuse_task("`rho` must be one number")
  emphasis <- if (missing(rho)) 1 else .survival_before(sets)^rho
  counts <- .log_rank_counts(sets, groups, layers, emphasis)

  # A group that expects no deaths is left out, and so is the first of the others.
  expects <- rowSums(counts$expected) > 0
  used <- expects & cumsum(expects) > 1L
  factors <- .ldl(counts$variance * .rank_one(used, used), 1e-14)
  excess <- rowSums(counts$observed - counts$expected)
  if (any(used & !.ldl_kept(factors))) {
    stop("Lapack routine dgesv: system is exactly singular: U[1,1] = 0")
  }
  statistic <- sum(excess * .ldl_solve(factors, excess))
  if (!any(expects)) warning("NaNs produced")
  stratified <- any(special) && (.holds(layers$count > 1L) || layers$count > 1L)
  shown <- function(x) if (stratified) x else .bare(x)
  result <- .varying_record(
    list(
      c("n", "obs", "exp", "var", "chisq", "pvalue"),
      strata = any(special), na.action = given$model$omits, "call"
    ),
    n = .group_sizes(groups, "n", "groups"), obs = shown(counts$observed),
    exp = shown(counts$expected), var = counts$variance, chisq = statistic,
    pvalue = pchisq(statistic, sum(expects) - 1, lower.tail = FALSE)
  )
  .set(result, class = "survdiff")
}
