// Checks strided copies and fused elementwise programs against plain indexing, on random layouts.
#include "kernels/elementwise/program.h"
#include "numbers.h"

static size_t below(size_t limit) {
  return random_bits() % limit;
}

static lg_type random_type(lg_dtype dtype) {
  static const int32_t sizes[] = {1, 2, 2, 3, 4, 5, 8, 10, 16, 37, 93, 300, 1030};
  lg_type type = {.dtype = dtype, .rank = (int32_t)below(5)};
  do {
    for (int axis = 0; axis < type.rank; axis++) type.dims[axis] = sizes[below(COUNT_OF(sizes))];
  } while (lg_size(&type) > 5000);
  return type;
}

typedef struct operand {
  lg_view view;
  void *storage;
} operand;

// Any of its axes may be broadcast, reversed or stepped, and it may be transposed.
static operand random_operand(const lg_type *type, bool broadcasts) {
  operand x = {.view.type = *type};
  bool transposed = below(4) == 0;
  size_t span = 1, start = 0;
  for (int k = 0; k < type->rank; k++) {
    int axis = transposed ? k : type->rank - 1 - k;
    if (broadcasts && below(3) == 0) continue;
    size_t stride = below(10) == 0 ? 2 * span : span;
    bool reversed = below(10) == 0;
    x.view.strides[axis] = reversed ? -(int32_t)stride : (int32_t)stride;
    if (reversed) start += stride * (size_t)(type->dims[axis] - 1);
    span = stride * (size_t)type->dims[axis];
  }
  x.storage = elements(type->dtype, span);
  for (size_t i = 0; i < span; i++) put(type->dtype, x.storage, i, below(type->dtype == LG_BOOL ? 2 : 1000));
  x.view.data = (char *)x.storage + start * lg_dtype_size(type->dtype);
  return x;
}

static long double element(const lg_view *view, size_t index) {
  ptrdiff_t offset = 0;
  for (int axis = view->type.rank - 1; axis >= 0; axis--) {
    offset += (ptrdiff_t)(index % (size_t)view->type.dims[axis]) * view->strides[axis];
    index /= (size_t)view->type.dims[axis];
  }
  return get(view->type.dtype, (char *)view->data + offset * (ptrdiff_t)lg_dtype_size(view->type.dtype), 0);
}

static void test_copy(int trial, lg_dtype dtype) {
  lg_type type = random_type(dtype);
  operand from = random_operand(&type, true), to = random_operand(&type, false);
  lg_copy_view(&to.view, &from.view);
  for (size_t i = 0; i < lg_size(&type); i++)
    EXPECT(element(&to.view, i) == element(&from.view, i), "copy %d differs at %zu", trial, i);
  free(from.storage);
  free(to.storage);
}

// where(condition, a + b, (a + b) * c), over a random range.
static void test_program(int trial, lg_dtype dtype) {
  lg_type type = random_type(dtype), bools = type;
  bools.dtype = LG_BOOL;
  operand in[4];
  lg_view views[4];
  for (int i = 0; i < 4; i++) {
    in[i] = random_operand(i == 3 ? &bools : &type, true);
    views[i] = in[i].view;
  }
  size_t size = lg_size(&type);
  lg_view out = lg_view_of(&type, elements(dtype, size));
  lg_instruction steps[] = {{lg_lanes_add[dtype], dtype, {0, 1}},
                            {lg_lanes_multiply[dtype], dtype, {4, 2}},
                            {lg_lanes_where[dtype], dtype, {3, 4, 5}}};
  lg_program program = {
      .inputs = views, .input_count = 4, .instructions = steps, .instruction_count = 3, .out = &out};
  lg_pool pool = {0};
  if (lg_program_prepare(&program, &pool) != LG_OK) abort();
  char *registers = elements(LG_BOOL, program.register_bytes);
  size_t begin = below(2) ? 0 : below(size), end = below(2) ? size : begin + below(size - begin + 1);
  lg_program_run(&program, begin, end, registers);
  for (size_t i = 0; i < size; i++) {
    long double sum = element(&views[0], i) + element(&views[1], i);
    long double want = element(&views[3], i) != 0 ? sum : sum * element(&views[2], i);
    EXPECT(element(&out, i) == (i >= begin && i < end ? want : 0), "program %d differs at %zu", trial, i);
  }
  for (int i = 0; i < 4; i++) free(in[i].storage);
  free(registers);
  free(out.data);
  lg_pool_free(&pool);
}

int main(void) {
  for (int trial = 0; trial < 4000; trial++) {
    test_copy(trial, (lg_dtype)(trial % LG_DTYPE_COUNT));
    test_program(trial, (lg_dtype)(trial % LG_BOOL));
  }
  return failures != 0;
}
