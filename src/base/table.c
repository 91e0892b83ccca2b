#include "base/table.h"

typedef struct lg_table_entry {
  uint32_t hash;
  int32_t index_plus_one; // 0 marks a free entry
} entry;

uint32_t lg_hash(uint32_t hash, const void *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    hash = (hash + ((const uint8_t *)bytes)[i] + 1) * 0x9E3779B1U;
    hash ^= hash >> 15;
  }
  return hash;
}

int32_t lg_table_find(const lg_table *table, uint32_t hash, bool (*matches)(const void *key, int32_t index),
                      const void *key) {
  if (!table->capacity) return -1;
  for (uint32_t probe = hash;; probe++) {
    entry found = table->entries[probe & (table->capacity - 1)];
    int32_t index = found.index_plus_one - 1;
    if (index < 0 || (found.hash == hash && matches(key, index))) return index;
  }
}

static void place(lg_table *table, entry added) {
  uint32_t probe = added.hash;
  while (table->entries[probe & (table->capacity - 1)].index_plus_one) probe++;
  table->entries[probe & (table->capacity - 1)] = added;
  table->count++;
}

lg_status lg_table_insert(lg_table *table, uint32_t hash, int32_t index) {
  // At most half full, so that probes stay short and always end.
  if (table->count >= table->capacity / 2) {
    lg_table grown = {.capacity = table->capacity ? 2 * table->capacity : 16};
    grown.entries = lg_alloc(grown.capacity, sizeof(entry));
    if (!grown.entries) return LG_ERROR_MEMORY;
    for (uint32_t i = 0; i < table->capacity; i++) {
      if (table->entries[i].index_plus_one) place(&grown, table->entries[i]);
    }
    lg_free(table->entries);
    *table = grown;
  }
  place(table, (entry){hash, index + 1});
  return LG_OK;
}

void lg_table_free(lg_table *table) {
  lg_free(table->entries);
  *table = (lg_table){0};
}
