// Convolution as matrix products. The input under each output pixel's window is one row of `patches`, so for
// each group of channels:
//
//   output = patches * filter      patch gradient = g * filter'      filter gradient = patches' * g
//
// Patches are made a block of pixels at a time, which bounds the scratch. A depthwise convolution has too
// few channels in a group for that, and multiplies as it walks instead. With a few outputs for each channel,
// it does so on a copy of the image whose channels are repeated. Two common cases of the output have kernels
// of their own: depthwise.h and winograd.h. Blocks and tasks follow from the shapes alone, so the number of
// threads changes no bit.
#include <string.h>

#include "cpu/packing.h"
#include "cpu/parallel.h"
#include "cpu/windows.h"
#include "kernels/gemm/gemm.h"
#include "kernels/reduce/reduce.h"
#include "kernels/window/conv.h"
#include "kernels/window/depthwise.h"
#include "kernels/window/winograd.h"

enum {
  // A block fits the cache if it can, but has enough pixels to pay for reading the filter.
  BLOCK_BYTES = 32 * 1024,
  MAX_BLOCK_BYTES = 4 << 20,
  MIN_BLOCK_PIXELS = 128,
  TASK_MULTIPLY_ADDS = 1 << 19,
  // Each task of the filter gradient sums into its own copy of it.
  MIN_PARTIALS = 4,
  MAX_PARTIALS = 64,
  PARTIAL_BYTES = 1 << 20,
  // About how often a span of its pixels adds to each element, and the most pixels in a block of a product.
  SPAN_ADDITIONS = 64,
  MAX_PRODUCT_PIXELS = 1024,
  // A depthwise filter gradient walks pixels up to this size a vector of channels at a time.
  NARROW_PIXEL_BYTES = 32,
  MAX_REPEATS = 4,
};

typedef struct conv {
  lg_window window;
  lg_gemm gemm;
  bool depthwise;
  size_t winograd_bands;             // in a task, or 0 for the direct method
  bool pointwise;                    // the patches are the image itself
  size_t size;                       // of an element
  size_t group_in, group_out, patch; // in elements
  size_t in_bytes, out_bytes;        // of a pixel
  size_t pixels, block_pixels, task_pixels, tasks;
  size_t patches_bytes;
  size_t repeats, image_elements; // of the image before it is repeated, at the start of the shared scratch
  size_t repeated_bytes;
  size_t span_pixels, part_offset; // of the filter gradient: see add_filter_gradient()
  const char *zeros;
  const char *prepacked;
} conv;

static bool is_identity(lg_window_axis axis) {
  return axis.size == 1 && axis.stride == 1 && !axis.before && axis.input == axis.output;
}

static void share_pixels(conv *plan, size_t task_pixels) {
  plan->task_pixels = task_pixels;
  plan->tasks = (plan->pixels + task_pixels - 1) / task_pixels;
}

// The same window over repeated channels, if that makes it depthwise.
static lg_window with_repeats(const lg_call *call, const lg_window *window, bool sums_pixels) {
  lg_window repeated = *window;
  double bytes = (double)window->batch * window->y.input * window->x.input * window->out_channels *
                 (double)lg_dtype_size(call->out.type.dtype);
  bool pays = window->groups > 1 || (sums_pixels && window->out_channels == 2);
  if (pays && window->in_channels == window->groups && window->out_channels / window->groups <= MAX_REPEATS &&
      bytes > 0 && bytes <= LG_MAX_TENSOR_BYTES / 2.0) {
    repeated.in_channels = repeated.groups = window->out_channels;
  }
  return repeated;
}

// Keeps one block from adding to an element of the filter gradient too many times.
static size_t most_summed_pixels(const conv *plan) {
  if (!plan->depthwise) return MAX_PRODUCT_PIXELS;
  if (plan->in_bytes > NARROW_PIXEL_BYTES) return MIN_BLOCK_PIXELS;
  // LG_CONV_DOT adds once for each image.
  return SPAN_ADDITIONS * lg_min_size(plan->pixels / (size_t)plan->window.batch, BLOCK_BYTES);
}

