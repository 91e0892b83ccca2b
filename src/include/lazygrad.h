// lazygrad: build a computation graph, differentiate it, and run only what is needed.
//
// This is the one public header, and also the ABI of the WebAssembly module.
//
// Errors: a function that fails returns a status other than LG_OK, or LG_FAILED for a node, or NULL for a
// handle, and changes nothing. lg_last_error() then says why. A builder that is given LG_FAILED as an input
// fails too and keeps the first error, so a whole expression needs one check.
//
// Threads: call the library from one thread at a time.
#ifndef LAZYGRAD_H
#define LAZYGRAD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __wasm__
#define LG_API __attribute__((used, visibility("default")))
#else
#define LG_API
#endif

enum {
  LG_MAX_RANK = 12,
  LG_MAX_TENSOR_BYTES = INT32_MAX,
  LG_MAX_NODES = 2000000,
  LG_MAX_NAME_BYTES = 4096,
  LG_MAX_SHARDS = 1024,
  LG_MAX_CACHED_PLANS = 64,
  LG_MAX_BODY_DEPTH = 32,
  LG_MAX_ITERATIONS = 1000000, // of a while_loop that has no maxIterations
};

// ---- Errors and the engine ----

typedef int32_t lg_id; // a node: its place in its graph, from 0
enum { LG_FAILED = -1, LG_NONE = -2 };

typedef enum lg_status {
  LG_OK,
  LG_ERROR_SHAPE,
  LG_ERROR_DTYPE,
  LG_ERROR_FEED,
  LG_ERROR_GRAPH,
  LG_ERROR_ARGUMENT,
  LG_ERROR_LIMIT,
  LG_ERROR_MEMORY,
} lg_status;

typedef struct lg_error {
  lg_status status;
  lg_id node; // the node at fault, or LG_NONE
  char message[1024];
} lg_error;

LG_API const lg_error *lg_last_error(void);
LG_API const char *lg_version(void);
// Bytes that the engine has allocated and not yet freed.
LG_API size_t lg_live_bytes(void);
// Memory aligned to 64 bytes and counted in lg_live_bytes(). Freeing NULL does nothing.
LG_API void *lg_alloc_aligned(size_t bytes);
LG_API void lg_free(void *memory);

// ---- Tensors ----

typedef enum lg_dtype {
  LG_FLOAT32,
  LG_FLOAT64,
  LG_INT32,
  LG_INT64,
  LG_BOOL,     // one byte, 0 or 1
  LG_NO_VALUE, // what a group gives
} lg_dtype;

enum { LG_UNKNOWN = -1 }; // a rank or size that only a run's feeds decide

typedef struct lg_type {
  lg_dtype dtype;
  int32_t sparse; // 1 for a sparse matrix
  int32_t rank;
  int32_t dims[LG_MAX_RANK];
} lg_type;

// Dense data is row-major. The data of a sparse matrix is one block: an int32 count, four bytes of padding,
// then `count` values, `count` int32 rows and `count` int32 columns. Bool matrices cannot be sparse.
typedef struct lg_tensor {
  lg_type type;
  void *data;
} lg_tensor;

// Checks a sparse matrix's indices, sorts it by row and column and adds up duplicates, in place.
LG_API lg_status lg_sparse_canonicalize(lg_tensor *matrix);

// ---- Graphs ----

typedef struct lg_graph lg_graph;

// `seed` is a whole number from 0 to 2^53.
LG_API lg_graph *lg_graph_new(lg_dtype default_float, double seed);
// Also drops the plans that sessions hold for the graph. Fails from inside a callback that uses the graph.
LG_API lg_status lg_graph_free(lg_graph *graph);
// Puts variables and random streams back to their start.
LG_API lg_status lg_graph_reset(lg_graph *graph);
LG_API int32_t lg_graph_size(const lg_graph *graph);
// Removes the newest nodes, down to `size`: the undo for a build of several nodes that failed half way.
LG_API lg_status lg_graph_truncate(lg_graph *graph, int32_t size);
// The node with this full name, or LG_NONE.
LG_API lg_id lg_graph_find(const lg_graph *graph, const char *name);

// Nodes made until the matching pop are named "scope/name". A scope name that was used before gets a suffix.
LG_API lg_status lg_push_scope(lg_graph *graph, const char *name);
LG_API void lg_pop_scope(lg_graph *graph);
// Nodes made until the matching pop run after `nodes`, and see the assignments that those need.
LG_API lg_status lg_push_controls(lg_graph *graph, const lg_id *nodes, int32_t count);
LG_API void lg_pop_controls(lg_graph *graph);

