MAP(exp, 1, COLD, NAME(exp)(x))
MAP(sigmoid, 1, COLD, NAME(sigmoid)(x))
MAP(tanh, 1, COLD, NAME(tanh)(x))
MAP(log, 1, COLD, NAME(log)(x))
MAP(log1p, 1, COLD, NAME(log1p)(x))
MAP(erf, 1, COLD, NAME(erf)(x))
MAP(gelu, 1, COLD, NAME(gelu)(x))

// softplus(x) - relu(x), which is at most log(2) and so never overflows.
LG_NOINLINE V NAME(softplus_excess)(V x) {
  return NAME(log1p)(NAME(exp)(-v_abs(x)));
}

// softplus(logit) - logit * label. An infinite logit on the label's own side costs nothing.
LG_INLINE V NAME(binary_loss)(V logit, V label) {
  V miss = v_keep(logit > 0, v_splat(1)) - label;
  return v_keep(miss != 0, logit * miss) + NAME(softplus_excess)(logit);
}

MAP(softplus, 1, COLD, v_pmax(x, v_splat(0)) + NAME(softplus_excess)(x))
MAP(sigmoid_cross_entropy, 2, COLD, NAME(binary_loss)(x, y))
