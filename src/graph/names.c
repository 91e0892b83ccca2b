#include "graph/names.h"

#include <string.h>

enum { SUFFIX_BYTES = 16 };

typedef struct lookup {
  const lg_names *names;
  const char *text;
} lookup;

static bool has_text(const void *key, int32_t index) {
  const lookup *wanted = key;
  return strcmp(wanted->names->all.items[index]->text, wanted->text) == 0;
}

static uint32_t hash_of(const char *text) {
  return lg_hash(0, text, strlen(text));
}

lg_name *lg_names_find(const lg_names *names, const char *text) {
  int32_t index = lg_table_find(&names->table, hash_of(text), has_text, &(lookup){names, text});
  return index < 0 ? NULL : names->all.items[index];
}

static lg_name *intern(lg_names *names, const char *text) {
  lg_name *name = lg_names_find(names, text);
  if (name) return name;
  size_t length = strlen(text);
  if (length > LG_MAX_NAME_BYTES) {
    lg_set_error(LG_ERROR_LIMIT, "a name, with its scopes, is over the limit of %d bytes", LG_MAX_NAME_BYTES);
    return NULL;
  }
  if (LG_RESERVE(&names->all, 1)) return NULL;
  name = lg_pool_alloc(&names->pool, 1, sizeof(lg_name) + length + 1);
  if (!name || lg_table_insert(&names->table, hash_of(text), names->all.count)) return NULL;
  *name = (lg_name){.holder = LG_NONE, .last_suffix = 1};
  memcpy(name->text, text, length + 1);
  names->all.items[names->all.count++] = name;
  return name;
}

lg_name *lg_names_entry(lg_names *names, const char *prefix, const char *text) {
  if (!text || !*text) {
    lg_set_error(LG_ERROR_ARGUMENT, "a name cannot be empty");
    return NULL;
  }
  if (!prefix) return intern(names, text);
  char full[LG_MAX_NAME_BYTES + SUFFIX_BYTES];
  lg_format(full, sizeof full, "%s/%s", prefix, text);
  return intern(names, full);
}

lg_name *lg_names_free_variant(lg_names *names, lg_name *name) {
  if (!name || name->holder == LG_NONE) return name;
  for (;; name->last_suffix++) {
    char text[LG_MAX_NAME_BYTES + SUFFIX_BYTES];
    lg_format(text, sizeof text, "%s_%d", name->text, name->last_suffix);
    lg_name *variant = intern(names, text);
    if (!variant || variant->holder == LG_NONE) return variant;
  }
}

void lg_names_free(lg_names *names) {
  lg_free((void *)names->all.items);
  lg_table_free(&names->table);
  lg_pool_free(&names->pool);
}
