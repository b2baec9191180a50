# The S4 generics that stand in for R's own functions, such as var() and which().

# Dispatch turns an error in an argument into a new one, without its class or fields. That would
# change programs that use no device, so the generic computes those arguments before it dispatches.
evaluating_first <- function(generic) {
  dispatched <- generic@signature[seq_len(environment(generic)$.SigLength)]
  evaluations <- lapply(dispatched, function(name) {
    bquote(if (!missing(.(as.name(name)))) .(as.name(name)))
  })
  body(generic@.Data) <- as.call(c(quote(`{`), evaluations, body(generic)))
  generic
}

# Loading replaces each generic with the one that all packages share, so this has to follow it.
setLoadAction(function(namespace) {
  names <- intersect(getGenerics(namespace), names(namespace))
  list2env(lapply(mget(names, namespace), evaluating_first), namespace)
}, "evaluate_first")