// `name` may be NULL. Values are copied.
LG_API lg_id lg_placeholder(lg_graph *graph, const lg_type *type, const char *name);
// A placeholder that has `value` in a run that does not feed it.
LG_API lg_id lg_placeholder_with_default(lg_graph *graph, const lg_type *type, const lg_tensor *value,
                                         const char *name);
LG_API lg_id lg_constant(lg_graph *graph, const lg_tensor *value, const char *name);
LG_API lg_id lg_variable(lg_graph *graph, const lg_tensor *value, const char *name, int32_t trainable);
// Adds an op. docs/kinds.md lists each kind with its inputs and attributes.
LG_API lg_id lg_apply(lg_graph *graph, const char *kind, const lg_id *inputs, int32_t input_count,
                      const double *attributes, int32_t attribute_count);
// Computes a pure op at once. `result` has room for each of the kind's outputs, and the caller frees their
// data with lg_free().
LG_API lg_status lg_compute(const char *kind, const lg_tensor *inputs, int32_t input_count,
                            const double *attributes, int32_t attribute_count, lg_tensor *result);
// Renames a node, inside the scope that is open now.
LG_API lg_status lg_rename(lg_graph *graph, lg_id node, const char *name);

typedef struct lg_node_info {
  const char *name;
  const char *kind;
  const char *attribute_names; // separated by spaces; a suffix says "?" boolean, "#" dtype, "*" the rest
  const lg_id *inputs;
  const lg_id *versions; // for each input, the assignment whose result is read in its place, or LG_NONE
  int32_t input_count;
  const lg_id *controls;
  int32_t control_count;
  const double *attributes;
  int32_t attribute_count;
  lg_id gradient_of; // or LG_NONE
  int32_t order;     // its place in the order of effects: its id, or that of the node it rewrites
  int32_t stream;    // the index of its random stream, or -1
  int32_t named;     // 0 while the name is a default
  int32_t trainable;
  int32_t custom;
  lg_tensor value; // always the type; data for constants, and for variables the live buffer
} lg_node_info;

// The pointers in `info` last until the node is renamed or removed.
LG_API lg_status lg_describe(const lg_graph *graph, lg_id node, lg_node_info *info);
// For readers of stored graphs: sets the links that lg_apply() cannot, on the newest node. `versions` may
// be NULL, or has one entry for each input.
LG_API lg_status lg_restore_links(lg_graph *graph, lg_id gradient_of, const lg_id *versions);
// Also for them: makes the name of a renamed node count as a default again.
LG_API lg_status lg_restore_unnamed(lg_graph *graph, lg_id node);
// The `count` elements of a node that is computed from shapes and constants. Those that depend on sizes
// which only a run's feeds decide are NaN.
LG_API lg_status lg_known_items(lg_graph *graph, lg_id node, double *items, int32_t count);
LG_API lg_status lg_set_variable(lg_graph *graph, lg_id variable, const lg_tensor *value);
// Decides whether train steps that are made from now on update the variable by default.
LG_API lg_status lg_set_trainable(lg_graph *graph, lg_id variable, int32_t trainable);
// A placeholder's default, or NULL for any other node.
LG_API const lg_tensor *lg_default_value(const lg_graph *graph, lg_id node);

// A random node's draws depend on nothing but its stream. Each successful run of the node adds 1 to
// `counter`.
typedef struct lg_stream {
  uint32_t key[2];
  uint64_t counter;
} lg_stream;

LG_API int32_t lg_stream_count(const lg_graph *graph);
// The live stream, to save or restore, or NULL if there is none at `index`.
LG_API lg_stream *lg_stream_at(lg_graph *graph, int32_t index);

// The kinds that nodes can have.
LG_API int32_t lg_op_count(void);
LG_API const char *lg_op_name(int32_t index);

// An op written by the caller. Its callbacks may call lg_compute(), and `gradient` may add nodes.
typedef struct lg_custom_op {
  const char *name;
  void *context;
  // Called when the node is built, with sizes that may be unknown, and again for each plan.
  lg_status (*infer)(void *context, const lg_type *inputs, int32_t count, lg_type *output);
  // Fills output->data.
  lg_status (*forward)(void *context, const lg_tensor *inputs, int32_t count, const lg_tensor *output);
  // Sets a node or LG_NONE for each input. NULL if the op has no gradient.
  lg_status (*gradient)(void *context, lg_graph *graph, lg_id node, lg_id upstream, lg_id *gradients);
} lg_custom_op;

