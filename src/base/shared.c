#include "base/shared.h"

#include <string.h>

#include "base/table.h"

enum { BUCKETS = 1024 };

// The link that points to the entry with this key, or to where it would go.
static lg_shared **link_to(const void *key, size_t key_bytes) {
  static lg_shared *buckets[BUCKETS];
  lg_shared **link = &buckets[lg_hash(0, key, key_bytes) % BUCKETS];
  while (*link && ((*link)->key_bytes != key_bytes || memcmp((*link)->key, key, key_bytes) != 0))
    link = &(*link)->next;
  return link;
}

lg_shared *lg_hold_shared(const void *key, size_t key_bytes) {
  lg_shared *shared = *link_to(key, key_bytes);
  if (!shared) {
    shared = lg_alloc(1, sizeof(lg_shared) + key_bytes);
    if (!shared) return NULL;
    shared->key_bytes = key_bytes;
    memcpy(shared->key, key, key_bytes);
    // Looked up again, since making room for it may have removed other entries.
    *link_to(key, key_bytes) = shared;
  }
  shared->holders++;
  return shared;
}

void lg_release_shared(lg_shared *shared) {
  if (--shared->holders) return;
  *link_to(shared->key, shared->key_bytes) = shared->next;
  lg_free(shared->memory);
  lg_free(shared);
}
