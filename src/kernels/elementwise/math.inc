MAP(exp, 1, HOT, NAME(exp)(x))
MAP(sigmoid, 1, HOT, NAME(sigmoid)(x))
MAP(tanh, 1, HOT, NAME(tanh)(x))
MAP(log, 1, COLD, NAME(log)(x))
MAP(log1p, 1, COLD, NAME(log1p)(x))
MAP(erf, 1, COLD, NAME(erf)(x))
MAP(gelu, 1, COLD, NAME(gelu)(x))
MAP(silu, 1, COLD, NAME(silu)(x))

LG_NOINLINE V NAME(expm1_times)(V x, T factor) {
  return NAME(scaled_expm1)(x, v_splat(factor));
}

MAP(expm1, 1, COLD, NAME(expm1_times)(x, 1))

// softplus(logit) - logit * label, as relu(logit) - logit * label + log1p(exp(-|logit|)), in which nothing
// overflows. Without labels it is softplus.
LG_NOINLINE void NAME(binary_losses)(T *out, const T *logits, const T *labels, size_t total) {
  for (size_t first = 0; first < total; first += LOSS_BLOCK) {
    size_t count = total - first < LOSS_BLOCK ? total - first : LOSS_BLOCK;
    T excess[LOSS_BLOCK];
    EACH_VECTOR v_store(excess + i, -v_abs(v_load(logits + first + i)));
    NAME(exp_lanes)(excess, excess, NULL, NULL, count);
    NAME(log1p_lanes)(excess, excess, NULL, NULL, count);
    EACH_VECTOR {
      V logit = v_load(logits + first + i);
      V miss = v_keep(logit > 0, HELD(1)) - (labels ? v_load(labels + first + i) : v_splat(0));
      // An infinite logit on the label's own side costs nothing.
      v_store(out + first + i, v_keep(miss != 0, logit * miss) + v_load(excess + i));
    }
  }
}

KERNEL(NAME(softplus_lanes)) {
  NAME(binary_losses)(out, a, NULL, count);
}

KERNEL(NAME(sigmoid_cross_entropy_lanes)) {
  NAME(binary_losses)(out, a, b, count);
}