LG_API lg_id lg_apply_custom(lg_graph *graph, const lg_custom_op *op, const lg_id *inputs, int32_t count);

// ---- Control flow ----

// Nodes made until the matching pop are a body's. They may not assign. Placeholders and variables stay
// outside.
LG_API lg_status lg_push_body(lg_graph *graph);
LG_API void lg_pop_body(lg_graph *graph);
// In a body: a node that stands for a state, or for one step of a sequence.
LG_API lg_id lg_parameter(lg_graph *graph, const lg_type *type);
// After the pop: adds a "cond", "scan" or "while_loop", whose outputs are read with nodes of kind "output".
// `parameters[i]` stands for `inputs[i]`. Outer nodes that the `results` need become further inputs.
// docs/kinds.md has the order of each list.
LG_API lg_id lg_apply_control(lg_graph *graph, const char *kind, const lg_id *inputs, const lg_id *parameters,
                              int32_t input_count, const lg_id *results, int32_t result_count,
                              const double *attributes, int32_t attribute_count);

// ---- Gradients and training ----

// Adds the nodes for d sum(y) / d xs[i]. `gradients[i]` is LG_NONE where y does not depend on xs[i].
LG_API lg_status lg_gradients(lg_graph *graph, lg_id y, const lg_id *xs, int32_t count, lg_id *gradients);
// The same for sum(y * upstream), with `upstream` held still. It must broadcast to y. LG_NONE stands for
// ones.
LG_API lg_status lg_vjp(lg_graph *graph, lg_id y, lg_id upstream, const lg_id *xs, int32_t count,
                        lg_id *gradients);

typedef enum lg_method { LG_GRADIENT_DESCENT, LG_MOMENTUM, LG_RMSPROP, LG_ADAM } lg_method;

typedef struct lg_optimizer {
  lg_method method;
  int32_t owner;   // train steps made with the same owner and method share their state variables
  lg_id rate_node; // or LG_NONE to use `rate`
  int32_t nesterov;
  double rate;
  double momentum; // also Adam's beta1
  double decay;    // RMSProp's decay, Adam's beta2
  double epsilon;
  double weight_decay; // Adam takes it off the variable, as AdamW; momentum adds it to the gradient
} lg_optimizer;

// Both return the "train_step" group. With `variables` NULL, every trainable variable of `loss` is trained.
LG_API lg_id lg_minimize(lg_graph *graph, const lg_optimizer *optimizer, lg_id loss, const lg_id *variables,
                         int32_t count);
// lg_minimize(), with the gradients scaled down so that their norm, taken over them all, is at most `most`.
LG_API lg_id lg_minimize_clipped(lg_graph *graph, const lg_optimizer *optimizer, lg_id loss,
                                 const lg_id *variables, int32_t count, double most);
// Gradients that are LG_NONE are skipped.
LG_API lg_id lg_apply_gradients(lg_graph *graph, const lg_optimizer *optimizer, const lg_id *gradients,
                                const lg_id *variables, int32_t count);

// ---- Transforms ----

// The derivative of y as each of the xs moves along its tangent, which must broadcast to it.
LG_API lg_id lg_jvp(lg_graph *graph, lg_id y, const lg_id *xs, const lg_id *tangents, int32_t count);
// d y / d x, of shape [...y, ...x], and the same for the gradient of sum(y).
LG_API lg_id lg_jacobian(lg_graph *graph, lg_id y, lg_id x);
LG_API lg_id lg_hessian(lg_graph *graph, lg_id y, lg_id x);
// A node that stands for one example of x, a slice along axis 0. It has no value: build on it, then call
// lg_vmap().
LG_API lg_id lg_example_of(lg_graph *graph, lg_id x);
// Overwrites each of the `ys`, which are built on `examples`, with a node that has its value for all examples
// of the `xs`. Random nodes that are newer than the examples draw afresh for each.
LG_API lg_status lg_vmap(lg_graph *graph, const lg_id *xs, const lg_id *examples, int32_t count, lg_id *ys,
                         int32_t y_count);
// Marks the nodes from id `first` on, but for `results`, as a block whose values are not kept for gradients.
// Gradients that are made afterwards compute them again.
LG_API lg_status lg_recompute(lg_graph *graph, int32_t first, const lg_id *results, int32_t count);

// ---- Visible passes ----

typedef enum lg_pass { LG_PASS_FOLD, LG_PASS_CSE, LG_PASS_SIMPLIFY } lg_pass;

