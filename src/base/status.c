#include "base/status.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

// A formatter of our own: printf would be a tenth of the WebAssembly module, and cannot print shapes.
typedef struct writer {
  char *text;
  size_t length;
  size_t capacity;
  bool full;
} writer;

static lg_error last_error = {.node = LG_NONE};

static bool continues_character(char byte) {
  return ((unsigned char)byte & 0xC0) == 0x80;
}

static void put_bytes(writer *out, const char *bytes, size_t count) {
  if (out->full) return;
  size_t room = out->capacity - 1 - out->length;
  if (count > room) {
    out->full = true;
    count = room;
    while (count > 0 && continues_character(bytes[count])) count--;
  }
  memcpy(out->text + out->length, bytes, count);
  out->length += count;
  out->text[out->length] = '\0';
}

static void put_text(writer *out, const char *text) {
  put_bytes(out, text, strlen(text));
}

static void put_integer(writer *out, int64_t value) {
  char digits[20];
  size_t start = sizeof digits;
  uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
  do {
    digits[--start] = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest);
  if (value < 0) put_text(out, "-");
  put_bytes(out, digits + start, sizeof digits - start);
}

// Whole numbers exactly, others to six decimals.
static void put_number(writer *out, double value) {
  if (value < 0) put_text(out, "-");
  value = fabs(value);
  if (!isfinite(value)) {
    put_text(out, isnan(value) ? "NaN" : "Infinity");
    return;
  }
  int exponent = 0;
  if (value >= 1e18 || (value > 0 && value < 1e-3)) {
    for (; value >= 10; exponent++) value /= 10;
    for (; value < 1; exponent--) value *= 10;
  }
  int32_t millionths = (int32_t)((value - floor(value)) * 1e6 + 0.5);
  put_integer(out, (int64_t)value + millionths / 1000000);
  millionths %= 1000000;
  if (millionths) put_text(out, ".");
  for (; millionths; millionths = millionths % 100000 * 10) put_integer(out, millionths / 100000);
  if (exponent) {
    put_text(out, "e");
    put_integer(out, exponent);
  }
}

static void put_shape(writer *out, const lg_type *type) {
  put_text(out, type->rank == LG_UNKNOWN ? "[..." : "[");
  for (int axis = 0; axis < type->rank; axis++) {
    if (axis) put_text(out, ", ");
    if (type->dims[axis] == LG_UNKNOWN) put_text(out, "null");
    else put_integer(out, type->dims[axis]);
  }
  put_text(out, "]");
}

static void put_formatted(writer *out, const char *format, va_list arguments) {
  out->text[out->length] = '\0';
  for (; *format; format++) {
    switch (*format == '%' ? *++format : '\0') {
    case 's': put_text(out, va_arg(arguments, const char *)); break;
    case 'd': put_integer(out, va_arg(arguments, int)); break;
    case 'g': put_number(out, va_arg(arguments, double)); break;
    case 'S': put_shape(out, va_arg(arguments, const lg_type *)); break;
    default: put_bytes(out, format, 1);
    }
  }
}

size_t lg_format(char *text, size_t capacity, const char *format, ...) {
  writer out = {.text = text, .capacity = capacity};
  va_list arguments;
  va_start(arguments, format);
  put_formatted(&out, format, arguments);
  va_end(arguments);
  return out.length;
}

void lg_set_error(lg_status status, const char *format, ...) {
  last_error.status = status;
  last_error.node = LG_NONE;
  writer out = {.text = last_error.message, .capacity = sizeof last_error.message};
  va_list arguments;
  va_start(arguments, format);
  put_formatted(&out, format, arguments);
  va_end(arguments);
}

void lg_point_at(lg_id node) {
  if (last_error.node == LG_NONE) last_error.node = node;
}

void lg_blame(lg_id node, const char *format, ...) {
  lg_point_at(node);
  lg_error cause = last_error;
  // Long names must not push the cause out of the message.
  writer out = {.text = last_error.message, .capacity = sizeof last_error.message / 2};
  va_list arguments;
  va_start(arguments, format);
  put_formatted(&out, format, arguments);
  va_end(arguments);
  bool cut = out.full;
  out.capacity = sizeof last_error.message;
  out.full = false;
  if (cut) put_text(&out, "... ");
  put_text(&out, cause.message);
}

const lg_error *lg_last_error(void) {
  return &last_error;
}
