// Shares the rows of a sparse product among threads.
#include "cpu/parallel.h"
#include "cpu/products.h"
#include "kernels/gemm/spmm.h"

// Every task looks through all the entries, which is cheap only beside wide rows and much work.
enum { PARALLEL_WIDTH = 16, PARALLEL_MULTIPLY_ADDS = 1 << 19 };

typedef struct sparse_product {
  const lg_call *call;
  lg_coo entries;
  size_t rows, width, task_rows;
} sparse_product;

static void multiply_rows(const void *context, size_t task, int worker) {
  (void)worker;
  const sparse_product *product = context;
  const lg_view *out = &product->call->out;
  size_t begin = task * product->task_rows, end = lg_min_size(begin + product->task_rows, product->rows);
  lg_spmm(out->data, product->call->shared_scratch, &product->entries, product->call->in[1].data,
          product->width, out->type.dtype, begin, end);
}

lg_status lg_prepare_sparse_matmul(lg_call *call, lg_pool *pool) {
  (void)pool;
  call->shared_bytes = lg_bytes(&call->out.type);
  return LG_OK;
}

lg_status lg_run_sparse_matmul(const lg_call *call) {
  lg_coo entries = lg_coo_of(call->in[0].data, call->out.type.dtype);
  if (call->attributes.at[0] != 0)
    entries = (lg_coo){entries.count, entries.values, entries.columns, entries.rows};
  size_t rows = (size_t)call->out.type.dims[0], width = lg_size(&call->out.type) / rows;
  bool large = width >= PARALLEL_WIDTH && entries.count >= PARALLEL_MULTIPLY_ADDS / width;
  size_t tasks = large ? (size_t)lg_thread_count() : 1;
  sparse_product product = {call, entries, rows, width, (rows + tasks - 1) / tasks};
  lg_parallel_for((rows + product.task_rows - 1) / product.task_rows, multiply_rows, &product);
  return LG_OK;
}
