// Hashes of engine state, for tests that a failed call changed nothing.
#ifndef LG_TESTS_FINGERPRINT_H
#define LG_TESTS_FINGERPRINT_H

#include <string.h>

#include "lazygrad.h"

static inline uint64_t mix(uint64_t hash, const void *data, size_t bytes) {
  for (size_t i = 0; i < bytes; i += sizeof hash) {
    uint64_t word = 0;
    if (bytes - i >= sizeof word) memcpy(&word, (const char *)data + i, sizeof word);
    else memcpy(&word, (const char *)data + i, bytes - i);
    hash = (hash ^ (hash >> 29) ^ word) * 0x9e3779b97f4a7c15U + 1;
  }
  return hash;
}

static inline size_t element_bytes(lg_dtype dtype) {
  const size_t bytes[] = {
      [LG_FLOAT32] = 4, [LG_FLOAT64] = 8, [LG_INT32] = 4, [LG_INT64] = 8, [LG_BOOL] = 1, [LG_NO_VALUE] = 0};
  return bytes[dtype];
}

static inline size_t element_count(const lg_type *type) {
  size_t count = 1;
  for (int axis = 0; axis < type->rank; axis++) count *= (size_t)type->dims[axis];
  return count;
}

static inline uint64_t mix_type(uint64_t hash, const lg_type *type) {
  hash = mix(hash, &type->dtype, sizeof type->dtype);
  for (int axis = 0; axis < type->rank; axis++) hash = mix(hash, &type->dims[axis], sizeof(int32_t));
  return hash;
}

// Reads every byte, so a sanitizer also checks that the whole tensor is there.
static inline uint64_t mix_tensor(uint64_t hash, const lg_tensor *tensor) {
  hash = mix_type(hash, &tensor->type);
  if (!tensor->data) return hash;
  size_t element = element_bytes(tensor->type.dtype);
  if (!tensor->type.sparse) return mix(hash, tensor->data, element * element_count(&tensor->type));
  size_t entries = (size_t) * (const int32_t *)tensor->data;
  return mix(hash, (const char *)tensor->data + 8, entries * (element + 2 * sizeof(int32_t)));
}

// Covers the nodes, the variables' values and the random streams.
static inline uint64_t graph_fingerprint(lg_graph *graph) {
  uint64_t hash = 0;
  for (lg_id id = 0; id < lg_graph_size(graph); id++) {
    lg_node_info node;
    if (lg_describe(graph, id, &node) != LG_OK) __builtin_trap();
    hash = mix(hash, node.name, strlen(node.name));
    hash = mix(hash, node.kind, strlen(node.kind));
    hash = mix(hash, node.inputs, (size_t)node.input_count * sizeof(lg_id));
    hash = mix(hash, node.controls, (size_t)node.control_count * sizeof(lg_id));
    hash = mix(hash, node.attributes, (size_t)node.attribute_count * sizeof(double));
    hash = mix_tensor(hash, &node.value);
  }
  for (int32_t i = 0; i < lg_stream_count(graph); i++)
    hash = mix(hash, lg_stream_at(graph, i), sizeof(lg_stream));
  return hash;
}

#endif
