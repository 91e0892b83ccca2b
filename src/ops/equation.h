// Reads an einsum's equation, such as "...ij,jk->...ik", against its operands' shapes.
#ifndef LG_OPS_EQUATION_H
#define LG_OPS_EQUATION_H

#include "graph/op.h"

// There is a label for each letter, and for each axis that an ellipsis can stand for.
enum { LG_MOST_FACTORS = 64, LG_LONGEST_EQUATION = 1024, LG_LABEL_COUNT = 2 * 26 + LG_MAX_RANK };

// The label of each of a tensor's axes. Labels are numbered in the order in which they first appear.
typedef struct lg_term {
  int32_t rank; // unknown if it has an ellipsis of unknown length
  uint8_t labels[LG_MAX_RANK];
} lg_term;

typedef struct lg_equation {
  lg_term terms[LG_MOST_FACTORS + 1]; // the operands', then the result's
  int32_t sizes[LG_LABEL_COUNT];      // after broadcasting
} lg_equation;

// `characters` are the text's codes.
lg_status lg_read_equation(lg_attributes characters, const lg_type *operands, int32_t count,
                           lg_equation *equation);

#endif
