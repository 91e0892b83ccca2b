// What the JavaScript bindings need beyond lazygrad.h.
#include <stdalign.h>

#include "base/memory.h"
#include "ops/ops.h"

#define LG_IMPORT(name) __attribute__((import_module("lazygrad"), import_name(name)))

enum { STAGE_BYTES = 256 * 1024 };

// The callbacks of defineOp. They return 0 if the user's code threw.
LG_IMPORT("infer") int lg_js_infer(void *op, const lg_type *inputs, int32_t count, lg_type *output);
LG_IMPORT("forward")
int lg_js_forward(void *op, const lg_tensor *inputs, int32_t count, const lg_tensor *output);
LG_IMPORT("gradient") int lg_js_gradient(void *op, lg_id node, lg_id upstream, lg_id *gradients);

// JavaScript keeps the exception, and adds its message to the engine's.
static lg_status outcome(int succeeded) {
  return succeeded ? LG_OK : LG_ERROR_GRAPH;
}

static lg_status infer(void *op, const lg_type *inputs, int32_t count, lg_type *output) {
  return outcome(lg_js_infer(op, inputs, count, output));
}

static lg_status forward(void *op, const lg_tensor *inputs, int32_t count, const lg_tensor *output) {
  return outcome(lg_js_forward(op, inputs, count, output));
}

static lg_status gradient(void *op, lg_graph *graph, lg_id node, lg_id upstream, lg_id *gradients) {
  (void)graph;
  return outcome(lg_js_gradient(op, node, upstream, gradients));
}

// `op` is no address, only the number by which JavaScript knows the definition.
LG_API lg_id lg_js_apply_custom(lg_graph *graph, const char *name, void *op, int has_gradient,
                                const lg_id *inputs, int32_t count) {
  lg_custom_op custom = {name, op, infer, forward, has_gradient ? gradient : NULL};
  return lg_apply_custom(graph, &custom, inputs, count);
}

// For a device that carries out a schedule itself: computes one node of the user's own op.
LG_API lg_status lg_js_run_custom(const lg_graph *graph, lg_id node, const lg_tensor *inputs, int32_t count,
                                  lg_tensor *output) {
  const lg_custom_op *op = lg_node_at(graph, node)->custom;
  return lg_callback_outcome(op, "forward", op->forward(op->context, inputs, count, output));
}

// For such a device too: sets the error of a check that an element has failed. See lg_bounds.
LG_API void lg_js_complain(const char *complaint, double element, int position, double most) {
  lg_set_error(LG_ERROR_ARGUMENT, complaint, element, position, most + 1);
}

// Where JavaScript puts the arguments of a call, so that a small call allocates nothing.
LG_API void *lg_js_stage(void) {
  static alignas(LG_ALIGNMENT) char stage[STAGE_BYTES];
  return stage;
}

// "OPTIMIZER VARIABLE/ROLE" for a piece of an optimizer's state, with the first two as numbers. Else NULL.
LG_API const char *lg_js_state_key(const lg_graph *graph, lg_id node) {
  const lg_name *key = lg_node_at(graph, node)->state_key;
  return key ? key->text : NULL;
}
