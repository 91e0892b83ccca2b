#include "ops/equation.h"

#include <string.h>

#include "ops/rules.h"

enum { ASCII = 128 };

typedef struct reader {
  const char *at;
  int label_count;
  int32_t ellipsis_rank; // the most axes that one stands for
  uint8_t uses[ASCII];   // 2 for any more than one
  uint8_t labels[ASCII]; // an ellipsis has LG_MAX_RANK of them in a row, and its axes line up from the last
  char letters[LG_LABEL_COUNT];
} reader;

static bool is_letter(char c) {
  return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

// Reads letters and at most one ellipsis, which fills an operand's rank. For the result, `operand` is NULL.
static lg_status read_term(reader *state, const lg_type *operand, lg_term *term) {
  const char *start = state->at, *ellipsis = NULL;
  int32_t letters = 0;
  for (;; state->at++) {
    if (is_letter(*state->at)) letters++;
    else if (ellipsis || strncmp(state->at, "...", 3) != 0) break;
    else ellipsis = state->at += 2;
  }
  int32_t spread = !ellipsis ? 0 : operand ? operand->rank - letters : state->ellipsis_rank;
  if (operand && operand->rank != LG_UNKNOWN && (spread < 0 || letters + spread != operand->rank)) {
    return lg_fail(LG_ERROR_SHAPE, "%d axes are named for the shape %S", letters, operand);
  }
  if (spread < 0) state->ellipsis_rank = LG_UNKNOWN;
  else if (state->ellipsis_rank != LG_UNKNOWN && spread > state->ellipsis_rank) state->ellipsis_rank = spread;
  LG_TRY(lg_take_rank(&(lg_type){0}, spread < 0 ? letters : letters + spread));

  uint64_t named = 0;
  term->rank = 0;
  for (const char *at = start; at < state->at; at++) {
    int c = (unsigned char)*at, width = c == '.' ? LG_MAX_RANK : 1;
    if (c == '.' && at != ellipsis) continue;
    if (!operand && c != '.' && (!state->uses[c] || (named >> state->labels[c] & 1))) {
      return lg_fail(LG_ERROR_ARGUMENT, "the result's %s must be an operand's, and be named once",
                     (char[]){*at, 0});
    }
    if (!state->uses[c]) {
      state->labels[c] = (uint8_t)state->label_count;
      for (int i = 0; i < width; i++) state->letters[state->label_count++] = *at;
    }
    state->uses[c] = state->uses[c] ? 2 : 1;
    named |= (uint64_t)1 << state->labels[c];
    for (int i = c == '.' ? width - spread : 0; i < width; i++)
      term->labels[term->rank++] = (uint8_t)(state->labels[c] + i);
  }
  if (spread < 0) term->rank = LG_UNKNOWN;
  return LG_OK;
}

// A size of 1 broadcasts between operands, but a diagonal needs equal sides.
static lg_status merge_sizes(const reader *state, const lg_type *operand, const lg_term *term,
                             int32_t *sizes) {
  for (int axis = 0; axis < term->rank; axis++) {
    int32_t own = lg_dim(operand, axis), *size = &sizes[term->labels[axis]], other = *size;
    bool agree = own == 1 || other == 1 || lg_merge_dim(size, own);
    if (other == 1) *size = own;
    for (int before = 0; before < axis && agree; before++) {
      if (term->labels[before] == term->labels[axis])
        agree = lg_merge_dim(&own, other = lg_dim(operand, before));
    }
    char name[] = {state->letters[term->labels[axis]], 0};
    if (!agree)
      return lg_fail(LG_ERROR_SHAPE, "%s has the sizes %d and %d", *name == '.' ? "..." : name, other, own);
  }
  return LG_OK;
}

static lg_status read_terms(const char *text, const lg_type *operands, int32_t count, lg_equation *equation) {
  reader state = {.at = text};
  for (int label = 0; label < LG_LABEL_COUNT; label++) equation->sizes[label] = 1;
  for (int32_t i = 0; i < count; i++) {
    LG_TRY(read_term(&state, &operands[i], &equation->terms[i]));
    LG_TRY(merge_sizes(&state, &operands[i], &equation->terms[i], equation->sizes));
    // Without an operand's rank, its letters may have any size.
    for (int label = 0; equation->terms[i].rank == LG_UNKNOWN && label < state.label_count; label++) {
      if (equation->sizes[label] == 1) equation->sizes[label] = LG_UNKNOWN;
    }
    state.at += i + 1 < count;
  }
  // With no arrow, the result has the ellipsis and then, in order, the letters that appear once.
  char implied[LG_LABEL_COUNT] = "->...";
  for (int c = 'A', length = 5; c <= 'z'; c++) {
    if (state.uses[c] == 1) implied[length++] = (char)c;
  }
  state.at = (*state.at ? state.at : implied) + 2;
  return read_term(&state, NULL, &equation->terms[count]);
}

// How many operands the text has terms for, or 0 if it is no equation.
static int32_t count_terms(const char *at) {
  int32_t terms = 1;
  for (bool has_arrow = false, has_ellipsis = false; *at; at++) {
    if (is_letter(*at)) continue;
    if (!has_ellipsis && strncmp(at, "...", 3) == 0) at += 2;
    else if (!has_arrow && *at == ',') terms++;
    else if (!has_arrow && strncmp(at++, "->", 2) == 0) has_arrow = true;
    else return 0;
    has_ellipsis = *at == '.';
  }
  return terms;
}

lg_status lg_read_equation(lg_attributes characters, const lg_type *operands, int32_t count,
                           lg_equation *equation) {
  if (count > LG_MOST_FACTORS || characters.count >= LG_LONGEST_EQUATION) {
    return lg_fail(LG_ERROR_LIMIT, "takes at most %d operands", LG_MOST_FACTORS);
  }
  char text[LG_LONGEST_EQUATION] = "";
  for (int32_t i = 0; i < characters.count; i++) {
    double code = characters.at[i];
    text[i] = (char)(code > ' ' && code < ASCII ? code : '?');
  }
  int32_t terms = count_terms(text);
  if (!terms)
    return lg_fail(LG_ERROR_ARGUMENT, "needs an equation such as \"...ij,jk->...ik\", got \"%s\"", text);
  if (terms != count)
    return lg_fail(LG_ERROR_ARGUMENT, "\"%s\" needs %d operands, got %d", text, terms, count);
  return read_terms(text, operands, count, equation);
}
