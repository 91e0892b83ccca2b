#include "ops/sliding.h"

enum { STRIDES = 0, DILATIONS = 2, PADDING = 4, AMOUNTS = 5 };
enum { GIVEN, SAME_ODD_LAST, SAME_ODD_FIRST, GIVEN_ROUNDED_UP };

static lg_status place_windows(lg_window_axis *axis, int32_t padding, int32_t after) {
  int64_t span = (int64_t)(axis->size - 1) * axis->dilation + 1;
  int64_t padded = (int64_t)axis->input + axis->before + after;
  if (padded + span + axis->stride > INT32_MAX) {
    return lg_fail(LG_ERROR_LIMIT, "the window, stride or padding is too large");
  }
  if (padding == SAME_ODD_LAST || padding == SAME_ODD_FIRST) {
    axis->output = (axis->input + axis->stride - 1) / axis->stride;
    int64_t needed = (int64_t)(axis->output - 1) * axis->stride + span - axis->input;
    axis->before = needed > 0 ? (int32_t)((needed + (padding == SAME_ODD_FIRST)) / 2) : 0;
    return LG_OK;
  }
  int64_t room = padded - span + (padding == GIVEN_ROUNDED_UP ? axis->stride - 1 : 0);
  if (room < 0) {
    return lg_fail(LG_ERROR_SHAPE, "a window that spans %d does not fit in a size of %d, padding included",
                   (int)span, (int)padded);
  }
  int64_t last = room / axis->stride;
  // Rounding up must not add a window that starts past the end of the input.
  bool starts_past_end = last * axis->stride >= (int64_t)axis->input + axis->before;
  if (padding == GIVEN_ROUNDED_UP && starts_past_end) last--;
  axis->output = (int32_t)(last + 1);
  return LG_OK;
}

static lg_status read_axis(const double *attributes, int which, int32_t input, int32_t size,
                           lg_window_axis *axis) {
  *axis = (lg_window_axis){.input = input, .output = LG_UNKNOWN, .size = size};
  int32_t padding;
  int32_t after;
  LG_TRY(lg_read_whole(attributes[STRIDES + which], "a stride", 1, &axis->stride));
  LG_TRY(lg_read_whole(attributes[DILATIONS + which], "a dilation", 1, &axis->dilation));
  LG_TRY(lg_read_whole(attributes[PADDING], "the padding mode", GIVEN, &padding));
  LG_TRY(lg_read_whole(attributes[AMOUNTS + 2 * which], "an amount of padding", 0, &axis->before));
  LG_TRY(lg_read_whole(attributes[AMOUNTS + 2 * which + 1], "an amount of padding", 0, &after));
  if (padding > GIVEN_ROUNDED_UP) return lg_fail(LG_ERROR_ARGUMENT, "there is no padding mode %d", padding);
  if (size == 0) return lg_fail(LG_ERROR_SHAPE, "the window cannot be empty");
  return input == LG_UNKNOWN || size == LG_UNKNOWN ? LG_OK : place_windows(axis, padding, after);
}

lg_status lg_read_window(const double *attributes, const lg_type *images, int32_t height, int32_t width,
                         lg_window *window) {
  if (images->rank != 4 && images->rank != LG_UNKNOWN) {
    return lg_fail(LG_ERROR_SHAPE, "needs images of shape [batch, height, width, channels], got %S", images);
  }
  window->batch = lg_dim(images, 0);
  window->in_channels = window->out_channels = window->groups = lg_dim(images, 3);
  LG_TRY(read_axis(attributes, 0, lg_dim(images, 1), height, &window->y));
  return read_axis(attributes, 1, lg_dim(images, 2), width, &window->x);
}

void lg_take_window_output(lg_type *out, const lg_window *window) {
  *out = (lg_type){.dtype = out->dtype,
                   .rank = 4,
                   .dims = {window->batch, window->y.output, window->x.output, window->out_channels}};
}
