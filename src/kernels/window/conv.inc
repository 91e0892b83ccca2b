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
    to += at.to.column_step;
    a += at.a.column_step;
    b += at.b.column_step;
  }
  to = at.to.data + whole;
  a = at.a.data + whole;
  b = at.b.data + whole;
  for (size_t left = rest ? at.columns : 0; left; left--) {
    LG_OPAQUE(left);
    NAME(act_on_lanes)(action, to, a, b, rest);
    to += at.to.column_step;
    a += at.a.column_step;
    b += at.b.column_step;
  }
}

LG_INLINE void NAME(act)(lg_conv_action action, sweep at) {
  for (; at.rows; at.rows--) {
    NAME(act_on_row)(action, at);
    at.to.data += at.to.row_step;
    at.a.data += at.a.row_step;
    at.b.data += at.b.row_step;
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

// The sum of a * b over `lanes` elements of each pixel, `offset` bytes into it.
LG_INLINE V NAME(dot_lanes)(sweep at, size_t offset, size_t lanes) {
  V total = {0}, sum = {0};
  size_t added = 0;
  for (size_t row = 0; row < at.rows; row++) {
    const char *a = at.a.data + row * at.a.row_step + offset;
    const char *b = at.b.data + row * at.b.row_step + offset;
    for (size_t done = 0; done < at.columns; done += DOT_RUN) {
      size_t left = lg_min_size(at.columns - done, DOT_RUN);
      added += left;
      for (; left; left--, a += at.a.column_step, b += at.b.column_step) {
        LG_OPAQUE(left);
        sum += v_load_up_to(a, lanes) * v_load_up_to(b, lanes);
      }
      if (added < DOT_RUN) continue;
      total += sum;
      sum = (V){0};
      added = 0;
    }
  }
  return total + sum;
}

LG_NOINLINE V NAME(dot_vector)(const sweep *work, size_t offset, size_t lanes) {
  if (lanes >= LANES) return NAME(dot_lanes)(*work, offset, LANES);
  return lanes == 1 ? NAME(dot_lanes)(*work, offset, 1) : NAME(dot_lanes)(*work, offset, lanes);
}

// Pixels of one or two channels that lie side by side fill a vector together.
LG_INLINE void NAME(dot_packed_pixels)(sweep at) {
  size_t length = at.columns * at.channels;
  at.a.column_step = at.b.column_step = sizeof(V);
  at.columns = length / LANES;
  V sums = NAME(dot_vector)(&at, 0, LANES);
  size_t done = at.columns * sizeof(V);
  at.columns = 1;
  if (length % LANES) sums += NAME(dot_vector)(&at, done, length % LANES);
  UNROLLED(lane, LANES)((T *)at.to.data)[lane & (at.channels - 1)] += sums[lane];
}

static void NAME(dot)(const sweep *work) {
  size_t bytes = work->channels * sizeof(T);
  if (work->channels <= LANES / 2 && work->a.column_step == bytes && work->b.column_step == bytes) {
    NAME(dot_packed_pixels)(*work);
    return;
  }
  for (size_t offset = 0; offset < bytes; offset += sizeof(V)) {
    size_t lanes = (bytes - offset) / sizeof(T);
    LG_OPAQUE(lanes);
    V sum = NAME(dot_vector)(work, offset, lanes) + v_load_up_to(work->to.data + offset, lanes);
    v_store_up_to(work->to.data + offset, sum, lanes);
  }
}

static void NAME(carry_part)(char *sum, char *part, size_t length) {
  for (size_t i = 0; i < length; i += LANES, sum += sizeof(V), part += sizeof(V)) {
    LG_OPAQUE(i);
    V before = v_load_up_to(sum, length - i), more = v_load_up_to(part, length - i);
    V after = before + more;
    V lost = more - (after - before);
    v_store_up_to(sum, after, length - i);
    v_store_up_to(part, v_keep(lost * 0 == 0, lost), length - i); // an infinite sum has lost nothing
  }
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
