// Deciding which lowered nodes are computed at all, and which share a kernel.
#ifndef LG_RUNTIME_FUSION_H
#define LG_RUNTIME_FUSION_H

#include "runtime/lower.h"

// A group is some elementwise nodes of one shape, and at most one product that feeds them. Only its last
// node, the root, is stored. Every other node is a group of its own.
typedef struct lg_fusion {
  lg_id root;    // of its group, or LG_NONE if nothing needs its value
  lg_id next;    // the next node of its group, or LG_NONE after the root
  lg_id first;   // on a root: where that list begins
  lg_id product; // on a root: the product fused into the group, or LG_NONE
  int32_t slots; // on a root: at least as many as its program needs
  lg_id reader;  // the one group that reads it, if there is just one
  bool is_read;  // by any node
  bool ends_variable;
} lg_fusion;

// One entry for each lowered node, or NULL. The caller frees it.
lg_fusion *lg_fuse(const lg_lowered *lowered);

#endif
