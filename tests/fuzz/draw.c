#include "draw.h"

#include <math.h>
#include <stdlib.h>

#include "../c/fingerprint.h"

#define PICK(array) (array)[draw((int)(sizeof(array) / sizeof((array)[0])))]

enum { MAX_DRAWN_ELEMENTS = 5000 };

static const uint8_t *next_byte;
static size_t bytes_left;

void start_drawing(const uint8_t *bytes, size_t size) {
  next_byte = bytes;
  bytes_left = size;
}

bool has_bytes_left(void) {
  return bytes_left > 0;
}

int draw(int bound) {
  if (!bytes_left) return 0;
  bytes_left--;
  return *next_byte++ % bound;
}

bool rarely(void) {
  return draw(64) == 63;
}

double draw_number(void) {
  static const double numbers[] = {0,      1,       2,         -1,         3,         0.5,    -0.0,
                                   -2,     7,       13,        -13,        64,        1e-40,  1e5,
                                   65536,  46341,   INT32_MAX, 2147483648, INT32_MIN, 0x1p32, 0x1p53,
                                   0x1p63, -0x1p63, 1e300,     INFINITY,   -INFINITY, NAN};
  return PICK(numbers);
}

const char *draw_name(void) {
  static const char *const names[] = {NULL, NULL,    NULL,       NULL, "x", "x_1",   "a/x",
                                      "a",  "add_1", "x/adam_m", "",   "/", "%s\xc3"};
  return PICK(names);
}

lg_id draw_node(const lg_graph *graph) {
  static const lg_id invalid[] = {LG_FAILED, LG_NONE, INT32_MIN, INT32_MAX};
  int32_t size = lg_graph_size(graph);
  int choice = draw(256);
  if (choice == 255 || !size) return draw(2) ? size : PICK(invalid);
  return choice < 160 ? size - 1 - choice % 4 % size : (choice - 160) % size;
}

lg_type draw_type(lg_dtype usual) {
  static const int32_t usual_sizes[] = {2, 2, 2, 3, 3, 1, 1, 4, 0, 5, 17, 33, 70};
  static const int32_t wild_sizes[] = {-2, INT32_MIN, 1025, 46341, 65536, INT32_MAX};
  static const int32_t usual_ranks[] = {2, 2, 2, 1, 1, 0, 3, 4};
  lg_type type = {.dtype = draw(8) < 7 ? usual : (lg_dtype)draw(LG_NO_VALUE + 2), .sparse = rarely()};
  type.rank = rarely() ? draw(LG_MAX_RANK + 4) - 2 : PICK(usual_ranks);
  for (int axis = 0; axis < type.rank && axis < LG_MAX_RANK; axis++)
    type.dims[axis] = rarely() ? PICK(wild_sizes) : PICK(usual_sizes);
  return type;
}

void write_element(lg_dtype dtype, void *data, size_t index, double value) {
  if (dtype == LG_FLOAT32) ((float *)data)[index] = (float)value;
  if (dtype == LG_FLOAT64) ((double *)data)[index] = value;
  if (dtype == LG_INT32) ((int32_t *)data)[index] = (int32_t)fmax(INT32_MIN, fmin(value, INT32_MAX));
  if (dtype == LG_INT64) ((int64_t *)data)[index] = (int64_t)fmax(-0x1p63, fmin(value, 0x1p62));
  if (dtype == LG_BOOL) ((uint8_t *)data)[index] = value != 0;
}

static void fill(lg_dtype dtype, void *data, size_t count) {
  int first = draw(4), period = draw(2) ? 1 + draw(5) : 2;
  double wild = draw(8) == 7 ? draw_number() : first % period;
  for (size_t i = 0; i < count; i++) write_element(dtype, data, i, i == 0 ? wild : (first + (int)i) % period);
}

static void *draw_entries(const lg_type *type) {
  size_t count = (size_t)draw(6), value_bytes = count * element_bytes(type->dtype);
  int32_t *block = malloc(8 + value_bytes + 2 * count * sizeof(int32_t));
  block[0] = (int32_t)count;
  block[1] = 0;
  fill(type->dtype, block + 2, count);
  fill(LG_INT32, (char *)(block + 2) + value_bytes, count);
  fill(LG_INT32, (char *)(block + 2) + value_bytes + count * sizeof(int32_t), count);
  return block;
}

lg_tensor draw_tensor(lg_type type) {
  if (type.rank == LG_UNKNOWN) type = draw_type(type.dtype);
  lg_tensor tensor = {type, NULL};
  if (type.dtype >= LG_NO_VALUE || type.rank < 0 || type.rank > LG_MAX_RANK) return tensor;
  double count = 1;
  for (int axis = 0; axis < type.rank; axis++) {
    if (type.dims[axis] == LG_UNKNOWN) tensor.type.dims[axis] = (2 + draw(5)) % 5;
    if (tensor.type.dims[axis] < 0) return tensor;
    count *= tensor.type.dims[axis];
  }
  if (type.sparse) {
    if (type.dtype != LG_BOOL) tensor.data = draw_entries(&type);
  } else if (count <= MAX_DRAWN_ELEMENTS) {
    // An exact fit, so that reading one element too many is caught.
    tensor.data = malloc(count ? (size_t)count * element_bytes(type.dtype) : 1);
    fill(type.dtype, tensor.data, (size_t)count);
  }
  return tensor;
}
