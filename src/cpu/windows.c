#include "cpu/windows.h"

#include "ops/sliding.h"

lg_status lg_prepare_window(lg_call *call, lg_pool *pool) {
  const lg_type *first = &call->in[0].type;
  const lg_type *last = &call->in[call->count - 1].type;
  lg_window window;
  switch (call->kind) {
  case LG_KIND_conv2d:
    LG_TRY(lg_read_conv(call->attributes, first, last, &window));
    return lg_prepare_conv(call, &window, pool);
  case LG_KIND_conv2d_input_gradient:
    LG_TRY(lg_read_conv(call->attributes, last, &call->in[1].type, &window));
    return lg_prepare_conv_input_gradient(call, &window, pool);
  case LG_KIND_conv2d_filter_gradient:
    LG_TRY(lg_read_conv(call->attributes, first, last, &window));
    return lg_prepare_conv_filter_gradient(call, &window, pool);
  default: LG_TRY(lg_read_pool(call->attributes, last, &window)); return lg_prepare_pool(call, &window, pool);
  }
}
