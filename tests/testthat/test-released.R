# What the first release drew and saved, as tools/make-fixtures recorded it.

skip_without_double()
source(test_path("fixtures", "seeded-programs.R"), local = TRUE)
released <- readRDS(test_path("fixtures", "released-draws.rds"))

# Devices differ in the last digits of log() and the like. Another draw differs in the first.
expect_as_released <- function(values, name, type = "double") {
  actual <- fingerprint(values)
  expected <- released[[name]]
  shapes <- function(x) rapply(x, attr, which = "shape")
  expect_identical(shapes(actual), shapes(expected), label = name)

  actual <- unlist(actual)
  expected <- unlist(expected)
  tolerance <- if (type == "double") 1e-10 else 1e-4
  same <- abs(actual - expected) <= tolerance * pmax(abs(expected), 1)
  expect_identical(actual[!same %in% TRUE], expected[!same %in% TRUE], label = name)
}

test_that("every program has its draws on record", {
  expect_named(released, c(names(seeded_tasks), names(seeded_calls)))
})

for (plan in c("auto", "tasks", "groups", "stages", "pauses")) {
  test_that(sprintf("tasks draw what they drew when released, in the plan \"%s\"", plan), {
    local_quick_builds()
    withr::local_options(clmonte.plan = plan)
    for (name in names(seeded_tasks)) {
      task <- seeded_tasks[[name]]
      expect_as_released(run_seeded_task(task), name, task$type)
    }
  })
}

test_that("replays draw what tasks drew when released", {
  for (name in names(seeded_tasks)) {
    task <- seeded_tasks[[name]]
    expect_as_released(run_seeded_task(task, .replay = seq_along(task$X)), name, task$type)
  }
})

test_that("other calls draw what they drew when released", {
  local_quick_builds()
  for (name in names(seeded_calls)) expect_as_released(run_seeded_call(seeded_calls[[name]]), name)
})

test_that("arrays, records and streams that the release saved still open", {
  stored <- readRDS(test_path("fixtures", "released-objects.rds"))
  expect_identical(lapply(stored$objects, h), stored$values)
  expect_identical(garray_type(stored$objects$single), "single")
  expect_identical(h(stored$objects$deferred + 1), c(4, NA))
  expect_identical(h(stored$objects$records$id), c(1L, NA, 3L))

  streams <- list(streams = stored$objects$streams, host_streams = g(stored$host_streams))
  drawn <- lapply(streams, function(x) h(runifGpu(10, x, c(2, 2), type = "integer")))
  expect_identical(drawn, stored$next_draws)
})