// Leaves `tasks` at 0 if there is nothing to multiply.
static conv *plan_conv(lg_call *call, const lg_window *given, bool sums_pixels, lg_pool *pool) {
  conv *plan = call->state = lg_pool_alloc(pool, 1, sizeof *plan);
  if (!plan) return NULL;
  plan->window = with_repeats(call, given, sums_pixels);
  const lg_window *window = &plan->window;
  plan->size = lg_dtype_size(call->out.type.dtype);
  plan->group_in = (size_t)(window->in_channels / window->groups);
  plan->group_out = (size_t)(window->out_channels / window->groups);
  plan->patch = (size_t)window->y.size * (size_t)window->x.size * plan->group_in;
  plan->pixels = (size_t)window->batch * (size_t)window->y.output * (size_t)window->x.output;
  double pixel_work = (double)plan->patch * window->out_channels;
  if (plan->pixels == 0 || pixel_work == 0) return plan;

  plan->in_bytes = (size_t)window->in_channels * plan->size;
  plan->out_bytes = (size_t)window->out_channels * plan->size;
  plan->depthwise = plan->group_in == 1 && plan->group_out == 1;
  plan->repeats = (size_t)(window->in_channels / given->in_channels);
  if (plan->repeats > 1) {
    plan->image_elements =
        (size_t)given->batch * (size_t)given->y.input * (size_t)given->x.input * (size_t)given->in_channels;
    call->shared_bytes = plan->repeated_bytes = plan->image_elements * plan->repeats * plan->size;
  }
  plan->pointwise = is_identity(window->y) && is_identity(window->x);
  size_t row_bytes = plan->depthwise ? plan->out_bytes : plan->patch * plan->size;
  size_t block =
      lg_min_size(lg_max_size(BLOCK_BYTES / row_bytes, MIN_BLOCK_PIXELS), 1 + MAX_BLOCK_BYTES / row_bytes);
  if (sums_pixels) block = lg_min_size(block, most_summed_pixels(plan));
  // Whole rows of pixels are walked faster, and whole tiles multiplied faster.
  size_t width = (size_t)window->x.output, unit = width % 2 ? 4 * width : width % 4 ? 2 * width : width;
  plan->block_pixels = lg_min_size(lg_round_up(block, unit <= block ? unit
                                                      : block > 4   ? 4
                                                                    : 1),
                                   plan->pixels);
  if (!plan->depthwise && !plan->pointwise)
    plan->patches_bytes = lg_round_up(plan->block_pixels * row_bytes, LG_ALIGNMENT);
  share_pixels(plan, lg_round_up(1 + (size_t)(TASK_MULTIPLY_ADDS / pixel_work), plan->block_pixels));
  plan->zeros = lg_pool_alloc(pool, (size_t)window->x.size,
                              plan->depthwise ? plan->in_bytes : plan->group_in * plan->size);
  return plan->zeros ? plan : NULL;
}

// The bytes from one pixel's patch to the next.
static ptrdiff_t patch_stride(const conv *plan) {
  return (ptrdiff_t)(plan->pointwise ? plan->in_bytes : plan->patch * plan->size);
}

static void plan_product(lg_call *call, lg_gemm gemm, bool b_is_filter) {
  conv *plan = call->state;
  gemm.dtype = call->out.type.dtype;
  bool reused = b_is_filter && (call->in[1].data || plan->pixels > plan->block_pixels);
  // With several groups, panels of a few channels each could be much larger than the filter.
  lg_gemm_plan(&gemm, reused && (plan->window.groups == 1 || gemm.n >= LG_GEMM_COLUMN_UNIT / 4));
  plan->gemm = gemm;
  call->worker_bytes = plan->patches_bytes + gemm.scratch_bytes;
}

