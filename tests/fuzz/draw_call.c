// Draws calls of ops, guided by the form that each kind expects.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw.h"

// Inputs: x any node, v a variable, and new nodes: 0 a scalar, 4 an image, i indices, c a condition, s
// sparse. Attributes: see draw_attribute(). In both, what follows * is repeated a drawn number of times.
typedef struct form {
  const char *kinds;
  const char *inputs;
  const char *attributes;
} form;

#define WINDOW "ppppnnnnn"

static const form FORMS[] = {
    {"assign assign_add assign_sub", "vx", ""},
    {"group all_reduce", "x*x", ""},
    {"concat stack all_gather", "x*x", "a"},
    {"random_uniform random_normal", "", "dnnp*s"},
    {"dropout", "xx0", ""},
    {"random_dropout", "x0", "n"},
    {"cast", "x", "d"},
    {"add subtract multiply divide pow floor_divide mod maximum minimum equal not_equal less less_equal "
     "greater "
     "greater_equal logical_and logical_or leaky_relu sigmoid_cross_entropy mask sum_to_shape reshape_like "
     "broadcast_like matmul softmax_cross_entropy softmax_cross_entropy_gradient",
     "xx", ""},
    {"softmax_cross_entropy", "xi", ""},
    {"where", "cxx", ""},
    {"clip", "x00", ""},
    {"reduce_sum prod max min mean norm log_sum_exp arg_max arg_min", "x", "bb*a"},
    {"prod_gradient", "x*x", "b*a"},
    {"add_flushing", "xx", ""},
    {"reshape broadcast_to", "x", "*s"},
    {"transpose squeeze expand_dims", "x", "*a"},
    {"as_matrix", "x", "n"},
    {"slice", "x", "*aeep"},
    {"slice", "x", "aeee"},
    {"slice_gradient", "xx", "*aeep"},
    {"split", "x", "anp*s"},
    {"split_gradient", "xx", "anp*s"},
    {"shard", "x", "anp"},
    {"pad", "x0", "*aa"},
    {"pad_gradient", "x", "*aa"},
    {"gather", "xi", "a"},
    {"scatter_add", "xix", "a"},
    {"one_hot", "i", "ds"},
    {"range", "", "dasp"},
    {"size_of normalize", "x", "b*a"},
    {"sparse_matmul", "sx", "b"},
    {"softmax log_softmax", "x", "a"},
    {"softmax_gradient", "xx", "a"},
    {"layer_norm", "x", "fa*a"},
    {"layer_norm_gradient", "xx", "fa*a"},
    {"conv2d", "44", WINDOW "p"},
    {"conv2d_input_gradient conv2d_filter_gradient", "444", WINDOW "p"},
    {"max_pool2d avg_pool2d", "4", WINDOW "pp"},
    {"max_pool2d_gradient max_pool2d_select avg_pool2d_gradient", "44", WINDOW "pp"},
    {"sharded_matmul", "xx", "pn"},
};

