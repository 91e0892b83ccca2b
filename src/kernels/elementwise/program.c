#include "kernels/elementwise/program.h"

#include <string.h>

#include "kernels/simd/simd.h"

enum {
  // Longer blocks leave memory idle while the slower kernels work; shorter ones pay more for the calls.
  BLOCK = 256,
  // A program of up to this many instructions has blocks twice as long.
  FEW_INSTRUCTIONS = 3,
  LONGEST_PERIOD = 1024,
  // A ragged block up to this long is copied whole. From a longer one, the ragged end is split off.
  SHORT_BLOCK = 4 * LG_LANE_GROUP,
};

typedef struct lg_slot {
  size_t offset; // of its register
  // An input is read where it is if it is contiguous, loaded once if it repeats, like a scalar or a bias, and
  // otherwise loaded for each block.
  bool contiguous;
  size_t period; // after how many elements it repeats, or 0
  lg_layout layout;
} slot;

static size_t period_of(const lg_layout *layout) {
  if (layout->strides[0] != 0) return 0;
  size_t period = 1;
  for (int axis = 1; axis < layout->rank; axis++) period *= (size_t)layout->dims[axis];
  return period <= LONGEST_PERIOD ? period : 0;
}

static int last_reader(const lg_program *program, int slot_index) {
  for (int i = program->instruction_count - 1; i >= 0; i--) {
    if (memchr(program->instructions[i].operands, slot_index, sizeof program->instructions[i].operands)) {
      return i;
    }
  }
  return program->instruction_count;
}

lg_status lg_program_prepare(lg_program *program, lg_pool *pool) {
  int inputs = program->input_count;
  int slots = inputs + program->instruction_count;
  program->slots = lg_pool_alloc(pool, (size_t)slots, sizeof(slot));
  if (!program->slots) return LG_ERROR_MEMORY;
  size_t longest = program->instruction_count <= FEW_INSTRUCTIONS ? 2 * BLOCK : BLOCK;
  program->block = lg_min_size(longest, lg_round_up(lg_size(&program->out->type), LG_LANE_GROUP));

  size_t bytes = 0;
  for (int i = 0; i < inputs; i++) {
    lg_view wide = lg_broadcast_view(&program->inputs[i], &program->out->type);
    lg_layout layout = lg_layout_of(&wide);
    size_t period = period_of(&layout);
    program->slots[i] = (slot){bytes, lg_is_contiguous(&wide), period, layout};
    // A block may start anywhere in the period, and load_repeating() may overshoot by a vector.
    size_t length = program->block + (period ? period + LG_LANE_GROUP : 0);
    bytes += lg_round_up(length * (size_t)layout.element_size, LG_ALIGNMENT);
  }

  size_t register_bytes = 0;
  for (int i = 0; i < program->instruction_count; i++) {
    register_bytes =
        lg_max_size(register_bytes, program->block * lg_dtype_size(program->instructions[i].dtype));
  }
  // A result takes the register of an earlier one that nothing reads any more, to keep the working set small.
  int busy_until[LG_PROGRAM_MAX_SLOTS];
  int registers = 0;
  for (int i = inputs; i < slots; i++) {
    int chosen = 0;
    while (chosen < registers && busy_until[chosen] >= i - inputs) chosen++;
    if (chosen == registers) registers++;
    busy_until[chosen] = last_reader(program, i);
    program->slots[i].offset = bytes + (size_t)chosen * register_bytes;
  }
  program->register_bytes = bytes + (size_t)registers * register_bytes;
  return LG_OK;
}

static void load(char *to, const void *data, const lg_layout *layout, size_t begin, size_t count) {
  size_t size = (size_t)layout->element_size;
  // Zeros pad the last group of lanes, since stale bytes might be subnormals, which are slow.
  if (count % LG_LANE_GROUP) {
    char *last_group = to + (count - count % LG_LANE_GROUP) * size;
    for (size_t i = 0; i < size; i++) store_bytes(last_group + i * LG_LANE_GROUP, (u8x16){0});
  }
  lg_read_range(to, data, layout, begin, count);
}

// Loads the first `count` elements of a repeating input: one period, and then copies of what is already
// there.
static void load_repeating(char *to, const void *data, const slot *input, size_t count) {
  size_t size = (size_t)input->layout.element_size;
  if (input->period == 1) {
    lg_fill(to, data, size, count);
    return;
  }
  size_t first = input->period;
  while (first * size < sizeof(u8x16)) first += input->period;
  lg_read_range(to, data, &input->layout, 0, lg_min_size(first, count));
  for (size_t done = first * size; done < count * size; done *= 2) {
    size_t more = lg_min_size(done, count * size - done);
    for (size_t i = 0; i < more; i += sizeof(u8x16)) store_bytes(to + done + i, load_bytes(to + i));
  }
}

void lg_program_run(const lg_program *program, size_t begin, size_t end, char *registers) {
  char *values[LG_PROGRAM_MAX_SLOTS];
  const slot *slots = program->slots;
  int inputs = program->input_count;
  int result = inputs + program->instruction_count - 1;
  size_t out_size = lg_dtype_size(program->out->type.dtype);
  for (size_t at = begin, count; at < end; at += count) {
    count = lg_min_size(program->block, end - at);
    if (count > SHORT_BLOCK) count -= count % LG_LANE_GROUP;
    // Kernels work on whole groups of lanes, so a ragged block goes through the registers.
    size_t padded = lg_round_up(count, LG_LANE_GROUP);
    bool ragged = padded != count;
    for (int i = 0; i < inputs; i++) {
      const slot *input = &slots[i];
      char *data = program->inputs[i].data;
      size_t size = (size_t)input->layout.element_size;
      values[i] = registers + input->offset;
      if (input->contiguous && !ragged) {
        values[i] = data + at * size;
      } else if (!input->period) {
        load(values[i], data, &input->layout, at, count);
      } else {
        size_t phase = input->period == 1 ? 0 : at % input->period;
        if (at == begin) {
          size_t reach = phase + lg_round_up(end - begin, LG_LANE_GROUP);
          load_repeating(values[i], data, input, lg_min_size(reach, input->period - 1 + program->block));
        }
        values[i] += phase * size;
      }
    }
    char *out = (char *)program->out->data + at * out_size;
    char *written = out;
    for (int i = inputs; i <= result; i++) {
      const lg_instruction *step = &program->instructions[i - inputs];
      const uint8_t *operands = step->operands;
      written = values[i] = i == result && !ragged ? out : registers + slots[i].offset;
      // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): operands are earlier slots, which are set.
      step->kernel(written, values[operands[0]], values[operands[1]], values[operands[2]], padded);
    }
    if (ragged) lg_copy_elements(out, written, out_size, count);
  }
}