// A constant filter is packed now, and any other at the start of each run.
static lg_status plan_filter(lg_call *call, lg_pool *pool) {
  conv *plan = call->state;
  size_t bytes = plan->gemm.prepacked_bytes * (size_t)plan->window.groups;
  if (!bytes || !call->in[1].data) {
    call->shared_bytes = bytes;
    return LG_OK;
  }
  plan->prepacked =
      lg_packed_constant(&plan->gemm, call->in[1].data, (size_t)plan->window.groups, plan->group_out, pool);
  return plan->prepacked ? LG_OK : LG_ERROR_MEMORY;
}

static const char *filter_of(const lg_call *call, size_t group) {
  const conv *plan = call->state;
  if (!plan->gemm.prepacked_bytes)
    return (const char *)call->in[1].data + group * plan->group_out * plan->size;
  return (plan->prepacked ? plan->prepacked : call->shared_scratch) + group * plan->gemm.prepacked_bytes;
}

// ---- One block of output pixels ----

typedef struct block {
  const lg_call *call;
  const conv *plan;
  size_t task, begin, count;
  char *scratch;
} block;

static void walk(const block *at, lg_conv_action action, lg_conv_operand to, lg_conv_operand a,
                 lg_conv_operand b) {
  const conv *plan = at->plan;
  size_t channels = plan->depthwise ? (size_t)plan->window.groups : plan->group_in;
  lg_conv_walk how = {action, to, a, b, plan->zeros, channels, at->call->out.type.dtype};
  lg_walk_window(&plan->window, &how, at->begin, at->begin + at->count);
}

static lg_conv_operand by_input(const block *at, void *image, size_t group) {
  if (at->plan->repeats > 1) image = at->call->shared_scratch;
  return (lg_conv_operand){(char *)image + group * at->plan->group_in * at->plan->size,
                           .input_stride = at->plan->in_bytes};
}

static lg_conv_operand by_output(const block *at, void *image, size_t group) {
  size_t offset = at->begin * at->plan->out_bytes + group * at->plan->group_out * at->plan->size;
  return (lg_conv_operand){(char *)image + offset, .output_stride = at->plan->out_bytes};
}

static lg_conv_operand by_tap(const block *at, void *filter) {
  return (lg_conv_operand){filter, .tap_stride = at->plan->out_bytes};
}

static lg_conv_operand patches_of(const block *at, lg_conv_operand image) {
  const conv *plan = at->plan;
  char *data = plan->pointwise ? image.data + at->begin * plan->in_bytes : at->scratch;
  return (lg_conv_operand){data, 0, (size_t)patch_stride(plan), plan->group_in * plan->size};
}

static const char *gather_patches(const block *at, size_t group) {
  lg_conv_operand image = by_input(at, at->call->in[0].data, group), patches = patches_of(at, image);
  if (!at->plan->pointwise) walk(at, LG_CONV_COPY, patches, image, (lg_conv_operand){0});
  return patches.data;
}

static void multiply(const block *at, lg_gemm_part part) {
  lg_gemm_run(&at->plan->gemm, &part, at->scratch + at->plan->patches_bytes);
}

static void convolve(const block *at) {
  const lg_call *call = at->call;
  const conv *plan = at->plan;
  if (plan->depthwise && plan->in_bytes >= LG_DEPTHWISE_PIXEL_BYTES && plan->patch <= LG_DEPTHWISE_TAPS) {
    lg_depthwise work = {&plan->window,    call->out.type.dtype, by_input(at, call->in[0].data, 0).data,
                         call->in[1].data, plan->zeros,          call->out.data};
    lg_run_depthwise(&work, at->begin, at->begin + at->count);
    return;
  }
  if (plan->depthwise) {
    lg_conv_operand out = by_output(at, call->out.data, 0);
    memset(out.data, 0, at->count * plan->out_bytes);
    walk(at, LG_CONV_MULTIPLY_ADD, out, by_input(at, call->in[0].data, 0), by_tap(at, call->in[1].data));
    return;
  }
  for (size_t group = 0; group < (size_t)plan->window.groups; group++) {
    char *out = by_output(at, call->out.data, group).data;
    multiply(at, (lg_gemm_part){gather_patches(at, group), filter_of(call, group), out, at->count,
                                plan->group_out, plan->patch, false});
  }
}

