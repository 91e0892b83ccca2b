// Deciding which lowered nodes are computed at all, and which share a step.
#ifndef LG_SCHEDULE_FUSION_H
#define LG_SCHEDULE_FUSION_H

#include "schedule/lower.h"

// A group is some elementwise nodes of one shape, and at most one product that feeds them. Only its last
// node, the root, is stored. Every other node is a group of its own.
typedef struct lg_fusion {
  lg_id root;     // of its group, or LG_NONE if nothing needs its value
  lg_id next;     // the next node of its group, or LG_NONE after the root
  lg_id first;    // on a root: where that list begins
  lg_id product;  // on a root: the product fused into the group, or LG_NONE
  int32_t length; // on a root: of that list
  int32_t inputs; // on a root: at least as many as its program has
  lg_id reader;   // the one group that reads it, if there is just one
  bool is_read;   // by any node
  bool is_output; // a result, or a variable's last value
  bool ends_variable;
  bool must_store;
} lg_fusion;

// One entry for each lowered node, or NULL. The caller frees it.
lg_fusion *lg_fuse(const lg_lowered *lowered, double least_plain_bytes);

// An update that no node reads waits until after all other steps, so that the old value has had its last
// reader and can be overwritten.
static inline bool lg_update_waits(const lg_lowered *lowered, const lg_fusion *fusion, lg_id id) {
  const lg_node *node = lg_node_at(lowered->graph, id);
  return fusion[id].ends_variable && !fusion[id].is_read && !lg_is_given(node) &&
         (node->op->flags & (LG_PER_ELEMENT | LG_AMENDS));
}

// Sets `must_store` where a group would keep more memory alive than it saves, and says whether it did.
lg_status lg_cut_groups(const lg_lowered *lowered, lg_fusion *fusion, double spare_bytes, bool *any_cut);

#endif
