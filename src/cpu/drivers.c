#include "cpu/drivers.h"

#include "cpu/control.h"
#include "cpu/moves.h"
#include "cpu/order.h"
#include "cpu/products.h"
#include "cpu/reduce.h"
#include "cpu/rows.h"
#include "cpu/sources.h"
#include "cpu/windows.h"
#include "ops/ops.h"

// clang-format off
#define LANES(name) [LG_KIND_##name] = {.lanes = &lg_lanes_##name}
#define DRIVER(name, ...) [LG_KIND_##name] = {.run = __VA_ARGS__}
#define REDUCTION(name, which) DRIVER(name, lg_run_reduction, .prepare = lg_prepare_reduction, .variant = (which))
#define ROWS(name) DRIVER(name, lg_run_rows, .prepare = lg_prepare_rows)
#define LINEAR(name) DRIVER(name, lg_run_linear, .prepare = lg_prepare_linear)
#define STRIDED .abilities = LG_READS_STRIDES

// Views have no driver, and neither have composites that their parts compute well enough.
static const lg_driver drivers[LG_KIND_COUNT] = {
    LANES(negative), LANES(abs), LANES(sign), LANES(square), LANES(floor), LANES(relu), LANES(step),
    LANES(reciprocal), LANES(sqrt), LANES(exp), LANES(log), LANES(log1p), LANES(sin), LANES(cos), LANES(tanh),
    LANES(erf), LANES(sigmoid), LANES(softplus), LANES(gelu), LANES(leaky_relu), LANES(clip),
    LANES(round), LANES(expm1), LANES(sinh), LANES(cosh), LANES(silu),
    LANES(tan), LANES(asin), LANES(acos), LANES(atan), LANES(atan2),
    LANES(add), LANES(subtract), LANES(multiply), LANES(divide), LANES(pow), LANES(floor_divide), LANES(mod),
    LANES(maximum), LANES(minimum), LANES(mask), LANES(add_flushing), LANES(dropout),
    LANES(sigmoid_cross_entropy),
    LANES(is_nan), LANES(equal), LANES(not_equal), LANES(less), LANES(less_equal), LANES(greater),
    LANES(greater_equal), LANES(logical_and), LANES(logical_or), LANES(logical_not), LANES(where),
    [LG_KIND_cast] = {.lanes = lg_lanes_cast},

    DRIVER(matmul, lg_run_matmul, .prepare = lg_prepare_matmul, .abilities = LG_READS_STRIDES | LG_TAKES_EPILOGUE),
    DRIVER(sparse_matmul, lg_run_sparse_matmul, .prepare = lg_prepare_sparse_matmul),
    DRIVER(attention, lg_run_attention, .prepare = lg_prepare_attention, STRIDED),
    DRIVER(attention_gradient, lg_run_attention, .prepare = lg_prepare_attention, STRIDED),
    LINEAR(cholesky), LINEAR(triangular_solve), LINEAR(solve), LINEAR(inverse), LINEAR(log_det),

    DRIVER(conv2d, lg_run_conv, .prepare = lg_prepare_window, .abilities = LG_TAKES_EPILOGUE),
    DRIVER(conv2d_input_gradient, lg_run_conv_input_gradient, .prepare = lg_prepare_window),
    DRIVER(conv2d_filter_gradient, lg_run_conv_filter_gradient, .prepare = lg_prepare_window),
    DRIVER(max_pool2d, lg_run_max_pool, .prepare = lg_prepare_window),
    DRIVER(max_pool2d_gradient, lg_run_max_pool_gradient, .prepare = lg_prepare_window),
    DRIVER(max_pool2d_select, lg_run_max_pool_select, .prepare = lg_prepare_window),
    DRIVER(avg_pool2d, lg_run_avg_pool, .prepare = lg_prepare_window),
    DRIVER(avg_pool2d_gradient, lg_run_avg_pool_gradient, .prepare = lg_prepare_window),

    REDUCTION(reduce_sum, LG_REDUCE_SUM),
    REDUCTION(sum_to_shape, LG_REDUCE_SUM),
    REDUCTION(prod, LG_REDUCE_PROD),
    REDUCTION(mean, LG_REDUCE_MEAN),
    REDUCTION(norm, LG_REDUCE_NORM),
    REDUCTION(log_sum_exp, LG_REDUCE_LOG_SUM_EXP),
    REDUCTION(max, LG_REDUCE_MAX),
    REDUCTION(min, LG_REDUCE_MIN),
    REDUCTION(arg_max, LG_REDUCE_ARG_MAX),
    REDUCTION(arg_min, LG_REDUCE_ARG_MIN),
    DRIVER(prod_gradient, lg_run_prod_gradient, .prepare = lg_prepare_prod_gradient),
    DRIVER(cum_sum, lg_run_running), DRIVER(cum_prod, lg_run_running), DRIVER(linear_recurrence, lg_run_running),
    DRIVER(all_reduce, lg_run_all_reduce, .prepare = lg_prepare_all_reduce, STRIDED),

    ROWS(softmax), ROWS(log_softmax), ROWS(softmax_gradient), ROWS(softmax_cross_entropy),
    ROWS(softmax_cross_entropy_gradient), ROWS(layer_norm), ROWS(layer_norm_gradient),

    DRIVER(concat, lg_run_join, STRIDED),
    DRIVER(stack, lg_run_join, STRIDED),
    DRIVER(all_gather, lg_run_join, STRIDED),
    DRIVER(pad, lg_run_pad, STRIDED),
    DRIVER(pad_gradient, lg_run_pad, STRIDED),
    DRIVER(slice_gradient, lg_run_into_view, STRIDED),
    DRIVER(split_gradient, lg_run_into_view, STRIDED),
    DRIVER(add_into_view, lg_run_add_into_view),
    DRIVER(gather, lg_run_gather),
    DRIVER(scatter_add, lg_run_scatter, .prepare = lg_prepare_scatter),
    DRIVER(scatter_into, lg_run_scatter, .prepare = lg_prepare_scatter),
    DRIVER(index_add, lg_run_scatter, .prepare = lg_prepare_scatter),
    DRIVER(update_slice, lg_run_update_slice),
    DRIVER(one_hot, lg_run_one_hot),
    DRIVER(top_k, lg_run_top_k, .prepare = lg_prepare_top_k),
    DRIVER(take_along_axis, lg_run_take_along_axis),
    DRIVER(scatter_along_axis, lg_run_scatter_along_axis, .prepare = lg_prepare_scatter_along_axis),

    DRIVER(range, lg_run_range),
    DRIVER(shape_of, lg_run_shape_of),
    DRIVER(size_of, lg_run_size_of),
    DRIVER(zeros_like, lg_run_fill),
    DRIVER(ones_like, lg_run_fill),
    DRIVER(random_uniform, lg_run_draws),
    DRIVER(random_normal, lg_run_draws),
    DRIVER(custom, lg_run_custom, .prepare = lg_prepare_custom),
    DRIVER(cond, lg_run_cond),
    DRIVER(scan, lg_run_loop),
    DRIVER(while_loop, lg_run_loop),
};
// clang-format on

const lg_driver *lg_driver_of(int32_t kind) {
  return &drivers[kind];
}

lg_lanes lg_lanes_of(int32_t kind, lg_dtype result, lg_dtype operands) {
  return drivers[kind].lanes[kind == LG_KIND_cast ? result : 0][operands];
}

const lg_target *lg_cpu_target(void) {
  _Static_assert((int)LG_PROGRAM_MAX_SLOTS >= (int)LG_MOST_SLOTS, "a schedule's programs must fit");
  static uint8_t abilities[LG_KIND_COUNT];
  static const lg_target target = {abilities, LG_ALIGNMENT, LG_MOST_SLOTS, LG_MOST_SLOTS, true};
  for (int32_t kind = 0; kind < LG_KIND_COUNT; kind++) {
    abilities[kind] =
        drivers[kind].abilities | (drivers[kind].lanes || drivers[kind].run ? LG_HAS_KERNEL : 0);
  }
  return &target;
}
