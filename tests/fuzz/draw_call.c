// Draws calls of ops, guided by each kind's signature, so a new op needs nothing here.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw.h"
#include "ops/signature.h"

// ---- Attributes ----

// How an attribute of a certain name is drawn: a letter for draw_attribute(), or several for each item of a
// list. One whose name is not here gets small numbers.
static const struct {
  const char *names;
  const char *letters;
} ATTRIBUTES[] = {
    {" axis axes* ", "a"},
    {" amounts* ", "aa"},
    {" ranges* ", "aeep"},
    {" shape* size* sizes* depth stop ", "s"},
    {" epsilon ", "f"},
    {" index seed mode split padding top bottom left right extraH extraW ", "n"},
    {" count shards step groups height width strideH strideW dilationH dilationW ", "p"},
};

static const char *letters_for(const char *name, size_t length) {
  if (name[length - 1] == '?') return "b";
  if (name[length - 1] == '#') return "d";
  for (size_t i = 0; i < sizeof ATTRIBUTES / sizeof ATTRIBUTES[0]; i++) {
    for (const char *at = ATTRIBUTES[i].names; at; at = strchr(at + 1, ' '))
      if (strncmp(at + 1, name, length) == 0 && at[length + 1] == ' ') return ATTRIBUTES[i].letters;
  }
  return draw(4) ? "p" : "a";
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

// A term for each operand, mostly of its rank, and sometimes a result.
static void draw_equation(const lg_graph *graph, op_call *call) {
  char text[MAX_INPUTS * (LG_MAX_RANK + 4) + 16] = "";
  int32_t operands = call->input_count - call->attribute_count; // a gradient has an index, and one more input
  for (int32_t i = 0; i < operands + draw(2) && i <= operands; i++) {
    lg_node_info node;
    bool is_operand =
        i < operands && call->inputs[i] >= 0 && lg_describe(graph, call->inputs[i], &node) == LG_OK;
    char *end = text + strlen(text);
    if (i) end += sprintf(end, i < operands ? "," : "->");
    int letters = is_operand && !rarely() ? node.value.type.rank : draw(3);
    if (draw(4) == 3) {
      end += sprintf(end, "...");
      letters -= draw(3);
    }
    while (letters-- > 0) *end++ = (char)('i' + draw(4));
  }
  for (const char *at = text; *at && call->attribute_count < MAX_ATTRIBUTES; at++)
    call->attributes[call->attribute_count++] = rarely() ? draw_number() : *at;
}

static void draw_attributes(const lg_graph *graph, const char *names, op_call *call) {
  while (*names && strcmp(names, "equation*") != 0) {
    size_t length = strcspn(names, " ");
    const char *letters = letters_for(names, length);
    for (int items = names[length - 1] == '*' ? draw(4) : 1; items > 0; items--) {
      for (const char *at = letters; *at && call->attribute_count < MAX_ATTRIBUTES; at++)
        call->attributes[call->attribute_count++] = draw_attribute(*at);
    }
    names += length + strspn(names + length, " ");
  }
  if (*names) draw_equation(graph, call);
}

// Each NaN among the attributes stands for a further input.
static void draw_size_inputs(lg_graph *graph, op_call *call) {
  for (int32_t i = 0; i < call->attribute_count && call->input_count < MAX_INPUTS; i++) {
    if (!isnan(call->attributes[i])) continue;
    lg_id like = draw_node(graph);
    call->inputs[call->input_count++] = draw(4) < 3 ? lg_apply(graph, "shape_of", &like, 1, NULL, 0) : like;
  }
}

// ---- Inputs ----

static lg_id draw_variable(const lg_graph *graph) {
  lg_id id = draw_node(graph);
  lg_node_info node;
  while (lg_describe(graph, id, &node) == LG_OK && strcmp(node.kind, "variable") != 0) id--;
  return id;
}

static lg_id new_source(lg_graph *graph, lg_type type, bool is_variable) {
  lg_tensor value = draw_tensor(type);
  if (type.sparse && value.data) lg_sparse_canonicalize(&value);
  lg_id node = is_variable ? lg_variable(graph, &value, NULL, 1) : lg_constant(graph, &value, NULL);
  free(value.data);
  return node;
}

static lg_type draw_small_type(lg_dtype dtype) {
  return (lg_type){dtype, 0, draw(3), {2 + draw(2), 2, 2, 2}};
}

// Images, or a filter that suits those of the first input.
static lg_type draw_image_type(lg_dtype dtype, const lg_type *first) {
  lg_type type = {dtype, 0, 4, {1 + draw(3), (3 + draw(6)) % 6, (2 + draw(10)) % 10, (2 + draw(10)) % 10}};
  if (first && first->rank == 4 && draw(4) < 3) type.dims[2] = first->dims[3];
  return type;
}

// A type that goes with another: the same, a scalar, or one that it can be multiplied by.
static lg_type draw_partner(const lg_signature *op, lg_dtype dtype, lg_type type) {
  type.dtype = dtype;
  type.sparse = 0;
  bool multiplies = op->flags & LG_PRODUCT;
  if (type.rank >= 2 && draw(4) < (multiplies ? 3 : 1)) {
    type.dims[type.rank - 2] = type.dims[type.rank - 1];
    type.dims[type.rank - 1] = draw_type(dtype).dims[0];
  } else if (!multiplies && draw(4) == 3) {
    type.rank = 0;
  }
  return type;
}

static bool takes(const lg_signature *op, lg_dtype dtype) {
  return !op->dtypes || (op->dtypes >> dtype & 1);
}

static lg_id draw_value(lg_graph *graph, const lg_signature *op, lg_dtype dtype, const lg_type *first) {
  if (strstr(op->attributes, "strideH")) return new_source(graph, draw_image_type(dtype, first), true);
  if (first) return draw(2) ? draw_node(graph) : new_source(graph, draw_partner(op, dtype, *first), true);
  if ((op->flags & LG_TAKES_SPARSE) && draw(4) < 3)
    return new_source(graph, (lg_type){dtype, 1, 2, {2 + draw(2), 2}}, false);
  lg_id id = draw_node(graph);
  lg_node_info node;
  bool suits = lg_describe(graph, id, &node) == LG_OK && takes(op, node.value.type.dtype);
  return suits ? id : new_source(graph, draw_type(dtype), true);
}

static lg_id draw_input(lg_graph *graph, const lg_signature *op, const op_call *call, lg_dtype dtype) {
  int32_t index = call->input_count;
  if (index == 0 && (op->flags & LG_ASSIGNS)) return draw_variable(graph);
  if (draw(16) == 15) return draw_node(graph);
  lg_node_info first;
  bool has_first = index > 0 && call->inputs[0] >= 0 && lg_describe(graph, call->inputs[0], &first) == LG_OK;
  if (has_first && op->inputs[0].role == LG_ROLE_VALUE) dtype = first.value.type.dtype;
  for (int tries = 0; tries < LG_NO_VALUE && !takes(op, dtype); tries++) dtype = (dtype + 1) % LG_NO_VALUE;

  lg_role role = op->inputs[op->arity == LG_VARIADIC ? 0 : index].role;
  if (role == LG_ROLE_INDICES || (role == LG_ROLE_LABELS && draw(2)))
    return new_source(graph, draw_small_type(draw(2) ? LG_INT64 : LG_INT32), false);
  if (role == LG_ROLE_CONDITION || (role == LG_ROLE_MASK && draw(2)))
    return new_source(graph, draw_small_type(LG_BOOL), false);
  return draw_value(graph, op, dtype, has_first ? &first.value.type : NULL);
}

// ---- Calls ----

// Any kind, and more often one of those that the planner does most with.
static lg_signature draw_signature(void) {
  static const uint32_t favoured[] = {LG_PRODUCT, LG_PRODUCT, LG_PER_ELEMENT, LG_MOVES, LG_ASSIGNS};
  static int32_t kinds;
  while (lg_signature_of(kinds)) kinds++;
  uint32_t wanted = draw(5) == 4 ? favoured[draw(sizeof favoured / sizeof favoured[0])] : 0;
  int32_t matches = 0;
  for (int32_t kind = 0; kind < kinds; kind++) matches += (lg_signature_of(kind)->flags & wanted) == wanted;
  int32_t left = matches ? (draw(256) + 256 * draw(16)) % matches : 0;
  for (int32_t kind = 0;; kind++) {
    const lg_signature *op = lg_signature_of(kind);
    if ((op->flags & wanted) == wanted && left-- == 0) return *op;
  }
}

op_call draw_call(lg_graph *graph, lg_dtype usual) {
  lg_signature op = draw_signature();
  op_call call = {.kind = op.name, .output_count = op.output_count};
  if (rarely()) call.kind = draw(2) ? "ad" : lg_op_name(lg_op_count());
  // Rarely, a kind is given what another one takes.
  if (rarely()) op = draw_signature();
  int32_t count = op.arity == LG_VARIADIC ? 1 + draw(4) : op.arity;
  for (; call.input_count < count && call.input_count < MAX_INPUTS; call.input_count++)
    call.inputs[call.input_count] = draw_input(graph, &op, &call, usual);
  draw_attributes(graph, op.attributes, &call);
  draw_size_inputs(graph, &call);
  return call;
}
