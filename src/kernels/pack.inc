// The three ways to fill one vector's column of a panel, `pitch` bytes from one element to the next.

// The lines lie side by side, so whole vectors are copied.
LG_INLINE void NAME(pack_across)(char *out, size_t pitch, const char *in, ptrdiff_t step) {
  _Pragma("GCC unroll 8") for (int k = 0; k < STRETCH; k++) v_store(out + k * pitch, v_load(in + k * step));
}

// Each line is contiguous, so squares are transposed in registers.
LG_INLINE void NAME(pack_square)(char *out, size_t pitch, const char *in, ptrdiff_t stride) {
  V a = v_load(in), b = v_load(in + stride);
#if BITS == 32
  V c = v_load(in + 2 * stride), d = v_load(in + 3 * stride);
  V ab_low = v_shuffle(a, b, 0, 4, 1, 5), ab_high = v_shuffle(a, b, 2, 6, 3, 7);
  V cd_low = v_shuffle(c, d, 0, 4, 1, 5), cd_high = v_shuffle(c, d, 2, 6, 3, 7);
  v_store(out, v_shuffle(ab_low, cd_low, 0, 1, 4, 5));
  v_store(out + pitch, v_shuffle(ab_low, cd_low, 2, 3, 6, 7));
  v_store(out + 2 * pitch, v_shuffle(ab_high, cd_high, 0, 1, 4, 5));
  v_store(out + 3 * pitch, v_shuffle(ab_high, cd_high, 2, 3, 6, 7));
#else
  v_store(out, v_shuffle(a, b, 0, 2));
  v_store(out + pitch, v_shuffle(a, b, 1, 3));
#endif
}

// Any strides, and any number of lines.
LG_INLINE void NAME(pack_singly)(char *out, size_t pitch, const char *in, const lg_lines *from, size_t lines,
                                 size_t depth) {
  ptrdiff_t stride = from->line_stride, step = from->step;
  for (; depth; depth--, out += pitch, in += step) {
    V lanes = {0};
    _Pragma("GCC unroll 4") for (size_t i = 0; i < LANES; i++) {
      if (i < lines) lanes[i] = *(const T *)(in + (ptrdiff_t)i * stride);
    }
    v_store(out, lanes);
  }
}

static void NAME(pack)(char *out, const lg_lines *from, size_t width) {
  const size_t pitch = width * sizeof(T), depth = from->depth;
  const ptrdiff_t stride = from->line_stride, step = from->step;
  // Whole vectors of lines are packed up to `done`, and what is left one element at a time.
  size_t whole = from->lines - from->lines % LANES, done = 0;
  if (stride == sizeof(T)) {
    for (; done + STRETCH <= depth; done += STRETCH) {
      const char *in = from->data + (ptrdiff_t)done * step;
      for (size_t line = 0; line < whole; line += LANES) {
        size_t within = line & (width - 1);
        char *to = out + ((line - within) * depth + within) * sizeof(T) + done * pitch;
        NAME(pack_across)(to, pitch, in + line * sizeof(T), step);
      }
    }
  } else if (step == sizeof(T)) {
    done = depth - depth % LANES;
  }
  for (size_t line = 0; line < lg_round_up(from->lines, width); line += LANES) {
    size_t within = line & (width - 1), lines = line < from->lines ? from->lines - line : 0;
    char *to = out + ((line - within) * depth + within) * sizeof(T);
    const char *in = from->data + (lines ? (ptrdiff_t)line * stride : 0);
    size_t k = line < whole ? done : 0;
    if (stride != sizeof(T)) {
      for (size_t at = 0; at < k; at += LANES)
        NAME(pack_square)(to + at * pitch, pitch, in + at * sizeof(T), stride);
    }
    NAME(pack_singly)(to + k * pitch, pitch, in + (ptrdiff_t)k * step, from, lines, depth - k);
  }
}
