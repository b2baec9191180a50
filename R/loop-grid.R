# Nested loops that count as one.

# Takes in the loops within this one, for as long as they form a grid. That depends on the form of
# the code and not on what the device can run, since it decides which stream a round gets.
widen_to_grid <- function(loop) {
  noisy <- noisy_words(loop$found)
  assigned <- c(names(loop$items), flow_of(loop$body)$assigned)
  leading <- list()
  repeat {
    statements <- c(leading, statements_of(loop$body))
    inner <- if (length(statements) > 0) statements[[length(statements)]]
    leading <- statements[-length(statements)]
    items <- if (is_grid_level(inner, leading, loop, c(noisy, assigned))) {
      tryCatch(evaluate(inner[[3]], loop$env), condition = function(e) NULL)
    }
    if (!typeof(items) %in% vector_types || length(items) == 0) break
    loop$items[[as.character(inner[[2]])]] <- loop_items(items)
    loop$total <- as.double(loop$total) * length(items)
    loop$done <- loop$done * length(items)
    loop$label <- paste(loop$label, loop_label(inner))
    loop$body <- block_of(leading, statements_of(inner[[4]]))
    leading <- list()
  }
}

lookup_heads <- c("[", "[[", "$", "(", "+", "-", "*", "/", "^", "sqrt", "length", "nrow", "ncol")
sequence_heads <- c(lookup_heads, ":", "c", "seq", "seq_len", "seq_along", "names", "list", "dim")

is_grid_level <- function(inner, leading, loop, changing) {
  if (!is.call(inner) || head_name(inner) != "for" || has_exit(inner[[4]], "break")) {
    return(FALSE)
  }
  own <- flow_of(inner)
  set <- c(own$assigned, own$outer, changed_by_helpers(loop$found))
  is_fixed <- function(code, heads, changing) {
    flow <- flow_of(code)
    all(intersect(flow$called, all.names(code)) %in% heads) && !any(flow$read %in% changing)
  }
  targets <- vapply(leading, plain_target, "")
  is_lookup <- function(k) {
    is_fixed(leading[[k]][[3]], lookup_heads, c(set, targets[k:length(targets)]))
  }
  all(nzchar(targets)) && all(
    !c(targets, names(loop$items)) %in% set, !targets %in% names(loop$items),
    vapply(seq_along(leading), is_lookup, NA),
    is_fixed(inner[[3]], sequence_heads, c(changing, set))
  )
}
