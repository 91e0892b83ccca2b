#include "runtime/values.h"

#include <string.h>

lg_status lg_add_buffer(lg_plan *plan, lg_buffer buffer, int32_t *index) {
  LG_TRY(LG_RESERVE(&plan->buffers, 1));
  // An arena buffer is written by the step being added; the others are there from the start.
  buffer.first = buffer.last = buffer.home == LG_HOME_ARENA ? plan->steps.count : -1;
  *index = plan->buffers.count;
  plan->buffers.items[plan->buffers.count++] = buffer;
  return LG_OK;
}

lg_status lg_place_value(lg_scheduler *scheduler, lg_id id, lg_buffer buffer) {
  const lg_type *type = lg_type_of(scheduler->lowered->graph, id);
  lg_value *value = &scheduler->values[id];
  value->offset = 0;
  memcpy(value->strides, lg_view_of(type, NULL).strides, sizeof value->strides);
  buffer.bytes = type->sparse ? 0 : lg_bytes(type);
  return lg_add_buffer(scheduler->plan, buffer, &value->buffer);
}

lg_view lg_value_view(const lg_scheduler *scheduler, lg_id id) {
  const lg_value *value = &scheduler->values[id];
  const lg_buffer *buffer = &scheduler->plan->buffers.items[value->buffer];
  lg_view view = {.type = *lg_type_of(scheduler->lowered->graph, id)};
  memcpy(view.strides, value->strides, sizeof view.strides);
  if (buffer->home == LG_HOME_CONSTANT) view.data = (char *)buffer->data + value->offset;
  return view;
}

lg_status lg_bind_value(lg_scheduler *scheduler, lg_id id, void **pointer, int32_t until) {
  lg_plan *plan = scheduler->plan;
  const lg_value *value = &scheduler->values[id];
  LG_TRY(LG_RESERVE(&plan->bindings, 1));
  plan->bindings.items[plan->bindings.count++] = (lg_binding){pointer, value->buffer, value->offset};
  lg_buffer *buffer = &plan->buffers.items[value->buffer];
  if (until > buffer->last) buffer->last = until;
  return LG_OK;
}

lg_status lg_read_value(lg_scheduler *scheduler, lg_id id, lg_view *view) {
  *view = lg_value_view(scheduler, id);
  return lg_bind_value(scheduler, id, &view->data, scheduler->plan->steps.count);
}

lg_status lg_write_value(lg_scheduler *scheduler, lg_id id, lg_view *view) {
  LG_TRY(lg_place_value(scheduler, id, (lg_buffer){.home = LG_HOME_ARENA}));
  return lg_read_value(scheduler, id, view);
}
