# Tidy code in tasks, beside the packages themselves. R runs 50 tasks, scaled up to all of them.

beside_packages <- function(work, task, count = 10000) {
  first <- seconds_for(lapplyGpu(seq_len(count), task))
  measure(work, "clmonte", lapplyGpu(seq_len(count), task))
  record(work, "first call", first)
  task(1)
  record(work, "R", seconds_for(lapply(1:50, task)) * count / 50)
}

if (all(vapply(c("broom", "dplyr"), requireNamespace, NA, quietly = TRUE))) {
  `%>%` <- dplyr::`%>%`
  # The first task of a session also loads the library.
  invisible(explainGpu(1:2, function(i) i))
  beside_packages("means of two arms", function(run) {
    dplyr::tibble(arm = rep(c("a", "b"), 20), y = rnorm(40, arm == "b")) %>%
      dplyr::filter(y > -2) %>%
      dplyr::group_by(arm) %>%
      dplyr::summarise(mean = mean(y), n = dplyr::n())
  })
  beside_packages("a grouped table of cells", function(run) {
    dplyr::tibble(a = sample(3, 100, TRUE), b = sample(2, 100, TRUE), y = rnorm(100)) %>%
      dplyr::group_by(a, b) %>%
      dplyr::summarise(mean = mean(y), .groups = "drop_last")
  })
  beside_packages("a p-value from tidy()", function(run) {
    dplyr::tibble(x = rnorm(50), y = x + rnorm(50)) %>%
      lm(y ~ x, data = .) %>%
      broom::tidy() %>%
      dplyr::filter(term == "x") %>%
      dplyr::pull(p.value)
  })
}
