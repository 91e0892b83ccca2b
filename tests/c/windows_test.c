// Convolution, pooling and their gradients against loops written straight from the definitions.
#include "cpu/windows.h"
#include "kernel_call.h"

typedef lg_status (*prepare_function)(lg_call *, const lg_window *, lg_pool *);
typedef lg_status (*run_function)(const lg_call *);

static lg_window_axis draw_axis(int32_t longest) {
  if (!draw(4)) return (lg_window_axis){longest, longest, 1, 1, 1, 0};
  lg_window_axis axis = {draw(longest + 1), 0, 1 + draw(4), 1 + draw(3), 1 + draw(2), draw(4)};
  int32_t room = axis.input + axis.before + draw(4) - (axis.size - 1) * axis.dilation;
  axis.output = room > 0 ? (room - 1) / axis.stride + 1 : 0;
  return axis;
}

// The input pixel under a tap of an output pixel, or -1 in the padding.
static int32_t pixel_under(const lg_window *w, int32_t pixel, int32_t tap) {
  int32_t row = pixel / w->x.output, image = row / w->y.output;
  int32_t y = row % w->y.output * w->y.stride + tap / w->x.size * w->y.dilation - w->y.before;
  int32_t x = pixel % w->x.output * w->x.stride + tap % w->x.size * w->x.dilation - w->x.before;
  return y < 0 || y >= w->y.input || x < 0 || x >= w->x.input ? -1
                                                              : (image * w->y.input + y) * w->x.input + x;
}

static double at(const lg_view *view, int32_t index) {
  return lg_read(view->data, view->type.dtype, (size_t)index);
}

static double *zeros_like(const lg_view *view) {
  double *zeros = calloc(lg_size(&view->type) + 1, sizeof(double));
  REQUIRE(zeros, "%zu numbers", lg_size(&view->type));
  return zeros;
}

static void spoil(const lg_view *view) {
  int32_t size = (int32_t)lg_size(&view->type);
  if (size && !draw(4)) lg_write(view->data, view->type.dtype, (size_t)draw(size), draw(2) ? NAN : -INFINITY);
}

// Frees `expected`.
static void check(const char *name, const lg_window *window, prepare_function prepare, run_function run,
                  lg_view a, lg_view b, lg_type out, double *expected) {
  if (lg_size(&out)) {
    lg_view in[2] = {a, b};
    lg_call call = new_call(in, 2, out);
    lg_pool pool = {0};
    bool negate = run == lg_run_conv && draw(2);
    in[0].data = NULL, in[1].data = draw(2) ? b.data : NULL;
    REQUIRE(prepare(&call, window, &pool) == LG_OK, "%s", lg_last_error()->message);
    in[0] = a, in[1] = b;
    run_call(&call, run, &pool, negate);
    for (int32_t i = 0; i < (int32_t)lg_size(&out); i++) {
      double got = negate ? -at(&call.out, i) : at(&call.out, i);
      bool rounded =
          prepare == lg_prepare_pool && fabs(got - expected[i]) < (out.dtype == LG_FLOAT32 ? 1e-5 : 1e-13);
      REQUIRE(rounded || same_number(got, expected[i]), "%s at %d: %g, not %g", name, i, got, expected[i]);
    }
    free(call.out.data);
  }
  free(expected);
}

static void check_conv(lg_dtype dtype, const lg_window *w) {
  int32_t group_in = w->in_channels / w->groups, group_out = w->out_channels / w->groups;
  lg_view x = draw_tensor((lg_type){dtype, 0, 4, {w->batch, w->y.input, w->x.input, w->in_channels}}, 1);
  lg_view f = draw_tensor((lg_type){dtype, 0, 4, {w->y.size, w->x.size, group_in, w->out_channels}}, 1);
  lg_view g = draw_tensor((lg_type){dtype, 0, 4, {w->batch, w->y.output, w->x.output, w->out_channels}}, 1);
  spoil(&x), spoil(&f), spoil(&g);
  double *y = zeros_like(&g), *dx = zeros_like(&x), *df = zeros_like(&f);
  for (int32_t out = 0; out < (int32_t)lg_size(&g.type); out++) {
    int32_t channel = out % w->out_channels;
    for (int32_t tap = 0; tap < w->y.size * w->x.size; tap++) {
      int32_t pixel = pixel_under(w, out / w->out_channels, tap);
      for (int32_t i = 0; i < group_in; i++) {
        int32_t in = pixel * w->in_channels + channel / group_out * group_in + i;
        int32_t weight = (tap * group_in + i) * w->out_channels + channel;
        double value = pixel < 0 ? 0 : at(&x, in);
        y[out] += value * at(&f, weight);
        df[weight] += value * at(&g, out);
        if (pixel >= 0) dx[in] += at(&g, out) * at(&f, weight);
      }
    }
  }
  check("conv", w, lg_prepare_conv, lg_run_conv, x, f, g.type, y);
  check("input gradient", w, lg_prepare_conv_input_gradient, lg_run_conv_input_gradient, g, f, x.type, dx);
  check("filter gradient", w, lg_prepare_conv_filter_gradient, lg_run_conv_filter_gradient, x, g, f.type, df);
  free(x.data), free(f.data), free(g.data);
}