typedef struct lg_pass_report {
  lg_id *replaced; // pairs of old node and new node; the caller frees it with lg_free()
  int32_t replaced_count;
  int32_t rewrites;   // nodes that the pass itself folded, merged or simplified
  int32_t operations; // op nodes that the fetches needed before the pass
} lg_pass_report;

// Adds rewritten nodes, leaves the old ones, and overwrites `fetches` with their rewritten versions.
LG_API lg_status lg_run_pass(lg_graph *graph, lg_pass pass, lg_id *fetches, int32_t count,
                             lg_pass_report *report);

// ---- Sessions ----

typedef struct lg_session lg_session;

typedef struct lg_feed {
  lg_id node;
  lg_tensor value; // of the node's dtype, aligned to its elements; only read, and only during the call
} lg_feed;

enum {
  LG_RUN_TRACE = 1,          // give the value of every evaluated node, in place of the fetches'
  LG_RUN_NO_COMMIT = 2,      // leave variables and random streams as they are
  LG_RUN_CHECK_NUMERICS = 4, // fail at the first node whose value has a NaN or an infinity
};

typedef struct lg_request {
  lg_graph *graph;
  const lg_id *fetches;
  int32_t fetch_count;
  const lg_feed *feeds;
  int32_t feed_count;
  int32_t flags;
} lg_request;

typedef enum lg_place { LG_IN_ARENA, LG_IN_VARIABLE } lg_place;

typedef struct lg_kernel_info {
  const char *name;
  const lg_id *nodes; // the nodes it computes; the last is the one it writes
  int32_t node_count;
  lg_place place;
  size_t offset; // in the arena
  size_t bytes;
  double flops;
} lg_kernel_info;

// A branch of a cond, or a loop's test or step.
typedef struct lg_body_report {
  lg_id owner;
  int32_t node_count;
  const lg_id *nodes;       // each after its inputs
  const lg_tensor *results; // in a trace, their values the last time that it ran
  double runs;              // in a plan that was not run: once, or for a scan once for each step
} lg_body_report;

// What a request needs and costs. It and the results last until the next call on the session or the graph.
typedef struct lg_report {
  uint32_t plan_id; // equal ids mean that only the results' data, `flops` and the bodies' `runs` can differ
  const lg_tensor *results;
  int32_t result_count;
  const lg_id *nodes; // the evaluated nodes outside bodies, each after its inputs
  int32_t evaluated;
  const lg_kernel_info *kernels;
  int32_t kernel_count;
  size_t peak_bytes;
  double flops;
  double communicated_bytes;
  const lg_body_report *bodies; // each before those that it holds
  int32_t body_count;
} lg_report;

typedef struct lg_stats {
  double runs;
  double operations;
  double gradient_computations;
  double distributed_operations;
  double cache_hits;
  double cache_misses;
} lg_stats;

LG_API lg_session *lg_session_new(int32_t optimize);
// Fails from inside one of the session's own runs.
LG_API lg_status lg_session_free(lg_session *session);
// Returns NULL on failure, and then no variable or stream has changed.
LG_API const lg_report *lg_session_run(lg_session *session, const lg_request *request);
// Plans without running: only the feeds' types are read, and the results have no data.
LG_API const lg_report *lg_session_explain(lg_session *session, const lg_request *request);
LG_API const lg_stats *lg_session_stats(const lg_session *session);

typedef struct lg_gradient_check {
  double worst; // the largest |rule - difference| / max(1, |rule|, |difference|); NaN counts as infinite
  lg_id node;   // the x where it was found
} lg_gradient_check;

// Compares the gradients of sum(y), and of a weighted sum, with central differences, in float64 and with
// random draws held still. On a kink, it compares them on both sides. Leaves the graph as it was.
LG_API lg_status lg_check_gradients(lg_graph *graph, lg_id y, const lg_id *xs, int32_t count,
                                    const lg_feed *feeds, int32_t feed_count, lg_gradient_check *result);

typedef struct lg_gradient_report {
  lg_gradient_check check;
  double elements; // of all the xs
  double checked;  // how many of them were nudged
  double kinks;    // how many of those lie within a step of a jump in y or in its slope
} lg_gradient_report;

// The same check, of at most `samples` elements of each x, or of all if that is 0.
LG_API lg_status lg_report_gradients(lg_graph *graph, lg_id y, const lg_id *xs, int32_t count,
                                     const lg_feed *feeds, int32_t feed_count, int32_t samples,
                                     lg_gradient_report *report);

#ifdef __cplusplus
}
#endif

#endif
