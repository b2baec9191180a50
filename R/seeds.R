# The moduli of the generator's two components, once for each word of a state.
state_moduli <- rep(c(2147483647, 2147462579), each = 3)

# A state for the generator, drawn from R's own so that set.seed() governs it.
random_state <- function() {
  sample.int(min(state_moduli) - 1, 6, replace = TRUE)
}
