#include "base/parallel.h"

int lg_thread_count(void) {
  return 1;
}

void lg_parallel_for(size_t count, lg_task task, const void *context) {
  for (size_t index = 0; index < count; index++) task(context, index, 0);
}
