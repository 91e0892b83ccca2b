// Each thread's instance needs its own stack in the shared memory.
#include <stdlib.h>

#include "lazygrad.h"

enum { STACK_BYTES = 256 * 1024 };

// Returns the top of a new stack, or NULL. It lasts as long as the engine, and is not counted as live bytes.
LG_API void *lg_new_stack(void) {
  char *bottom = aligned_alloc(16, STACK_BYTES);
  return bottom ? bottom + STACK_BYTES : NULL;
}
