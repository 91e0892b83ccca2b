// Attention for a block of queries. Only that block's weights are held, and the way back computes them again,
// so memory grows with the tokens and not with their square. Keys that no query of the block may see, from
// the last backwards, cost nothing.
#ifndef LG_KERNELS_ATTENTION_ATTENTION_H
#define LG_KERNELS_ATTENTION_ATTENTION_H

#include "tensor/type.h"

// Strides count bytes.
typedef struct lg_matrix {
  char *data;
  ptrdiff_t row, column;
} lg_matrix;

// The operands, in the order of the op's inputs and then its outputs. The way forward has no UPSTREAM, and
// writes OUT. The way back writes the queries' gradient there, and adds to the two SUMS.
enum {
  LG_QUERIES,
  LG_KEYS,
  LG_VALUES,
  LG_MASKS,
  LG_UPSTREAM,
  LG_OUT,
  LG_KEY_SUMS,
  LG_VALUE_SUMS,
  LG_ATTENTION_OPERANDS
};

typedef struct lg_attention {
  lg_dtype dtype;
  bool backward, causal;
  bool adds_mask; // otherwise it is bool
  double scale;
  size_t queries, keys, width, value_width;
  size_t block; // queries at a time
  // Those that are written have contiguous rows, and start as zeros.
  lg_matrix operands[LG_ATTENTION_OPERANDS];
} lg_attention;

uint64_t lg_attention_scratch_bytes(const lg_attention *head);
// Does the block of queries that starts at `first`.
void lg_attend(const lg_attention *head, size_t first, char *scratch);

#endif
