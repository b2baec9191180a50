skip_without_device()

# One call each of a sixth of the functions. tools/sweep makes them all.
test_that("functions give R's value, type, attributes and error on awkward values", {
  chosen <- Filter(function(name) name_number(name) %% 6 == 0, swept_functions())
  calls <- lapply(chosen, function(name) {
    all <- awkward_calls(name)
    if (length(all) > 0) all[[name_number(name) %/% 6 %% length(all) + 1]]
  })
  calls <- Filter(length, calls)
  verdicts <- call_verdicts(calls, batch = 8)
  kinds <- vapply(verdicts, `[[`, "", "kind")
  expect_gt(sum(kinds != "refused"), 40)
  for (k in which(kinds == "different")) {
    fail(paste(call_report(calls[[k]], verdicts[[k]]), collapse = "\n"))
  }
})

test_that("a subscript may be NA in one task and have a zero in another, or be infinite", {
  cases <- cases_of(x = list(c(1, 2, 3), 1), i = list(NA_integer_, c(4L, 0L, 7L)), far = c(Inf, 3))
  expect_all(kinds_on(cases, replace(x, i, 9), x[i], replace(x, far, 9)), "agreeing")
  expect_all(kinds_on(cases, x[-far], replace(x, -far, 9)), "refused")
  expect_all(kinds_on(cases, sequence(far), rep(1:2, c(far, 1))), "failing alike")
  expect_error(lapplyGpu(1:2, function(i) replace(c(i, 2), 1e300, 9)), "allocate|bytes")
})

test_that("only what R would spell the same way becomes a string", {
  cases <- cases_of(x = list(TRUE, 2L), y = c(NaN, 1), test = c(TRUE, FALSE), z = list(c(p = 1)))
  expect_all(
    kinds_on(cases, paste(x), nchar(y), ifelse(rep(test, 2), "p", z), factor(test, levels = 0:1)),
    "refused"
  )
  expect_all(kinds_on(
    cases, toupper(z * test), ifelse(c(test, TRUE), "p", 1L), ifelse(c(test, test), "p", NA)
  ), "agreeing")
})

test_that("factors, matrices, data frames and NULL are told from plain vectors", {
  cases <- cases_of(k = 1:2, none = list(NULL, 1))
  expect_all(kinds_on(
    cases, is.integer(factor(k)), lengths(cbind(p = k, q = 2)), as.vector(data.frame(p = k)),
    cumsum(none), cummax(none), upper.tri(c(k, 2), TRUE), log(k, c(p = 3 + k))
  ), "agreeing")
  expect_all(kinds_on(
    cases, matrix(none), t(none), array(none), rep_len(none, 2), nchar(factor(k)),
    modifyList(list(p = k), k), `storage.mode<-`(factor(k), "double"), sqrt(none), round(none)
  ), "failing alike")
  expect_all(kinds_on(cases, `[<-`(data.frame(p = 1:2), k - 1L, "p", value = 0.5)), "agreeing")
  expect_all(kinds_on(cases, `diag<-`(data.frame(p = k), 0)), "refused")
})

test_that("an argument that is missing, overruled or a fraction is not taken for another", {
  cases <- cases_of(k = 1:2)
  expect_all(kinds_on(
    cases, rbinom(1, k), rep.int(k), sweep(diag(2) * k, 1), rep_len(k, NA),
    binom.test(c(0, -k))$p.value
  ), "failing alike")
  expect_all(kinds_on(cases, binom.test(c(k, 3), 9)$p.value), "agreeing")
  expect_all(kinds_on(cases, diff(1:5, k + 0.5), embed(1:5, k + 0.5)), "refused")
})

test_that("an empty part with names gives c() names, and a list without any gives unlist() none", {
  cases <- cases_of(k = 1:2, x = list(c(p = 1)[0], c(p = 1)), y = list(c(1, 2), c(p = 1)))
  expect_all(kinds_on(
    cases, c(x, k), c(x), c(p = if (k > 1) k, 2), unlist(lapply(y, function(item) c(item, item))),
    crossprod(table(p = c(k, 2), q = 1:2)), table(p = 1:2, q = c(k, 3)) %*% 1:2
  ), "agreeing")
  longer <- function(rows) `[<-`(data.frame(p = seq_len(rows)), c(FALSE, TRUE), "p", value = 0L)
  expect_error(lapplyGpu(1:2, longer), "longer than", class = "clmonte_unsupported")
  expect_all(kinds_on(cases, Vectorize(max)(1:2, k)), "refused")
})

test_that("an empty subscript selects nothing beside negative ones, and subset() recycles", {
  cases <- cases_of(x = list(c(1, 2, 3), c(4, 9)), i = list(integer(), -1L))
  expect_all(kinds_on(
    cases, x[i], x[-which(x > 5)], replace(x, i, 0), subset(x, TRUE), subset(x, c(TRUE, NA)),
    subset(cbind(x, 1), TRUE), subset(data.frame(p = x), c(FALSE, TRUE))
  ), "agreeing")
})
