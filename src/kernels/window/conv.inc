// The actions of conv.h, for one float type.

LG_INLINE void NAME(act_on_lanes)(lg_conv_action action, char *to, const char *a, const char *b,
                                  size_t lanes) {
  V value = v_load_up_to(a, lanes);
  if (action == LG_CONV_MULTIPLY_ADD) value *= v_load_up_to(b, lanes);
  if (action != LG_CONV_COPY) value += v_load_up_to(to, lanes);
  v_store_up_to(to, value, lanes);
}

// Whole vectors of channels first, then the rest in a loop of its own, which is all that a grey image needs.
LG_INLINE void NAME(act_on_row)(lg_conv_action action, sweep at) {
  size_t rest = at.channels % LANES, whole = (at.channels - rest) * sizeof(T);
  char *to = at.to.data;
  const char *a = at.a.data, *b = at.b.data;
  for (size_t left = whole ? at.columns : 0; left; left--) {
    for (size_t offset = 0; offset < whole; offset += sizeof(V)) {
      LG_OPAQUE(offset);
      NAME(act_on_lanes)(action, to + offset, a + offset, b + offset, LANES);
    }
    to += at.to.column_step, a += at.a.column_step, b += at.b.column_step;
  }
  to = at.to.data + whole, a = at.a.data + whole, b = at.b.data + whole;
  for (size_t left = rest ? at.columns : 0; left; left--) {
    LG_OPAQUE(left);
    NAME(act_on_lanes)(action, to, a, b, rest);
    to += at.to.column_step, a += at.a.column_step, b += at.b.column_step;
  }
}

LG_INLINE void NAME(act)(lg_conv_action action, sweep at) {
  for (; at.rows; at.rows--) {
    NAME(act_on_row)(action, at);
    at.to.data += at.to.row_step, at.a.data += at.a.row_step, at.b.data += at.b.row_step;
  }
}

static void NAME(copy)(const sweep *work) {
  NAME(act)(LG_CONV_COPY, *work);
}

static void NAME(add)(const sweep *work) {
  NAME(act)(LG_CONV_ADD, *work);
}

static void NAME(multiply_add)(const sweep *work) {
  NAME(act)(LG_CONV_MULTIPLY_ADD, *work);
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