static void add_input_gradient(const block *at) {
  const lg_call *call = at->call;
  const conv *plan = at->plan;
  for (size_t group = 0; group < (size_t)plan->window.groups; group++) {
    lg_conv_operand g = by_output(at, call->in[0].data, group), image = by_input(at, call->out.data, group);
    if (plan->depthwise) {
      walk(at, LG_CONV_MULTIPLY_ADD, image, g, by_tap(at, call->in[1].data));
      return;
    }
    lg_conv_operand patches = patches_of(at, image);
    multiply(at, (lg_gemm_part){g.data, filter_of(call, group), patches.data, at->count, plan->patch,
                                plan->group_out, false});
    if (!plan->pointwise) walk(at, LG_CONV_ADD, image, patches, (lg_conv_operand){0});
  }
}

static void add_filter_block(const block *at, char *sum, bool accumulate) {
  const lg_call *call = at->call;
  const conv *plan = at->plan;
  if (plan->depthwise) {
    if (!accumulate) memset(sum, 0, lg_bytes(&call->out.type));
    walk(at, plan->in_bytes <= NARROW_PIXEL_BYTES ? LG_CONV_DOT : LG_CONV_MULTIPLY_ADD, by_tap(at, sum),
         by_input(at, call->in[0].data, 0), by_output(at, call->in[1].data, 0));
    return;
  }
  for (size_t group = 0; group < (size_t)plan->window.groups; group++, sum += plan->group_out * plan->size) {
    const char *g = by_output(at, call->in[1].data, group).data;
    multiply(at, (lg_gemm_part){gather_patches(at, group), g, sum, plan->patch, plan->group_out, at->count,
                                accumulate});
  }
}

// A task's first span of pixels goes straight into its sum. Each later one is summed apart and then carried
// over, so the rounding error does not grow with their number.
static void add_filter_gradient(const block *at) {
  const lg_call *call = at->call;
  const conv *plan = at->plan;
  size_t bytes = plan->patch * plan->out_bytes, done = at->begin - at->task * plan->task_pixels;
  char *sum =
      at->task ? call->shared_scratch + plan->repeated_bytes + (at->task - 1) * bytes : call->out.data;
  char *part = at->scratch + plan->part_offset;
  add_filter_block(at, done < plan->span_pixels ? sum : part, done != 0 && done != plan->span_pixels);
  done += at->count;
  bool ends_task = done == plan->task_pixels || at->begin + at->count == plan->pixels;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a span has at least one block
  bool ends_span = ends_task || done % plan->span_pixels == 0;
  if (done > plan->span_pixels && ends_span) {
    lg_carry_part(sum, part, bytes / plan->size, call->out.type.dtype);
  }
}

// ---- The three ops ----

typedef struct job {
  const lg_call *call;
  void (*run_block)(const block *at);
} job;

static void run_blocks(const job *work, size_t task, size_t first, size_t end, int worker) {
  const conv *plan = work->call->state;
  block at = {work->call, plan, task, first, 0, lg_worker_scratch(work->call, worker)};
  for (; at.begin < end; at.begin += at.count) {
    at.count = lg_min_size(end - at.begin, plan->block_pixels);
    work->run_block(&at);
  }
}

static void finish_pixels(const lg_call *call, size_t first, size_t end, int worker) {
  size_t channels = (size_t)lg_dim(&call->out.type, -1);
  lg_finish_range(call, first * channels, end * channels, worker);
}

static void run_task(const void *context, size_t task, int worker) {
  const job *work = context;
  const conv *plan = work->call->state;
  size_t first = task * plan->task_pixels, end = lg_min_size(first + plan->task_pixels, plan->pixels);
  run_blocks(work, task, first, end, worker);
  if (work->run_block == convolve) finish_pixels(work->call, first, end, worker);
}

