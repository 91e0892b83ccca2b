// The steps of attention.c between its products, for one float type.

// Writes `rows` rows of the queries' width, scaled, one after another. It may write where it reads.
static void NAME(scale)(const lg_attention *head, void *into, lg_matrix in, size_t rows) {
  const T factor = (T)head->scale;
  const size_t width = head->width;
  for (T *out = into; rows; rows--, out += width, in.data += in.row) {
    size_t i = 0;
    for (; in.column == sizeof(T) && i + LANES <= width; i += LANES)
      v_store(out + i, v_load((const T *)in.data + i) * factor);
    for (; i < width; i++) out[i] = *(const T *)(in.data + (ptrdiff_t)i * in.column) * factor;
  }
}

// Applies a row of the mask to the first `seen` scores, and hides the others.
static void NAME(mask)(const lg_attention *head, void *row, lg_matrix mask, size_t seen, size_t length) {
  T *scores = row;
  size_t i = 0;
  if (head->adds_mask) {
    for (; mask.column == sizeof(T) && i + LANES <= seen; i += LANES)
      v_store(scores + i, v_load(scores + i) + v_load((const T *)mask.data + i));
    for (; i < seen; i++) scores[i] += *(const T *)(mask.data + (ptrdiff_t)i * mask.column);
  } else if (mask.column) {
    for (; i < seen; i++) {
      if (!mask.data[(ptrdiff_t)i * mask.column]) scores[i] = -INFINITY;
    }
  }
  for (i = seen; i < length; i++) scores[i] = -INFINITY;
}
