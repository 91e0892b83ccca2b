#include "kernels/program.h"

#include <string.h>

enum { PREFERRED_BLOCK = 512, LARGEST_BLOCK = 1024 };

typedef enum source {
  IN_PLACE,  // contiguous: kernels read it where it is
  REPEATING, // the same in every block, like a scalar or a bias: loaded once
  GATHERED,  // any other layout: loaded for each block
} source;

typedef struct lg_slot {
  source source;
  size_t offset; // of its register
  lg_layout layout;
} slot;

// After how many elements a layout repeats itself, or 0 if it does not.
static size_t period_of(const lg_layout *layout) {
  if (layout->strides[0] != 0) return 0;
  size_t period = 1;
  for (int axis = 1; axis < layout->rank; axis++) period *= (size_t)layout->dims[axis];
  return period;
}

// The smallest multiple of `unit` that `period` divides, or 0 if no block could be that long.
static size_t common_multiple(size_t unit, size_t period) {
  for (size_t multiple = unit; period && multiple <= LARGEST_BLOCK; multiple += unit) {
    if (multiple % period == 0) return multiple;
  }
  return 0;
}

// Decides how each input is read, and returns a block length that all repeating inputs fit.
static size_t classify_inputs(lg_program *program) {
  size_t unit = LG_LANE_GROUP;
  for (int i = 0; i < program->input_count; i++) {
    lg_view wide = lg_broadcast_view(&program->inputs[i], &program->out->type);
    slot *input = &program->slots[i];
    input->layout = lg_layout_of(&wide);
    size_t shared = common_multiple(unit, period_of(&input->layout));
    input->source = lg_is_contiguous(&wide) ? IN_PLACE : shared ? REPEATING : GATHERED;
    if (input->source == REPEATING) unit = shared;
  }
  size_t whole = lg_round_up(lg_size(&program->out->type), LG_LANE_GROUP);
  return lg_min_size(lg_round_up(PREFERRED_BLOCK, unit), whole);
}

static int last_reader(const lg_program *program, int slot_index) {
  for (int i = program->instruction_count - 1; i >= 0; i--) {
    if (memchr(program->instructions[i].operands, slot_index, sizeof program->instructions[i].operands))
      return i;
  }
  return program->instruction_count;
}

lg_status lg_program_prepare(lg_program *program, lg_pool *pool) {
  int inputs = program->input_count;
  int slots = inputs + program->instruction_count;
  program->slots = lg_pool_alloc(pool, (size_t)slots, sizeof(slot));
  if (!program->slots) return LG_ERROR_MEMORY;
  program->block = classify_inputs(program);

  size_t widest = 0;
  for (int i = 0; i < slots; i++) {
    lg_dtype dtype = i < inputs ? program->inputs[i].type.dtype : program->instructions[i - inputs].dtype;
    widest = lg_max_size(widest, lg_dtype_size(dtype));
  }
  // A result takes the register of an earlier one that nothing reads any more, to keep the working set small.
  int busy_until[LG_PROGRAM_MAX_SLOTS];
  int registers = 0;
  for (int i = 0; i < slots; i++) {
    int chosen = 0;
    while (chosen < registers && busy_until[chosen] >= i - inputs) chosen++;
    if (chosen == registers) registers++;
    busy_until[chosen] = i < inputs ? program->instruction_count : last_reader(program, i);
    program->slots[i].offset = (size_t)chosen * program->block * widest;
  }
  program->register_bytes = (size_t)registers * program->block * widest;
  return LG_OK;
}

static void load(char *to, const lg_view *input, const lg_layout *layout, size_t begin, size_t count) {
  size_t size = (size_t)layout->element_size;
  // Zeros pad the last group of lanes, since stale bytes might be subnormals, which are slow.
  if (count % LG_LANE_GROUP) {
    char *last_group = to + (count - count % LG_LANE_GROUP) * size;
    for (size_t i = 0; i < size; i++) memset(last_group + i * LG_LANE_GROUP, 0, LG_LANE_GROUP);
  }
  lg_read_range(to, input->data, layout, begin, count);
}

void lg_program_run(const lg_program *program, size_t begin, size_t end, char *registers) {
  char *values[LG_PROGRAM_MAX_SLOTS];
  int inputs = program->input_count;
  int result = inputs + program->instruction_count - 1;
  size_t out_size = lg_dtype_size(program->out->type.dtype);
  for (size_t at = begin; at < end; at += program->block) {
    size_t count = lg_min_size(program->block, end - at);
    // Kernels work on whole groups of lanes, so a ragged block goes through the registers.
    bool ragged = count % LG_LANE_GROUP != 0;
    for (int i = 0; i < inputs; i++) {
      const slot *input = &program->slots[i];
      values[i] = registers + input->offset;
      if (input->source == IN_PLACE && !ragged) {
        values[i] = (char *)program->inputs[i].data + at * (size_t)input->layout.element_size;
      } else if (input->source != REPEATING || at == begin) {
        load(values[i], &program->inputs[i], &input->layout, at, count);
      }
    }
    char *out = (char *)program->out->data + at * out_size;
    char *written = out;
    for (int i = inputs; i <= result; i++) {
      const lg_instruction *step = &program->instructions[i - inputs];
      written = values[i] = i == result && !ragged ? out : registers + program->slots[i].offset;
      // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): operands are earlier slots, which are set.
      step->kernel(written, values[step->operands[0]], values[step->operands[1]], values[step->operands[2]],
                   lg_round_up(count, LG_LANE_GROUP));
    }
    if (ragged) memcpy(out, written, count * out_size);
  }
}
