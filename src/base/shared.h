// Memory that is found by a key and freed with its last holder. What is derived from a constant, such as its
// packed form, is kept this way, so that all plans of all sessions have one copy between them.
#ifndef LG_BASE_SHARED_H
#define LG_BASE_SHARED_H

#include <stddef.h>

typedef struct lg_shared {
  void *memory; // NULL until a holder allocates it
  struct lg_shared *next;
  size_t holders;
  size_t key_bytes;
  char key[];
} lg_shared;

// Returns NULL on failure.
lg_shared *lg_hold_shared(const void *key, size_t key_bytes);
void lg_release_shared(lg_shared *shared);

#endif
