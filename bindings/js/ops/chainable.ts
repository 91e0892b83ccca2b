// Every op exported here is a function of the package, and a method of nodes and tensors.
export * from "./elementwise.ts";
export * from "./indexing.ts";
export * from "./layout.ts";
export * from "./matrices.ts";
export * from "./network.ts";
export * from "./order.ts";
export { matmul, type ShardOptions, shard, shardedMatmul } from "./products.ts";
export { dropout, randomCategorical } from "./random.ts";
export * from "./rearrange.ts";
export * from "./reduce.ts";
export * from "./state.ts";
