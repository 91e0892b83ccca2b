// Turns the fuzzer's bytes into arguments: mostly sensible ones, so that calls get past the checks, and now
// and then a wild one.
#ifndef LG_TESTS_FUZZ_DRAW_H
#define LG_TESTS_FUZZ_DRAW_H

#include <stdbool.h>

#include "lazygrad.h"

enum { MAX_INPUTS = 8, MAX_OUTPUTS = INT8_MAX, MAX_ATTRIBUTES = 32 };

void start_drawing(const uint8_t *bytes, size_t size);
bool has_bytes_left(void);

// A number from 0 to below `bound`, which is at most 256. Once the bytes run out, 0.
int draw(int bound);
bool rarely(void);
double draw_number(void);
const char *draw_name(void);
// A node of the graph, often a recent one; rarely an id that is none.
lg_id draw_node(const lg_graph *graph);
lg_type draw_type(lg_dtype usual);
// A tensor that fits `type`, whose unknown sizes are drawn. It has no data if the type is invalid or huge.
// The caller frees its data with free().
lg_tensor draw_tensor(lg_type type);
void write_element(lg_dtype dtype, void *data, size_t index, double value);

typedef struct op_call {
  const char *kind;
  lg_id inputs[MAX_INPUTS];
  int32_t input_count;
  double attributes[MAX_ATTRIBUTES];
  int32_t attribute_count;
  int32_t output_count; // 0 unless the kind has several
} op_call;

// May add nodes, for inputs that need a certain type.
op_call draw_call(lg_graph *graph, lg_dtype usual);
// Adds a program whose results involve no rounding. Returns how many fetches it has.
int32_t draw_pattern(lg_graph *graph, lg_id fetches[2]);

#endif