static bool lists(const char *kinds, const char *kind) {
  size_t length = strlen(kind);
  for (const char *at = strstr(kinds, kind); at; at = strstr(at + 1, kind))
    if ((at == kinds || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
  return false;
}

static form draw_form(const char *kind) {
  const int count = (int)(sizeof FORMS / sizeof FORMS[0]);
  int start = draw(count);
  if (rarely()) return FORMS[start];
  for (int i = 0; i < count; i++)
    if (lists(FORMS[(start + i) % count].kinds, kind)) return FORMS[(start + i) % count];
  return (form){kind, "x", ""};
}

// Spells out the repeated part of a pattern.
static int32_t expand(const char *pattern, char *letters, int32_t capacity) {
  const char *star = strchr(pattern, '*');
  int repeats = star ? draw(4) : 0;
  int32_t count = 0;
  for (const char *at = pattern; *at && at != star; at++) letters[count++] = *at;
  while (repeats-- > 0)
    for (const char *at = star + 1; *at && count < capacity; at++) letters[count++] = *at;
  return count;
}

static double draw_attribute(char letter) {
  if (rarely()) return draw_number();
  switch (letter) {
  case 'a': return (draw(5) + 2) % 5 - 2;                    // an axis
  case 'b': return draw(2);                                  // a boolean
  case 'd': return draw(LG_NO_VALUE);                        // a dtype
  case 'e': return draw(4) ? draw(7) - 3 : INFINITY;         // the end of a range
  case 'f': return 1e-5;                                     // an epsilon
  case 'n': return draw(2) ? draw(4) : 0;                    // a natural number
  case 'p': return draw(2) ? 1 + draw(3) : 1;                // a positive one
  default: return draw(8) < 7 ? (draw(6) + 3) % 6 - 1 : NAN; // a size, or the mark of one that is a node
  }
}

static lg_id draw_variable(const lg_graph *graph) {
  lg_id id = draw_node(graph);
  lg_node_info node;
  while (lg_describe(graph, id, &node) == LG_OK && strcmp(node.kind, "variable") != 0) id--;
  return id;
}

// A type that goes with another: the same, or one that it can be multiplied by.
static lg_type draw_partner(lg_type type) {
  type.sparse = 0;
  if (type.rank >= 2 && draw(2)) {
    type.dims[type.rank - 2] = type.dims[type.rank - 1];
    type.dims[type.rank - 1] = draw_type(type.dtype).dims[0];
  }
  return type;
}

static lg_id draw_input(lg_graph *graph, char letter, lg_id first_input, lg_dtype usual) {
  if (letter == 'v') return draw_variable(graph);
  lg_node_info first;
  bool has_first = first_input >= 0 && lg_describe(graph, first_input, &first) == LG_OK;
  if (letter == 'x' ? !has_first || draw(2) : draw(8) == 7) return draw_node(graph);
  if (has_first && first.value.type.dtype != LG_BOOL) usual = first.value.type.dtype;
  lg_type type = {usual, letter == 's', draw(3), {2 + draw(2), 2, 2, 2}};
  if (letter == 'x') type = draw_partner(first.value.type);
  if (letter == 'x') type.dtype = usual;
  if (letter == '0') type.rank = 0;
  if (letter == 's') type.rank = 2;
  if (letter == 'i') type.dtype = draw(2) ? LG_INT64 : LG_INT32;
  if (letter == 'c') type.dtype = LG_BOOL;
  if (letter == '4')
    type = (lg_type){usual, 0, 4, {1 + draw(3), (3 + draw(6)) % 6, (2 + draw(10)) % 10, (2 + draw(10)) % 10}};
  if (letter == '4' && has_first && first.value.type.rank == 4 && draw(4) < 3)
    type.dims[2] = first.value.type.dims[3];
  lg_tensor value = draw_tensor(type);
  if (letter == 's' && value.data) lg_sparse_canonicalize(&value);
  lg_id node = strchr("4x", letter) ? lg_variable(graph, &value, NULL, 1) : lg_constant(graph, &value, NULL);
  free(value.data);
  return node;
}

op_call draw_call(lg_graph *graph, lg_dtype usual) {
  // The last names are drawn beside the registry's: recipes, a misspelling, and the ops that planners fuse.
  static const char *const others[] = {
      "normalize", "random_dropout", "sharded_matmul", "ad",        "matmul",  "matmul", "matmul",    "add",
      "add",       "multiply",       "subtract",       "transpose", "reshape", "assign", "assign_sub"};
  int index = draw(lg_op_count() + (int)(sizeof others / sizeof others[0]));
  op_call call = {.kind = index < lg_op_count() ? lg_op_name(index) : others[index - lg_op_count()]};
  form expected = draw_form(call.kind);
  char letters[MAX_ATTRIBUTES];

  call.input_count = expand(expected.inputs, letters, MAX_INPUTS);
  for (int32_t i = 0; i < call.input_count; i++)
    call.inputs[i] = draw_input(graph, letters[i], i ? call.inputs[0] : LG_NONE, usual);

  call.attribute_count = expand(expected.attributes, letters, MAX_ATTRIBUTES);
  for (int32_t i = 0; i < call.attribute_count; i++) {
    call.attributes[i] = draw_attribute(letters[i]);
    if (isnan(call.attributes[i]) && call.input_count < MAX_INPUTS) {
      lg_id like = draw_node(graph);
      call.inputs[call.input_count++] = draw(4) < 3 ? lg_apply(graph, "shape_of", &like, 1, NULL, 0) : like;
    }
  }
  return call;
}
