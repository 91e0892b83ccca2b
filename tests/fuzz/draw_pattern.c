// Small programs that the planner treats specially, and that single draws would seldom put together. Their
// values are small whole numbers and halves, so that every way to compute them gives exactly the same.
#include <stdlib.h>

#include "../c/fingerprint.h"
#include "draw.h"

#define LIST(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define ON(...) LIST(lg_id, __VA_ARGS__)
#define WITH(...) LIST(double, __VA_ARGS__)
#define PLAINLY NULL, 0

// Its elements go round from -period / 2 upwards.
static lg_id whole_numbers(lg_graph *graph, lg_type type, bool is_variable, int period) {
  lg_tensor value = {type, malloc(1 + element_count(&type) * element_bytes(type.dtype))};
  int first = draw(period), least = -(period / 2);
  for (size_t i = 0; i < element_count(&type); i++)
    write_element(type.dtype, value.data, i, least + (first + (int)i) % period);
  lg_id node = is_variable ? lg_variable(graph, &value, NULL, 1) : lg_constant(graph, &value, NULL);
  free(value.data);
  return node;
}

static lg_id matrix(lg_graph *graph, lg_dtype dtype, int rows, int columns, bool is_variable) {
  return whole_numbers(graph, (lg_type){dtype, 0, 2, {rows, columns}}, is_variable, 7);
}

// A slice, a piece or some rows of a matrix with at least four of each.
static lg_id draw_part(lg_graph *graph, lg_id table, int way) {
  if (draw(4) == 3) table = lg_apply(graph, "transpose", ON(table), PLAINLY);
  else if (draw(8) == 7) table = lg_apply(graph, "expand_dims", ON(table), WITH(2));
  double axis = draw(4) == 3;
  if (way == 0) {
    double start = draw(4), step = draw(2) ? 1 + draw(3) : -1;
    return lg_apply(graph, "slice", ON(table), WITH(axis, start, start + step * draw(3), step));
  }
  if (way == 1) {
    double index = draw(3);
    return lg_apply(graph, "split", ON(table), WITH(axis, index, 3, 1, -1, 2));
  }
  lg_type type = {draw(2) ? LG_INT32 : LG_INT64, 0, draw(3), {draw(4), 2}};
  bool is_variable = draw(2);
  return lg_apply(graph, "gather", ON(table, whole_numbers(graph, type, is_variable, 1 + draw(8))),
                  WITH(axis));
}

// The gradient of a table that is read in parts is a sum of terms that are mostly zeros, and so is its
// update.
static int32_t read_in_parts(lg_graph *graph, lg_dtype dtype, lg_id *fetches) {
  int rows = 4 + draw(60), way = draw(4);
  lg_id table = matrix(graph, dtype, rows, 4 + draw(30), true), loss = LG_NONE;
  for (int parts = 1 + draw(4); parts > 0; parts--) {
    lg_id part = draw(16) == 15 ? table : draw_part(graph, table, way < 3 ? way : draw(3));
    if (draw(2)) part = lg_apply(graph, "square", ON(part), PLAINLY);
    lg_id sum = lg_apply(graph, "reduce_sum", ON(part), WITH(0, 1));
    loss = loss == LG_NONE ? sum : lg_apply(graph, "add", ON(loss, sum), PLAINLY);
  }
  fetches[1] = loss;
  if (draw(2)) return lg_gradients(graph, loss, &table, 1, fetches) == LG_OK ? 1 + draw(2) : 0;
  lg_optimizer descent = {.method = LG_GRADIENT_DESCENT, .rate_node = LG_NONE, .rate = 0.5};
  lg_id step = lg_minimize(graph, &descent, loss, &table, 1);
  if (lg_push_controls(graph, &step, 1)) return 0;
  fetches[0] = draw(2) ? step : lg_apply(graph, "identity", ON(table), PLAINLY);
  lg_pop_controls(graph);
  return 1 + draw(2);
}

// Reads of two variables, between assignments that scopes order.
static int32_t nest_controls(lg_graph *graph, lg_dtype dtype, lg_id *fetches) {
  static const char *const assignments[] = {"assign", "assign_add", "assign_sub"};
  int size = 1 + draw(40), depth = 0;
  lg_id variables[2];
  for (int i = 0; i < 2; i++) variables[i] = matrix(graph, dtype, size, size, true);
  lg_id read = fetches[1] = variables[1];
  for (int steps = 2 + draw(6); steps > 0; steps--) {
    const char *kind = assignments[draw(3)];
    lg_id controls[] = {lg_apply(graph, kind, ON(variables[draw(2)], read), PLAINLY), read};
    depth += lg_push_controls(graph, controls, 1 + draw(2)) == LG_OK;
    if (depth && draw(4) == 3) {
      lg_pop_controls(graph);
      depth--;
    }
    kind = draw(2) ? "identity" : "transpose";
    read = lg_apply(graph, kind, ON(variables[draw(2)]), PLAINLY);
    if (draw(2)) fetches[1] = read;
  }
  while (depth-- > 0) lg_pop_controls(graph);
  fetches[0] = read;
  return 2;
}

// A constant too large to be folded on the spot, in products that share its packed form.
static int32_t use_large_constant(lg_graph *graph, lg_dtype dtype, lg_id *fetches) {
  static const char *const changes[] = {"transpose", "negative", "abs", "identity", "matrix_transpose"};
  int size = 33 + draw(38);
  lg_id weights = matrix(graph, dtype, size, size, false);
  for (int i = 0; i < 2; i++) {
    for (int count = draw(3); count > 0; count--)
      weights = lg_apply(graph, changes[draw(5)], ON(weights), PLAINLY);
    int rows = 1 + draw(20);
    lg_id x = matrix(graph, dtype, rows, size, draw(4) < 3);
    if (draw(4) == 3) {
      lg_id images = lg_apply(graph, "reshape", ON(x), WITH(1, rows, 1, size));
      lg_id filter = lg_apply(graph, "reshape", ON(weights), WITH(1, 1, size, size));
      fetches[i] = lg_apply(graph, "conv2d", ON(images, filter), WITH(1, 1, 1, 1, 0, 0, 0, 0, 0, 1));
    } else {
      fetches[i] = lg_apply(graph, "matmul", ON(x, weights), PLAINLY);
    }
    if (draw(2))
      fetches[i] = lg_apply(graph, "add", ON(fetches[i], matrix(graph, dtype, 1, size, false)), PLAINLY);
    if (draw(2)) fetches[i] = lg_apply(graph, "relu", ON(fetches[i]), PLAINLY);
  }
  if (draw(4) == 3) fetches[1] = weights;
  return 2;
}

int32_t draw_pattern(lg_graph *graph, lg_id fetches[2]) {
  lg_dtype dtype = draw(2) ? LG_FLOAT64 : LG_FLOAT32;
  switch (draw(4)) {
  case 0: return nest_controls(graph, dtype, fetches);
  case 1: return use_large_constant(graph, dtype, fetches);
  default: return read_in_parts(graph, dtype, fetches);
  }
}
