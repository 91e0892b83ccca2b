// Pooling of one window, for one float type. `lanes` is the number of channels left.

LG_INLINE V NAME(maximum)(const T *x, cells window, size_t lanes) {
  V best = v_splat(-INFINITY);
  IV saw_nan = {0};
  FOR_EACH_CELL(at, window) {
    V value = v_load_up_to(x + at, lanes);
    best = v_pmax(best, value);
    saw_nan |= value != value; // NOLINT(misc-redundant-expression): the test for NaN
  }
  return (V)((IV)best | saw_nan); // all ones is a NaN
}

// The lanes in which `value` is the first cell to hold the maximum. They are taken out of `pending`.
LG_INLINE IV NAME(claim)(IV *pending, V value, V best) {
  IV found = *pending & ((value == best) | (value != value)); // NOLINT(misc-redundant-expression)
  *pending ^= found;
  return found;
}

LG_INLINE V NAME(total)(const T *x, cells window, size_t lanes, T scale) {
  V total = {0}, sum = {0};
  size_t count = 0;
  FOR_EACH_CELL(at, window) {
    sum += v_load_up_to(x + at, lanes) * scale;
    if (++count % SUM_RUN) continue;
    total += sum;
    sum = (V){0};
  }
  return total + sum;
}

LG_NOINLINE V NAME(redo_overflows)(V mean, const T *x, cells window, size_t lanes) {
  V again = NAME(boosted_mean)(NAME(total)(x, window, lanes, UNBOOST), (T)(window.rows * window.columns));
  return v_select(NAME(not_finite)(mean), again, mean);
}

LG_INLINE void NAME(add_to)(T *to, V value, size_t lanes) {
  v_store_up_to(to, v_load_up_to(to, lanes) + value, lanes);
}

LG_INLINE void NAME(pool_lanes)(const lg_pool_job *job, cells window, size_t output, size_t lanes) {
  const T *x = job->x, *other = job->other;
  T *out = job->out;
  const lg_pooling pooling = job->pooling;
  if (pooling >= LG_POOL_AVERAGE) {
    V count = v_splat(lg_max_size(window.rows * window.columns, 1)); // a window of padding has the mean 0
    if (pooling == LG_POOL_AVERAGE) {
      V mean = NAME(total)(x, window, lanes, 1) / count;
      if (v_any(NAME(not_finite)(mean))) mean = NAME(redo_overflows)(mean, x, window, lanes);
      v_store_up_to(out + output, mean, lanes);
      return;
    }
    V share = v_load_up_to(other + output, lanes) / count;
    FOR_EACH_CELL(at, window) NAME(add_to)(out + at, share, lanes);
    return;
  }
  V best = NAME(maximum)(x, window, lanes), chosen = {0};
  IV pending = ~(IV){0};
  if (pooling == LG_POOL_MAX_GRADIENT) {
    V gradient = v_load_up_to(other + output, lanes);
    FOR_EACH_CELL(at, window) {
      IV found = NAME(claim)(&pending, v_load_up_to(x + at, lanes), best);
      NAME(add_to)(out + at, v_keep(found, gradient), lanes);
    }
    return;
  }
  if (pooling == LG_POOL_MAX_SELECT) {
    FOR_EACH_CELL(at, window) {
      IV found = NAME(claim)(&pending, v_load_up_to(x + at, lanes), best);
      chosen = v_select(found, v_load_up_to(other + at, lanes), chosen);
    }
  }
  v_store_up_to(out + output, pooling == LG_POOL_MAX ? best : chosen, lanes);
}

// `count` neighbouring windows of one shape, `step` elements apart.
static void NAME(pool_windows)(const lg_pool_job *job, cells window, size_t output, size_t count,
                               size_t step) {
  const lg_pool_job local = *job; // no store can change a copy, so its fields stay in registers
  const size_t channels = (size_t)job->window->in_channels, rest = channels % LANES;
  for (; count; count--, window.first += step, output += channels) {
    cells lanes = window;
    size_t at = output;
    for (; at < output + channels - rest; at += LANES, lanes.first += LANES)
      NAME(pool_lanes)(&local, lanes, at, LANES);
    size_t left = rest;
    LG_OPAQUE(left); // one copy of the loops for every length of tail
    if (left) NAME(pool_lanes)(&local, lanes, at, left);
  }
}
