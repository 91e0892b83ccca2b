// Sums of products, written as equations. Once the sizes are known, the operands are multiplied two at a
// time, the cheapest pair first, and each pair is one batched matmul.
//
// With the upstream gradient as one more factor, the equation is a single number that is linear in every
// factor. `einsum_gradient` is its derivative by one of them: the product of the others. So it is its own
// gradient rule.
#include <math.h>
#include <string.h>

#include "ops/equation.h"
#include "ops/positions.h"

typedef uint64_t labels; // a set, as bits
_Static_assert(LG_LABEL_COUNT <= 64, "each label needs a bit");

// A tensor whose axes have these labels, apart from axes of size 1.
typedef struct factor {
  lg_id id;
  lg_term term;
  labels set;
} factor;

typedef struct contraction {
  lg_graph *graph;
  lg_equation equation;
  factor factors[LG_MOST_FACTORS + 1];
  int32_t count;
  labels wanted;
} contraction;

static lg_status infer_einsum(const lg_inputs *inputs, lg_type *out) {
  lg_equation equation;
  LG_TRY(lg_read_equation(inputs->attributes, inputs->in, inputs->count, &equation));
  const lg_term *result = &equation.terms[inputs->count];
  out->rank = result->rank;
  for (int axis = 0; axis < result->rank; axis++) out->dims[axis] = equation.sizes[result->labels[axis]];
  return LG_OK;
}

static lg_status infer_einsum_gradient(const lg_inputs *inputs, lg_type *out) {
  int32_t index;
  LG_TRY(lg_read_whole(inputs->attributes.at[0], "the index", 0, &index));
  if (index >= inputs->count) return lg_fail(LG_ERROR_ARGUMENT, "there is no input %d", index);
  lg_inputs forward = {inputs->in, inputs->count - 1,
                       .attributes = lg_attributes_from(inputs->attributes, 1)};
  LG_TRY(infer_einsum(&forward, out));
  lg_type upstream = inputs->in[forward.count];
  LG_TRY(lg_require_shape(&upstream, out, "the gradient"));
  lg_take_shape(out, &inputs->in[index]);
  return LG_OK;
}

// The input that a node is the derivative by. An einsum's is the upstream gradient, which it lacks.
static int32_t left_out(const lg_node *node) {
  return node->op == &lg_op_einsum ? node->input_count : (int32_t)node->attributes.at[0];
}

static lg_attributes text_of(const lg_node *node) {
  return lg_attributes_from(node->attributes, node->op != &lg_op_einsum);
}

static int32_t operand_count(const lg_node *node) {
  return node->input_count - (node->op != &lg_op_einsum);
}

static lg_id gradient(lg_graph *graph, lg_backward b) {
  if (b.input == left_out(b.node)) return LG_ZERO;
  lg_id factors[LG_MOST_FACTORS + 1];
  memcpy(factors, b.x, (size_t)b.node->input_count * sizeof(lg_id));
  factors[left_out(b.node)] = b.g;
  lg_attributes text = text_of(b.node);
  double attributes[LG_LONGEST_EQUATION + 1];
  attributes[0] = b.input;
  for (int32_t i = 0; i < text.count; i++) attributes[1 + i] = text.at[i];
  return lg_add_op(graph, &lg_op_einsum_gradient, factors, operand_count(b.node) + 1,
                   (lg_attributes){attributes, 1 + text.count});
}

// ---- The parts ----

static labels label_of(const lg_term *term, int axis) {
  return (labels)1 << term->labels[axis];
}

static double size_of(const contraction *state, labels set) {
  double size = 1;
  for (; set; set &= set - 1) size *= state->equation.sizes[__builtin_ctzll(set)];
  return size;
}

static lg_id rearranged(const contraction *state, const lg_op *op, lg_id x, const double *numbers,
                        int count) {
  return lg_add_op(state->graph, op, &x, 1, (lg_attributes){numbers, count});
}

// Each axis's label, or nothing if it has size 1 or the label has come before. Gives them all together.
static labels first_labels(const lg_term *term, const lg_type *type, labels *of_axes) {
  labels set = 0;
  for (int axis = 0; axis < term->rank; axis++) {
    of_axes[axis] = type && type->dims[axis] == 1 ? 0 : label_of(term, axis) & ~set;
    set |= of_axes[axis];
  }
  return set;
}

// 0, 1, 2 and so on along one of x's axes, with later axes of size 1 to broadcast against it.
static lg_id positions(const contraction *state, lg_id x, int rank, int axis) {
  double shape[LG_MAX_RANK] = {-1};
  for (int i = 1; i < rank - axis; i++) shape[i] = 1;
  return rearranged(state, &lg_op_reshape, lg_positions_along(state->graph, x, axis), shape, rank - axis);
}

// Zeroes x wherever two axes with one label are at different positions.
static lg_id keep_diagonals(const contraction *state, lg_id x, const lg_term *term) {
  for (int axis = 0; axis < term->rank; axis++) {
    for (int before = 0; before < axis; before++) {
      if (term->labels[before] != term->labels[axis]) continue;
      lg_id meet = lg_binary(state->graph, &lg_op_equal, positions(state, x, term->rank, before),
                             positions(state, x, term->rank, axis));
      x = lg_only_where(state->graph, meet, x);
    }
  }
  return x;
}

