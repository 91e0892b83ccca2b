// A set of unique names, each held by a node or a scope.
#ifndef LG_GRAPH_NAMES_H
#define LG_GRAPH_NAMES_H

#include "base/table.h"

typedef struct lg_name {
  lg_id holder;        // LG_NONE while the name is free
  int32_t last_suffix; // where the search for a free "name_N" starts
  char text[];
} lg_name;

// All zeros is an empty set.
typedef struct lg_names {
  LG_LIST(lg_name *) all;
  lg_table table;
  lg_pool pool;
} lg_names;

lg_name *lg_names_find(const lg_names *names, const char *text);
// The entry for "prefix/text", or for "text" if there is no prefix. Added if it is new.
lg_name *lg_names_entry(lg_names *names, const char *prefix, const char *text);
// `name` if it is free, else the first free one of "name_1", "name_2", ...
lg_name *lg_names_free_variant(lg_names *names, lg_name *name);
void lg_names_free(lg_names *names);

#endif
