#include "tensor/sparse.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tensor/tensor.h"

enum { HEADER_BYTES = 8, INDEX_BYTES = 2 * sizeof(int32_t) };

lg_coo lg_coo_of(void *block, lg_dtype dtype) {
  size_t count = (size_t)((const int32_t *)block)[0];
  char *values = (char *)block + HEADER_BYTES;
  int32_t *rows = (int32_t *)(values + count * lg_dtype_size(dtype));
  return (lg_coo){count, values, rows, rows + count};
}

size_t lg_coo_bytes(size_t count, lg_dtype dtype) {
  return HEADER_BYTES + count * (lg_dtype_size(dtype) + INDEX_BYTES);
}

lg_status lg_check_coo(const lg_tensor *matrix) {
  const lg_type *type = &matrix->type;
  int32_t count = ((const int32_t *)matrix->data)[0];
  int32_t most = LG_MAX_TENSOR_BYTES / (sizeof(double) + INDEX_BYTES);
  if (count < 0 || count > most) {
    return lg_fail(LG_ERROR_LIMIT, "a sparse tensor holds 0 to %d entries, got %d", most, count);
  }
  lg_coo coo = lg_coo_of(matrix->data, type->dtype);
  for (int32_t i = 0; i < count; i++) {
    if ((uint32_t)coo.rows[i] < (uint32_t)type->dims[0] &&
        (uint32_t)coo.columns[i] < (uint32_t)type->dims[1]) {
      continue;
    }
    return lg_fail(LG_ERROR_ARGUMENT, "sparse entry %d is at row %d, column %d, out of bounds for shape %S",
                   i, coo.rows[i], coo.columns[i], type);
  }
  return LG_OK;
}

typedef struct entry {
  union {
    double real;      // for float32 too, so that a sum of many duplicates stays accurate
    uint64_t integer; // unsigned, so that sums wrap
    uint32_t small_integer;
  } value;
  int32_t row, column;
  int32_t place; // keeps duplicates in the order given, so that their sum does not depend on the sort
} entry;

static int by_cell(const void *left, const void *right) {
  const entry *a = left;
  const entry *b = right;
  if (a->row != b->row) return a->row - b->row;
  return a->column != b->column ? a->column - b->column : a->place - b->place;
}

static void add_value(entry *sum, const entry *more, lg_dtype dtype) {
  if (lg_is_float(dtype)) sum->value.real += more->value.real;
  else if (dtype == LG_INT32) sum->value.small_integer += more->value.small_integer;
  else sum->value.integer += more->value.integer;
}

lg_status lg_sparse_canonicalize(lg_tensor *matrix) {
  LG_TRY(lg_check_tensor(matrix));
  if (!matrix->type.sparse) return lg_fail(LG_ERROR_ARGUMENT, "a sparse tensor is needed, got a dense one");
  lg_dtype dtype = matrix->type.dtype;
  size_t size = lg_dtype_size(dtype);
  lg_coo coo = lg_coo_of(matrix->data, dtype);
  entry *entries = lg_alloc(coo.count, sizeof(entry));
  if (!entries) return LG_ERROR_MEMORY;
  for (size_t i = 0; i < coo.count; i++) {
    entries[i] = (entry){.row = coo.rows[i], .column = coo.columns[i], .place = (int32_t)i};
    if (lg_is_float(dtype)) entries[i].value.real = lg_read(coo.values, dtype, i);
    else memcpy(&entries[i].value, (char *)coo.values + i * size, size);
  }
  qsort(entries, coo.count, sizeof(entry), by_cell);

  int32_t kept = 0;
  for (size_t i = 0; i < coo.count; i++) {
    bool repeats =
        kept && entries[kept - 1].row == entries[i].row && entries[kept - 1].column == entries[i].column;
    if (repeats) add_value(&entries[kept - 1], &entries[i], dtype);
    else entries[kept++] = entries[i];
  }

  ((int32_t *)matrix->data)[0] = kept;
  coo = lg_coo_of(matrix->data, dtype);
  for (size_t i = 0; i < coo.count; i++) {
    if (lg_is_float(dtype)) lg_write(coo.values, dtype, i, entries[i].value.real);
    else memcpy((char *)coo.values + i * size, &entries[i].value, size);
    coo.rows[i] = entries[i].row;
    coo.columns[i] = entries[i].column;
  }
  lg_free(entries);
  return LG_OK;
}
