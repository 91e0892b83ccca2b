// The actions of conv.h, for one float type.

LG_INLINE void NAME(act_on_lanes)(lg_conv_action action, char *to, const char *a, const char *b,
                                  size_t lanes) {
  V value = v_load_up_to(a, lanes);
  if (action == LG_CONV_MULTIPLY_ADD) value *= v_load_up_to(b, lanes);
  if (action != LG_CONV_COPY) value += v_load_up_to(to, lanes);
  v_store_up_to(to, value, lanes);
}

// Whole vectors of channels first, then the rest in a loop of its own, which is all that a grey image needs.
LG_INLINE void NAME(act)(lg_conv_action action, run r) {
  size_t rest = r.channels % LANES, whole = (r.channels - rest) * sizeof(T);
  char *to = r.to;
  const char *a = r.a, *b = r.b;
  for (size_t left = whole ? r.pixels : 0; left; left--, to += r.to_step, a += r.a_step, b += r.b_step) {
    for (size_t at = 0; at < whole; at += sizeof(V)) {
      LG_OPAQUE(at);
      NAME(act_on_lanes)(action, to + at, a + at, b + at, LANES);
    }
  }
  if (!rest) return;
  to = r.to + whole, a = r.a + whole, b = r.b + whole;
  for (size_t left = r.pixels; left; left--, to += r.to_step, a += r.a_step, b += r.b_step) {
    LG_OPAQUE(left);
    NAME(act_on_lanes)(action, to, a, b, rest);
  }
}

static void NAME(copy)(run r) {
  NAME(act)(LG_CONV_COPY, r);
}

static void NAME(add)(run r) {
  NAME(act)(LG_CONV_ADD, r);
}

static void NAME(multiply_add)(run r) {
  NAME(act)(LG_CONV_MULTIPLY_ADD, r);
}

static void NAME(add_partials)(char *out, const char *partials, size_t stride, size_t count, size_t length) {
  typedef double wide __attribute__((vector_size(LANES * sizeof(double))));
  for (size_t i = 0; i < length; i += LANES) {
    wide sum = __builtin_convertvector(v_load_up_to(out + i * sizeof(T), length - i), wide);
    for (size_t part = 0; part < count; part++) {
      LG_OPAQUE(part);
      sum +=
          __builtin_convertvector(v_load_up_to(partials + part * stride + i * sizeof(T), length - i), wide);
    }
    v_store_up_to(out + i * sizeof(T), __builtin_convertvector(sum, V), length - i);
  }
}
