// The loops of depthwise.c, for one float type.

// Computes four vectors of channels, `offset` bytes into a pixel.
LG_INLINE void NAME(convolve_lanes)(const run *at, size_t offset) {
  const size_t bytes = at->pixel_bytes;
  const char *filter = at->filter + offset;
  V sums[4] = {0};
  for (const char *const *tap = at->under, *const *end = tap + at->taps; tap < end; tap++, filter += bytes) {
    const char *under = *tap + offset;
    LG_OPAQUE(tap);
    LG_OPAQUE(filter);
    LG_OPAQUE(under);
    UNROLLED(i, 4) sums[i] += v_load(under + i * sizeof(V)) * v_load(filter + i * sizeof(V));
  }
  UNROLLED(i, 4) v_store(at->out + offset + i * sizeof(V), sums[i]);
}

static void NAME(convolve_run)(run *at) {
  // The last channels may overlap those before them.
  const size_t last = at->pixel_bytes - LG_DEPTHWISE_PIXEL_BYTES;
  for (size_t pixel = 0; pixel < at->pixels; pixel++, at->out += at->pixel_bytes) {
    for (size_t tap = 0; pixel && tap < at->taps; tap++) at->under[tap] += at->steps[tap];
    for (size_t offset = 0; offset < at->pixel_bytes; offset += LG_DEPTHWISE_PIXEL_BYTES)
      NAME(convolve_lanes)(at, lg_min_size(offset, last));
  }
}
