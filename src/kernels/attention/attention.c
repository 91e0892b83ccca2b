#include "kernels/attention/attention.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/gemm/gemm.h"
#include "kernels/reduce/rows.h"
#include "tensor/tensor.h"

// Rows a large power of two apart would fight for one set of the cache, so those get this many more columns.
enum { CROWDED_ROW = 128, PADDING = 16 };

#define LG_TEMPLATE "kernels/attention/attention.inc"
#include "kernels/simd/each_dtype.h"

// The scaled queries, and then two or three matrices of weights, each with room for this many elements.
static uint64_t room_for(const lg_attention *head) {
  return (uint64_t)head->block * (head->keys + PADDING);
}

uint64_t lg_attention_scratch_bytes(const lg_attention *head) {
  size_t longest =
      lg_max_size(lg_max_size(head->block, head->keys), lg_max_size(head->width, head->value_width));
  uint64_t elements = (uint64_t)head->block * head->width + (2 + head->backward) * room_for(head);
  return elements * lg_dtype_size(head->dtype) + lg_gemm_most_scratch(head->dtype, longest);
}

static lg_matrix turned(lg_matrix matrix) {
  return (lg_matrix){matrix.data, matrix.column, matrix.row};
}

static lg_matrix from_row(lg_matrix matrix, size_t row) {
  matrix.data += (ptrdiff_t)row * matrix.row;
  return matrix;
}

typedef struct block {
  const lg_attention *head;
  size_t first, rows;
  size_t keys;   // up to the last that any of its queries sees
  size_t length; // of a row of weights, padding included
  char *gemm_scratch;
} block;

// c = a @ b, or c += a @ b, for a that is m by k and b that is k by n.
static void multiply(const block *at, lg_matrix c, lg_matrix a, lg_matrix b, size_t m, size_t k, size_t n,
                     bool accumulate) {
  if (!k && !accumulate) memset(c.data, 0, m * (size_t)c.row);
  if (!k || !n) return;
  lg_gemm gemm = {.dtype = at->head->dtype,
                  .m = m,
                  .n = n,
                  .k = k,
                  .a_row = a.row,
                  .a_column = a.column,
                  .b_row = b.row,
                  .b_column = b.column,
                  .c_row = c.row};
  lg_gemm_plan(&gemm, false);
  lg_gemm_run(&gemm, &(lg_gemm_part){a.data, b.data, c.data, m, n, k, accumulate}, at->gemm_scratch);
}

// How many keys there are up to the last that a query sees.
static size_t keys_seen(const lg_attention *head, size_t query) {
  size_t later_queries = head->causal ? head->queries - 1 - query : 0;
  size_t keys = head->keys - lg_min_size(head->keys, later_queries);
  lg_matrix mask = from_row(head->operands[LG_MASKS], query);
  while (!head->adds_mask && keys && !mask.data[(ptrdiff_t)(keys - 1) * mask.column]) keys--;
  return keys;
}

static void apply_to_rows(const block *at, lg_row_kernel kernel, lg_matrix out, lg_matrix a, lg_matrix b) {
  lg_dtype dtype = at->head->dtype;
  kernel(&(lg_rows){dtype, dtype, at->rows, at->length, 0, a.data, b.data, out.data});
}

static void scale(const block *at, lg_matrix out, lg_matrix in) {
  (at->head->dtype == LG_FLOAT32 ? scale_f32 : scale_f64)(at->head, out.data, in, at->rows);
}

static void find_weights(const block *at, lg_matrix weights, lg_matrix scores, lg_matrix queries) {
  const lg_attention *head = at->head;
  multiply(at, scores, queries, turned(head->operands[LG_KEYS]), at->rows, head->width, at->keys, false);
  for (size_t row = 0; row < at->rows; row++) {
    (head->dtype == LG_FLOAT32 ? mask_f32 : mask_f64)(head, from_row(scores, row).data,
                                                      from_row(head->operands[LG_MASKS], at->first + row),
                                                      keys_seen(head, at->first + row), at->length);
  }
  apply_to_rows(at, lg_rows_softmax, weights, scores, scores);
  // The softmax of a row with nothing to attend to is 0 / 0.
  for (size_t row = 0; row < at->rows; row++) {
    size_t hidden = 0;
    if (!isnan(lg_read(weights.data, head->dtype, row * at->length))) continue;
    while (hidden < at->keys && lg_read(scores.data, head->dtype, row * at->length + hidden) == -INFINITY)
      hidden++;
    if (hidden == at->keys) memset(from_row(weights, row).data, 0, (size_t)weights.row);
  }
}

void lg_attend(const lg_attention *head, size_t first, char *scratch) {
  const lg_matrix *operands = head->operands;
  const size_t rows = lg_min_size(head->block, head->queries - first), size = lg_dtype_size(head->dtype);
  size_t keys = 0;
  for (size_t row = 0; row < rows; row++) keys = lg_max_size(keys, keys_seen(head, first + row));
  if (!keys) return;
  const size_t length = keys % CROWDED_ROW ? keys : keys + PADDING, room = (size_t)room_for(head) * size;
  lg_matrix queries = {scratch, (ptrdiff_t)(head->width * size), (ptrdiff_t)size};
  lg_matrix scores = {scratch + head->block * head->width * size, (ptrdiff_t)(length * size),
                      (ptrdiff_t)size};
  lg_matrix weights = scores, of_scores = scores, out = from_row(operands[LG_OUT], first);
  weights.data += room;
  of_scores.data += 2 * room;
  const block at = {head, first, rows, keys, length, scores.data + (2 + head->backward) * room};

  scale(&at, queries, from_row(operands[LG_QUERIES], first));
  find_weights(&at, weights, scores, queries);
  if (!head->backward) {
    multiply(&at, out, weights, operands[LG_VALUES], rows, keys, head->value_width, false);
    return;
  }
  // The scores have served, and their place takes the weights' gradient.
  lg_matrix g = from_row(operands[LG_UPSTREAM], first), of_weights = scores;
  for (size_t row = 0; length > keys && row < rows; row++)
    memset(from_row(of_weights, row).data + keys * size, 0, PADDING * size);
  multiply(&at, of_weights, g, turned(operands[LG_VALUES]), rows, head->value_width, keys, false);
  apply_to_rows(&at, lg_rows_softmax_gradient, of_scores, of_weights, weights);
  multiply(&at, operands[LG_VALUE_SUMS], turned(weights), g, keys, rows, head->value_width, true);
  multiply(&at, operands[LG_KEY_SUMS], turned(of_scores), queries, keys, rows, head->width, true);
  multiply(&at, out, of_scores, operands[LG_KEYS], rows, keys, head->width, false);
  scale(&at, out, out);
}
