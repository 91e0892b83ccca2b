// The packing of pack.h, for one float type.

// The lines lie side by side, so whole vectors are copied.
LG_INLINE void NAME(copy_across)(char *out, size_t pitch, const lg_lines *from, size_t bytes) {
  const size_t depth = from->depth;
  const ptrdiff_t step = from->step;
  for (size_t k = 0; k < depth; k += STRETCH) {
    size_t length = lg_min_size(depth - k, STRETCH) * pitch;
    for (size_t at = 0; at < bytes; at += pitch) {
      const char *in = from->data + (ptrdiff_t)k * step + at;
      for (char *to = out + at * depth + k * pitch, *end = to + length; to < end; to += pitch, in += step) {
        LG_OPAQUE(in);
        LG_OPAQUE(to);
        v_store(to, v_load(in));
        if (pitch > sizeof(V)) v_store(to + sizeof(V), v_load(in + sizeof(V)));
      }
    }
  }
}

// Fills one vector's width of a panel from `lines` lines, which may be none or more than it holds.
LG_INLINE void NAME(pack_lanes)(char *out, size_t pitch, const char *in, const lg_lines *from, size_t lines) {
  const ptrdiff_t stride = from->line_stride, step = from->step;
  size_t left = from->depth;
  // Contiguous lines are transposed in registers, a square at a time.
  if (step == sizeof(T) && lines >= LANES) {
    for (; left >= LANES; left -= LANES, out += LANES * pitch, in += sizeof(V)) {
      LG_OPAQUE(out);
      copy_transposed(out, (ptrdiff_t)pitch, in, stride, LANES);
    }
  }
  for (; left; left--, out += pitch, in += step) {
    LG_OPAQUE(out);
    V lanes = {0};
    _Pragma("GCC unroll 4") for (size_t i = 0; i < LANES; i++) {
      if (i == lines) break;
      lanes[i] = *(const T *)(in + (ptrdiff_t)i * stride);
    }
    v_store(out, lanes);
  }
}

static void NAME(pack)(char *out, const lg_lines *from, size_t width) {
  const size_t pitch = width * sizeof(T), padded = (from->lines + width - 1) & ~(width - 1);
  size_t line = from->line_stride == sizeof(T) ? from->lines & ~(width - 1) : 0;
  if (line) NAME(copy_across)(out, pitch, from, line * sizeof(T));
  for (; line < padded; line += LANES) {
    size_t within = line & (width - 1), lines = line < from->lines ? from->lines - line : 0;
    const char *in = from->data + (lines ? (ptrdiff_t)line * from->line_stride : 0);
    NAME(pack_lanes)(out + ((line - within) * from->depth + within) * sizeof(T), pitch, in, from, lines);
  }
}
