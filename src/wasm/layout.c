// bindings/js/engine/abi.ts reads these structs by offset. If one changes, the build stops here.
#include "lazygrad.h"

#define SAME(condition) _Static_assert(condition, "update bindings/js/engine/abi.ts to match")
#define AT(type, field, offset) SAME(offsetof(type, field) == (offset))

SAME(LG_MAX_RANK == 12);
SAME(LG_MAX_SHARDS == 1024);
SAME(LG_MAX_CACHED_PLANS == 64);

AT(lg_error, status, 0);
AT(lg_error, node, 4);
AT(lg_error, message, 8);

AT(lg_type, dtype, 0);
AT(lg_type, sparse, 4);
AT(lg_type, rank, 8);
AT(lg_type, dims, 12);
SAME(sizeof(lg_type) == 60);

AT(lg_tensor, type, 0);
AT(lg_tensor, data, 60);
SAME(sizeof(lg_tensor) == 64);

AT(lg_feed, node, 0);
AT(lg_feed, value, 4);
SAME(sizeof(lg_feed) == 68);

AT(lg_stream, key, 0);
AT(lg_stream, counter, 8);

AT(lg_request, graph, 0);
AT(lg_request, fetches, 4);
AT(lg_request, fetch_count, 8);
AT(lg_request, feeds, 12);
AT(lg_request, feed_count, 16);
AT(lg_request, flags, 20);
SAME(sizeof(lg_request) == 24);

AT(lg_kernel_info, name, 0);
AT(lg_kernel_info, nodes, 4);
AT(lg_kernel_info, node_count, 8);
AT(lg_kernel_info, place, 12);
AT(lg_kernel_info, offset, 16);
AT(lg_kernel_info, bytes, 20);
AT(lg_kernel_info, flops, 24);
SAME(sizeof(lg_kernel_info) == 32);

AT(lg_pass_report, replaced, 0);
AT(lg_pass_report, replaced_count, 4);
AT(lg_pass_report, rewrites, 8);
AT(lg_pass_report, operations, 12);
SAME(sizeof(lg_pass_report) == 16);

AT(lg_gradient_report, check.worst, 0);
AT(lg_gradient_report, check.node, 8);
AT(lg_gradient_report, elements, 16);
AT(lg_gradient_report, checked, 24);
AT(lg_gradient_report, kinks, 32);
SAME(sizeof(lg_gradient_report) == 40);

AT(lg_optimizer, method, 0);
AT(lg_optimizer, owner, 4);
AT(lg_optimizer, rate_node, 8);
AT(lg_optimizer, nesterov, 12);
AT(lg_optimizer, rate, 16);
AT(lg_optimizer, momentum, 24);
AT(lg_optimizer, decay, 32);
AT(lg_optimizer, epsilon, 40);
AT(lg_optimizer, weight_decay, 48);
SAME(sizeof(lg_optimizer) == 56);

AT(lg_node_info, name, 0);
AT(lg_node_info, kind, 4);
AT(lg_node_info, attribute_names, 8);
AT(lg_node_info, inputs, 12);
AT(lg_node_info, versions, 16);
AT(lg_node_info, input_count, 20);
AT(lg_node_info, controls, 24);
AT(lg_node_info, control_count, 28);
AT(lg_node_info, attributes, 32);
AT(lg_node_info, attribute_count, 36);
AT(lg_node_info, gradient_of, 40);
AT(lg_node_info, order, 44);
AT(lg_node_info, stream, 48);
AT(lg_node_info, named, 52);
AT(lg_node_info, trainable, 56);
AT(lg_node_info, custom, 60);
AT(lg_node_info, value, 64);
SAME(sizeof(lg_node_info) == 128);

AT(lg_report, plan_id, 0);
AT(lg_report, results, 4);
AT(lg_report, result_count, 8);
AT(lg_report, nodes, 12);
AT(lg_report, evaluated, 16);
AT(lg_report, kernels, 20);
AT(lg_report, kernel_count, 24);
AT(lg_report, peak_bytes, 28);
AT(lg_report, flops, 32);
AT(lg_report, communicated_bytes, 40);

AT(lg_stats, runs, 0);
AT(lg_stats, operations, 8);
AT(lg_stats, gradient_computations, 16);
AT(lg_stats, distributed_operations, 24);
AT(lg_stats, cache_hits, 32);
AT(lg_stats, cache_misses, 40);
