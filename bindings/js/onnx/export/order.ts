// top_k. ONNX breaks ties by the lower index, as we do, but does not say where a NaN goes.
import { isFloat } from "../../internal.ts";
import type { Body, Size, Value } from "./body.ts";

export function topK(b: Body): Value[] {
  const [x, dtype, axis] = [b.inputs[0], b.dtypeOf(0), b.number("axis")];
  const largest = Number(b.number("descending") !== 0);
  const rank = (value: Value, k: Size) => b.opWithOutputs(2, "TopK", [value, b.ints([k])], { axis, largest });
  const take = (value: Value, indices: Value) => b.op("GatherElements", [value, indices], { axis });
  if (!isFloat(dtype)) {
    const [values, indices] = rank(dtype === "bool" ? b.cast(x, "int32") : x, b.size("k"));
    return [dtype === "bool" ? b.cast(values, dtype) : values, b.cast(indices, "int32")];
  }
  // Two stable sorts: by the numbers, and then by being NaN, which keeps the first order within each group.
  const isNan = b.op("IsNaN", [x]);
  const [, byNumber] = rank(b.op("Where", [isNan, b.scalar(0, dtype), x]), b.dim(0, axis));
  const [, byNan] = rank(take(b.cast(isNan, "float32"), byNumber), b.size("k"));
  const indices = take(byNumber, byNan);
  return [take(x, indices), b.cast(indices, "int32")];
}
