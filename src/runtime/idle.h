// Sessions that nobody is using give up their plans and arenas. A program may make a session for every step,
// and until it yields, JavaScript's garbage collector cannot tell the engine that the old ones are gone.
#ifndef LG_RUNTIME_IDLE_H
#define LG_RUNTIME_IDLE_H

#include <stddef.h>

// A place in the order of use. All zeros but `give_up` is not in it yet.
typedef struct lg_holder {
  struct lg_holder *newer, *older;
  size_t bytes;
  void (*give_up)(struct lg_holder *holder); // frees all that can be made again
} lg_holder;

// Makes this the most recently used, which is never asked to give up.
void lg_note_use(lg_holder *holder);
void lg_note_bytes(lg_holder *holder, size_t bytes);
// Has the longest idle give up, until the rest are within the budget.
void lg_trim_idle(void);
void lg_forget_holder(lg_holder *holder);

#endif