// Gives a factor one axis for each group of labels.
static lg_id arrange(const contraction *state, const factor *x, const labels *groups, int count) {
  double order[LG_MAX_RANK], shape[LG_MAX_RANK];
  int placed = 0;
  for (int i = 0; i < count; i++) {
    shape[i] = size_of(state, groups[i] & x->set);
    for (labels left = groups[i] & x->set; left; left &= left - 1) {
      int axis = 0;
      while (x->term.labels[axis] != __builtin_ctzll(left)) axis++;
      order[placed++] = axis;
    }
  }
  double sizes[LG_MAX_RANK];
  for (int axis = 0; axis < placed; axis++) sizes[axis] = state->equation.sizes[x->term.labels[axis]];
  lg_id apart = rearranged(state, &lg_op_reshape, x->id, sizes, placed);
  return rearranged(state, &lg_op_reshape, rearranged(state, &lg_op_transpose, apart, order, placed), shape,
                    count);
}

// The labels that matter beyond the factors i and j.
static labels needed_later(const contraction *state, int32_t i, int32_t j) {
  labels set = state->wanted;
  for (int32_t other = 0; other < state->count; other++) {
    if (other != i && other != j) set |= state->factors[other].set;
  }
  return set;
}

// Takes a factor's diagonals, and sums over the labels that it alone has.
static void simplify_factor(contraction *state, int32_t i) {
  factor *x = &state->factors[i];
  const lg_type *type = lg_type_of(state->graph, x->id);
  labels of_axes[LG_MAX_RANK] = {0};
  x->set = first_labels(&x->term, type, of_axes) & needed_later(state, i, i);
  x->id = keep_diagonals(state, x->id, &x->term);
  double summed[LG_MAX_RANK];
  int count = 0;
  x->term.rank = 0;
  for (int axis = 0; axis < type->rank; axis++) {
    if (of_axes[axis] & x->set) x->term.labels[x->term.rank++] = x->term.labels[axis];
    else if (type->dims[axis] != 1) summed[count++] = axis;
  }
  if (count)
    x->id = lg_reduce_keeping(state->graph, &lg_op_reduce_sum, x->id, (lg_attributes){summed, count});
}

// Puts the product of two factors in the place of the first.
static lg_status multiply_pair(contraction *state, int32_t i, int32_t j) {
  factor *a = &state->factors[i], *b = &state->factors[j];
  labels shared = a->set & b->set, inner = shared & ~needed_later(state, i, j);
  labels groups[] = {shared & ~inner, a->set & ~shared, b->set & ~shared};
  lg_id left = arrange(state, a, (labels[]){groups[0], groups[1], inner}, 3);
  lg_id right = arrange(state, b, (labels[]){groups[0], inner, groups[2]}, 3);
  *a = (factor){lg_binary(state->graph, inner ? &lg_op_matmul : &lg_op_multiply, left, right),
                .set = (a->set | b->set) & ~inner};
  LG_TRY(lg_take_rank(&(lg_type){0}, __builtin_popcountll(a->set)));
  for (int group = 0; group < 3; group++) {
    for (labels rest = groups[group]; rest; rest &= rest - 1)
      a->term.labels[a->term.rank++] = (uint8_t)__builtin_ctzll(rest);
  }
  *b = state->factors[--state->count];
  return LG_OK;
}

// A pair costs its arithmetic and its result. One whose result would have too many axes goes last.
static lg_status multiply_cheapest_pair(contraction *state) {
  double least = INFINITY;
  int32_t first = 0, second = 1;
  for (int32_t j = 1; j < state->count; j++) {
    for (int32_t i = 0; i < j; i++) {
      labels both = state->factors[i].set | state->factors[j].set, kept = both & needed_later(state, i, j);
      double cost = size_of(state, both) + size_of(state, kept);
      if (cost >= least || __builtin_popcountll(kept) > LG_MAX_RANK) continue;
      least = cost;
      first = i;
      second = j;
    }
  }
  return multiply_pair(state, first, second);
}

static lg_id decompose(lg_graph *graph, lg_forward f) {
  contraction state = {.graph = graph};
  lg_type types[LG_MOST_FACTORS + 1];
  for (int32_t i = 0; i < f.node->input_count; i++) {
    types[i] = *lg_type_of(graph, f.x[i]);
    if (lg_is_known(&types[i])) continue;
    lg_set_error(LG_ERROR_SHAPE, "the order of its products depends on sizes that are not known yet");
    return LG_FAILED;
  }
  if (lg_read_equation(text_of(f.node), types, operand_count(f.node), &state.equation)) return LG_FAILED;
  int32_t target = left_out(f.node);
  for (int32_t i = 0; i < f.node->input_count; i++) {
    if (i == target) continue;
    factor *x = &state.factors[state.count++];
    *x = (factor){f.x[i], .term = state.equation.terms[i]};
    x->set = first_labels(&x->term, &types[i], (labels[LG_MAX_RANK]){0});
  }
  const lg_term *result = &state.equation.terms[target];
  const lg_type *like = target < f.node->input_count ? &types[target] : NULL;
  labels of_axes[LG_MAX_RANK];
  state.wanted = first_labels(result, like, of_axes);

  for (int32_t i = 0; i < state.count; i++) simplify_factor(&state, i);
  while (state.count > 1) {
    if (multiply_cheapest_pair(&state)) return LG_FAILED;
  }
  lg_id value = arrange(&state, &state.factors[0], of_axes, result->rank);
  if (!like) return value;
  return keep_diagonals(&state, lg_binary(graph, &lg_op_broadcast_like, value, f.x[target]), result);
}

#define CONTRACTION LG_ANY_NUMBER_OF(xs), .dtypes = LG_NUMBERS, .gradient = gradient, .decompose = decompose

const lg_op lg_op_einsum = {LG_KIND(einsum), .attributes = "equation*", CONTRACTION, .infer = infer_einsum};
const lg_op lg_op_einsum_gradient = {LG_KIND(einsum_gradient), .attributes = "index equation*", CONTRACTION,
                                     .infer = infer_einsum_gradient};