static void check_pool(lg_dtype dtype, const lg_window *w) {
  int32_t channels = w->in_channels, taps = w->y.size * w->x.size;
  lg_view x = draw_tensor((lg_type){dtype, 0, 4, {w->batch, w->y.input, w->x.input, channels}}, 1);
  lg_view g = draw_tensor((lg_type){dtype, 0, 4, {w->batch, w->y.output, w->x.output, channels}}, 1);
  lg_view h = draw_tensor(x.type, 1);
  spoil(&x), spoil(&g), spoil(&h);
  double *max = zeros_like(&g), *chosen = zeros_like(&g), *mean = zeros_like(&g);
  double *max_gradient = zeros_like(&x), *mean_gradient = zeros_like(&x);
  for (int32_t out = 0; out < (int32_t)lg_size(&g.type); out++) {
    int32_t cells[16], count = 0, best = -1;
    for (int32_t tap = 0; tap < taps; tap++) {
      int32_t pixel = pixel_under(w, out / channels, tap);
      if (pixel >= 0) cells[count++] = pixel * channels + out % channels;
    }
    for (int32_t i = 0; i < count; i++) {
      double value = at(&x, cells[i]);
      if (best < 0 || (!isnan(at(&x, best)) && !(value <= at(&x, best)))) best = cells[i];
      mean[out] += value;
      mean_gradient[cells[i]] += at(&g, out) / count;
    }
    mean[out] = count ? mean[out] / count : 0;
    max[out] = count ? at(&x, best) : -INFINITY;
    if (!count) continue;
    chosen[out] = at(&h, best);
    max_gradient[best] += at(&g, out);
  }
  check("max", w, lg_prepare_pool, lg_run_max_pool, x, x, g.type, max);
  check("select", w, lg_prepare_pool, lg_run_max_pool_select, h, x, g.type, chosen);
  check("max gradient", w, lg_prepare_pool, lg_run_max_pool_gradient, g, x, x.type, max_gradient);
  check("mean", w, lg_prepare_pool, lg_run_avg_pool, x, x, g.type, mean);
  check("mean gradient", w, lg_prepare_pool, lg_run_avg_pool_gradient, g, g, x.type, mean_gradient);
  free(x.data), free(g.data), free(h.data);
}

int main(void) {
  // Several blocks and tasks, packed operands, and each special case at that size.
  const lg_window_axis same = {23, 23, 3, 1, 1, 1}, strided = {23, 11, 3, 2, 1, 0},
                       point = {23, 23, 1, 1, 1, 0};
  const lg_window large[] = {
      {9, 1, 8, 1, same, same},     {3, 8, 17, 1, same, same},   {2, 33, 130, 1, strided, strided},
      {3, 70, 18, 2, point, point}, {5, 37, 37, 37, same, same}, {2, 12, 27, 3, same, strided},
      {4, 30, 2, 1, same, same},    {40, 1, 1, 1, same, same},   {20, 1, 2, 1, same, same},
      {9, 5, 15, 5, same, strided},
  };
  for (size_t i = 0; i < 2 * sizeof large / sizeof large[0]; i++)
    check_conv((lg_dtype)(i % 2), &large[i / 2]);
  check_pool(LG_FLOAT32, &large[4]);

  // Winograd's method and the depthwise kernel, with several blocks along each side.
  const lg_window_axis bare = {8, 6, 3, 1, 1, 0}, padded = {3, 7, 3, 1, 1, 3};
  for (int round = 0; round < 6; round++) check_conv(LG_FLOAT32, &(lg_window){1, 132, 72, 1, bare, padded});
  for (int round = 0; round < 24; round++) {
    int32_t channels = 16 + draw(20);
    check_conv(LG_FLOAT32, &(lg_window){1 + draw(3), 8 + 4 * draw(2), 8, 1, draw(2) ? same : padded,
                                        draw(2) ? same : bare});
    check_conv((lg_dtype)(round % 2),
               &(lg_window){2, channels, channels, channels, draw_axis(6), draw_axis(12)});
  }

  for (int round = 0; round < 2000; round++) {
    int32_t groups = draw(2) ? 1 : 1 + draw(9), wide = draw(3) ? 10 : 1;
    lg_window window = {draw(4), groups * (1 + draw(wide)), groups * (1 + draw(wide)),
                        groups,  draw_axis(1 + draw(6)),    draw_axis(1 + draw(9))};
    if (!draw(50)) window.in_channels = 0;
    check_conv((lg_dtype)(round % 2), &window);
    window.in_channels = window.out_channels = window.groups = 1 + draw(9);
    check_pool((lg_dtype)(round % 2), &window);
  }
  return 0;
}
