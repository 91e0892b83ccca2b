// Fused elementwise work without a JIT: a small register program, run a block of elements at a time with
// the ordinary lane kernels, so that intermediate values never leave the first-level cache.
#ifndef LG_KERNELS_ELEMENTWISE_PROGRAM_H
#define LG_KERNELS_ELEMENTWISE_PROGRAM_H

#include "base/memory.h"
#include "kernels/elementwise/lanes.h"
#include "kernels/move/copy.h"

enum { LG_PROGRAM_MAX_SLOTS = 64 };

// Slots number the program's values: its inputs first, then the result of each instruction.
typedef struct lg_instruction {
  lg_lanes kernel;
  lg_dtype dtype; // of the result
  uint8_t operands[3];
} lg_instruction;

typedef struct lg_program {
  const lg_view *inputs;
  int32_t input_count;
  const lg_instruction *instructions; // the last one writes `out`
  int32_t instruction_count;
  const lg_view *out; // contiguous; may be the same memory as a contiguous input of its shape and dtype

  // Set by lg_program_prepare().
  struct lg_slot *slots;
  size_t block;
  size_t register_bytes;
} lg_program;

// Reads the views' shapes and strides. Their data is read only when the program runs.
lg_status lg_program_prepare(lg_program *program, lg_pool *pool);
// Computes elements [begin, end) of the output.
void lg_program_run(const lg_program *program, size_t begin, size_t end, char *registers);

#endif