static size_t first_band(const conv *plan, size_t task) {
  return lg_min_size(task * plan->winograd_bands, lg_band_count(&plan->window));
}

// The shared scratch has a byte for each part of each task, which says whether its results were finite.
static void finish_winograd_task(const void *context, size_t task, int worker) {
  const lg_call *call = context;
  const conv *plan = call->state;
  size_t first = lg_first_pixel_of_band(&plan->window, first_band(plan, task));
  size_t end = lg_first_pixel_of_band(&plan->window, first_band(plan, task + 1));
  size_t parts = lg_channel_parts(&plan->window);
  if (memchr(call->shared_scratch + task * parts, false, parts))
    run_blocks(&(job){call, convolve}, task, first, end, worker);
  finish_pixels(call, first, end, worker);
}

static void run_winograd_part(const void *context, size_t index, int worker) {
  const lg_call *call = context;
  const conv *plan = call->state;
  size_t parts = lg_channel_parts(&plan->window), task = index / parts;
  lg_winograd work = {&plan->window, call->in[0].data, call->in[1].data, call->out.data,
                      lg_worker_scratch(call, worker)};
  call->shared_scratch[index] =
      (char)lg_run_winograd(&work, first_band(plan, task), first_band(plan, task + 1), index % parts);
  if (parts == 1) finish_winograd_task(call, task, worker);
}

static void run_winograd(const lg_call *call) {
  const conv *plan = call->state;
  size_t parts = lg_channel_parts(&plan->window);
  lg_parallel_for(plan->tasks * parts, run_winograd_part, call);
  if (parts > 1) lg_parallel_for(plan->tasks, finish_winograd_task, call);
}

static void repeat_channels(const lg_call *call) {
  const conv *plan = call->state;
  lg_type type = {.dtype = call->out.type.dtype,
                  .rank = 2,
                  .dims = {(int32_t)plan->image_elements, (int32_t)plan->repeats}};
  lg_view to = lg_view_of(&type, call->shared_scratch);
  lg_copy_view(&to, &(lg_view){type, {1, 0}, call->in[0].data});
}

static void run_tasks(const lg_call *call, void (*run_block)(const block *at)) {
  const conv *plan = call->state;
  if (plan->gemm.prepacked_bytes && !plan->prepacked)
    lg_pack_groups(&plan->gemm, call->shared_scratch, call->in[1].data, (size_t)plan->window.groups,
                   plan->group_out);
  bool writes_image = run_block == add_input_gradient;
  if (!plan->tasks || writes_image) memset(call->out.data, 0, lg_bytes(&call->out.type));
  if (plan->repeats > 1 && writes_image) memset(call->shared_scratch, 0, plan->repeated_bytes);
  if (plan->repeats > 1 && !writes_image) repeat_channels(call);
  lg_parallel_for(plan->tasks, run_task, &(job){call, run_block});
  if (plan->repeats > 1 && writes_image) {
    lg_reduce(LG_REDUCE_SUM, call->out.type.dtype, call->out.data, call->shared_scratch, plan->image_elements,
              plan->repeats, 1);
  }
}

lg_status lg_prepare_conv(lg_call *call, const lg_window *window, lg_pool *pool) {
  conv *plan = plan_conv(call, window, false, pool);
  if (!plan) return LG_ERROR_MEMORY;
  if (!plan->tasks || plan->depthwise) return LG_OK;
  bool is_winograd = lg_suits_winograd(window, call->out.type.dtype);
  ptrdiff_t next = (ptrdiff_t)plan->size, out = (ptrdiff_t)plan->out_bytes;
  plan_product(call,
               (lg_gemm){.m = plan->block_pixels,
                         .n = plan->group_out,
                         .k = plan->patch,
                         .a_row = patch_stride(plan),
                         .a_column = next,
                         .b_row = out,
                         .b_column = next,
                         .c_row = out},
               !is_winograd);
  if (!is_winograd) return plan_filter(call, pool);
  plan->winograd_bands = lg_bands_at_once(window);
  plan->tasks = (lg_band_count(window) + plan->winograd_bands - 1) / plan->winograd_bands;
  call->shared_bytes = plan->tasks * lg_channel_parts(window);
  call->worker_bytes = lg_max_size(call->worker_bytes, lg_winograd_scratch_bytes(window));
  return LG_OK;
}

