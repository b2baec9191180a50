#' Many Hamiltonian Monte Carlo chains at once
#'
#' Runs the basic algorithm of Neal (2011), with one chain in each column of the parameters. Each
#' leapfrog step is then a few array operations for all chains together.
#'
#' @param lpgrf A function of a list like `initial`. It returns `new("lpgr", lp = , gr = )`, where
#'   `lp` has the log density of each chain up to a constant, and `gr` is the list of its gradients.
#' @param initial A list of matrices, on the host or on a device, with a column for each chain.
#' @param nsims The number of iterations, burn-in included.
#' @param nsteps,step The number and the size of the leapfrog steps in an iteration. `step` is one
#'   number, or one for each matrix.
#' @param burnin The first iteration that is kept.
#' @param nstepsburnin,stepburnin `nsteps` and `step` for the iterations before that.
#' @param Tstart,r In the burn-in, proposals are accepted at a temperature that starts at `Tstart`
#'   and is multiplied by `r` in each iteration, down to 1.
#' @param keep A function that takes from the parameters what is to be kept.
#' @param thin Only iterations whose number is a multiple of this are kept.
#' @param report How many iterations pass between messages on the progress.
#' @return A list of
#'   * `sims`: what `keep` returned, named `Sim` and the number of the iteration;
#'   * `lp`: the log densities, with a row for every iteration and a column for each chain;
#'   * `AcceptanceRate` and `BurninAcceptanceRate`: one for each chain.
#' @references Neal, R. M. (2011). MCMC using Hamiltonian dynamics. In *Handbook of Markov Chain
#'   Monte Carlo*, chapter 5.
#' @examplesIf nrow(listContexts()) > 0
#' normal <- function(q) new("lpgr", lp = h(colSums(q$x^2)) / -2, gr = list(x = -q$x))
#' start <- matrix(0, 2, 500)
#' fit <- gBasicHMC(normal, list(x = start), nsims = 10, nsteps = 4, step = 0.4)
#' apply(fit$sims$Sim10$x, 1, sd)
#' \donttest{
#' # The same code keeps the chains on the device if they start there.
#' fit <- gBasicHMC(normal, list(x = g(start)), nsims = 10, nsteps = 4, step = 0.4)
#' apply(fit$sims$Sim10$x, 1, sd)
#' }
#' @aliases lpgr-class
#' @exportClass lpgr
#' @export
gBasicHMC <- function(lpgrf, initial, nsims, nsteps, step, burnin = 1, nstepsburnin = nsteps,
                      stepburnin = step, Tstart = 1, r = 1, keep = function(q) lapply(q, h),
                      thin = 1, report = 100) {
  chains <- count_chains(initial)
  counts <- list(nsims = nsims, nsteps = nsteps, nstepsburnin = nstepsburnin, thin = thin)
  for (name in names(counts)) {
    check_count(counts[[name]], name, 1)
  }
  check_count(burnin, "burnin")
  phases <- list(
    burnin = list(count = nstepsburnin, sizes = step_sizes(stepburnin, "stepburnin", initial)),
    sampling = list(count = nsteps, sizes = step_sizes(step, "step", initial))
  )
  temperature <- check_number(Tstart, "Tstart")
  state <- chain_state(lpgrf, initial)
  lp <- matrix(0, nsims, chains)
  accepted <- matrix(FALSE, nsims, chains)
  is_burnin <- seq_len(nsims) < burnin
  sims <- list()
  for (i in seq_len(nsims)) {
    phase <- if (is_burnin[i]) phases$burnin else phases$sampling
    state <- hmc_transition(lpgrf, state, phase, if (is_burnin[i]) temperature else 1)
    temperature <- max(1, r * temperature)
    lp[i, ] <- state$lp
    accepted[i, ] <- state$accepted
    if (!is_burnin[i] && i %% thin == 0) {
      sims[[paste0("Sim", i)]] <- keep(state$q)
    }
    if (isTRUE(i %% report == 0)) {
      rate <- mean(accepted[seq_len(i), ])
      cli::cli_alert_info(sprintf("Iteration %d of %d: %.0f%% accepted.", i, nsims, 100 * rate))
    }
  }
  list(
    sims = sims, lp = lp,
    AcceptanceRate = colMeans(accepted[!is_burnin, , drop = FALSE]),
    BurninAcceptanceRate = colMeans(accepted[is_burnin, , drop = FALSE])
  )
}

setClass("lpgr", representation(gr = "list", lp = "ANY"))

count_chains <- function(initial) {
  chains <- if (is.list(initial)) unique(lapply(initial, ncol))
  if (length(chains) != 1 || is.null(chains[[1]])) {
    abort_argument("initial", "a list of matrices with the same number of columns", initial)
  }
  chains[[1]]
}

step_sizes <- function(step, name, initial) {
  if (length(step) > 1 && !is.null(names(step)) && !is.null(names(initial))) {
    step <- step[names(initial)]
  }
  if (!length(step) %in% c(1, length(initial))) {
    abort_argument(name, "one number, or one for each matrix of `initial`", step)
  }
  lapply(rep_len(step, length(initial)), check_number, name)
}

# Arrays are stored at each step, so that every step runs the same few kernels.
settled <- function(x) {
  if (is_garray(x)) garray_store(x) else x
}

chain_state <- function(lpgrf, q) {
  result <- lpgrf(q)
  gradient <- if (is(result, "lpgr")) result@gr
  if (!is.null(names(q)) && !is.null(names(gradient))) {
    gradient <- gradient[names(q)]
  }
  fits <- identical(unname(lapply(gradient, dim)), unname(lapply(q, dim)))
  if (!fits || length(result@lp) != ncol(q[[1]])) {
    abort("argument", paste(
      "`lpgrf` must return an `lpgr` object with an `lp` for each chain,",
      "and a `gr` with the shapes of `initial`."
    ))
  }
  list(q = q, lp = result@lp, gradient = lapply(gradient, settled))
}

momentum_for <- function(x) {
  if (!is_garray(x)) {
    return(array(stats::rnorm(length(x)), dim(x)))
  }
  type <- if (is_real_array(x)) garray_type(x) else "double"
  garray_reshaped(sample_from("norm", length(x), list(), type, x), x@shape, NULL)
}

hmc_transition <- function(lpgrf, start, phase, temperature) {
  move <- function(values, rates, share) {
    Map(function(x, rate, size) settled(x + share * size * rate), values, rates, phase$sizes)
  }
  energy <- function(state, momentum) {
    Reduce(`+`, lapply(momentum, function(p) as.vector(colSums(p^2)))) / 2 - as.vector(state$lp)
  }
  momentum <- lapply(start$q, momentum_for)
  before <- energy(start, momentum)
  end <- start
  for (leap in seq_len(phase$count)) {
    momentum <- move(momentum, end$gradient, if (leap == 1) 0.5 else 1)
    end <- chain_state(lpgrf, move(end$q, momentum, 1))
  }
  gain <- before - energy(end, move(momentum, end$gradient, 0.5))
  # A trajectory that has diverged has no energy, and is rejected.
  accepted <- log(stats::runif(length(gain))) * temperature < gain & !is.na(gain)
  choose <- function(new, old) {
    new[, !accepted] <- if (is_garray(new)) old[, !accepted] else h(old[, !accepted])
    new
  }
  list(
    q = Map(choose, end$q, start$q), gradient = Map(choose, end$gradient, start$gradient),
    lp = ifelse(accepted, as.vector(end$lp), as.vector(start$lp)), accepted = accepted
  )
}
