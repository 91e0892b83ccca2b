// A hash table of indices into an array that the caller keeps.
#ifndef LG_BASE_TABLE_H
#define LG_BASE_TABLE_H

#include "base/memory.h"

// All zeros is an empty table.
typedef struct lg_table {
  struct lg_table_entry *entries;
  uint32_t count;
  uint32_t capacity;
} lg_table;

// Mixes bytes into a running hash, which starts at 0.
uint32_t lg_hash(uint32_t hash, const void *bytes, size_t count);

// The index with this hash that `matches` accepts, or -1.
int32_t lg_table_find(const lg_table *table, uint32_t hash, bool (*matches)(const void *key, int32_t index),
                      const void *key);
lg_status lg_table_insert(lg_table *table, uint32_t hash, int32_t index);
void lg_table_free(lg_table *table);

#endif