lg_status lg_run_conv(const lg_call *call) {
  const conv *plan = call->state;
  if (plan->winograd_bands) run_winograd(call);
  else run_tasks(call, convolve);
  if (!plan->tasks) lg_finish_range(call, 0, lg_size(&call->out.type), 0);
  return LG_OK;
}

lg_status lg_prepare_conv_input_gradient(lg_call *call, const lg_window *window, lg_pool *pool) {
  conv *plan = plan_conv(call, window, false, pool);
  if (!plan) return LG_ERROR_MEMORY;
  if (!plan->tasks) return LG_OK;
  // Windows overlap, so one image's gradient is never shared.
  if (!plan->pointwise)
    share_pixels(plan, lg_round_up(plan->task_pixels, plan->pixels / (size_t)window->batch));
  if (plan->depthwise) return LG_OK;
  ptrdiff_t next = (ptrdiff_t)plan->size, out = (ptrdiff_t)plan->out_bytes;
  plan_product(call,
               (lg_gemm){.m = plan->block_pixels,
                         .n = plan->patch,
                         .k = plan->group_out,
                         .a_row = out,
                         .a_column = next,
                         .b_row = next,
                         .b_column = out,
                         .c_row = patch_stride(plan)},
               true);
  return plan_filter(call, pool);
}

lg_status lg_run_conv_input_gradient(const lg_call *call) {
  run_tasks(call, add_input_gradient);
  return LG_OK;
}

lg_status lg_prepare_conv_filter_gradient(lg_call *call, const lg_window *window, lg_pool *pool) {
  conv *plan = plan_conv(call, window, true, pool);
  if (!plan) return LG_ERROR_MEMORY;
  if (!plan->tasks) return LG_OK;
  size_t bytes = lg_bytes(&call->out.type);
  size_t partials = lg_min_size(lg_max_size(PARTIAL_BYTES / bytes, MIN_PARTIALS), MAX_PARTIALS);
  if (bytes > SIZE_MAX / 4 / partials) partials = 1;
  share_pixels(plan, plan->task_pixels * ((plan->tasks + partials - 1) / partials));
  call->shared_bytes += (plan->tasks - 1) * bytes;
  ptrdiff_t next = (ptrdiff_t)plan->size, out = (ptrdiff_t)plan->out_bytes;
  plan->span_pixels = plan->block_pixels;
  if (!plan->depthwise) {
    plan_product(call,
                 (lg_gemm){.m = plan->patch,
                           .n = plan->group_out,
                           .k = plan->block_pixels,
                           .a_row = next,
                           .a_column = patch_stride(plan),
                           .b_row = out,
                           .b_column = next,
                           .c_row = out},
                 false);
    size_t depth = plan->gemm.dots ? plan->block_pixels : plan->gemm.depth_block;
    plan->span_pixels = lg_round_up(SPAN_ADDITIONS * depth, plan->block_pixels);
  }
  if (lg_min_size(plan->task_pixels, plan->pixels) > plan->span_pixels) {
    plan->part_offset = lg_round_up(call->worker_bytes, LG_ALIGNMENT);
    call->worker_bytes = plan->part_offset + bytes;
  }
  return LG_OK;
}

lg_status lg_run_conv_filter_gradient(const lg_call *call) {
  const conv *plan = call->state;
  run_tasks(call, add_filter_gradient);
  const lg_type *type = &call->out.type;
  if (plan->tasks > 1)
    lg_add_partials(call->out.data, call->shared_scratch + plan->repeated_bytes, lg_bytes(type),
                    plan->tasks - 1, lg_size(type), type->dtype);
  return LG_OK;
}
