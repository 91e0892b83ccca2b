// Lowers Resize, one axis at a time: each new row is an old one, or a weighted sum of those near its position.
// Positions and weights come from sizes alone, so they are worked out when a run is planned.
import type { Node } from "../../index.ts";
import { isFloat } from "../../internal.ts";
import { formatError, Unsupported } from "../errors.ts";
import { type Builder, range, rankOf, type Size } from "./builder.ts";
import { type Call, checkAxis, type Rule, type Rules, requireLength } from "./call.ts";
import { inAnyLayout, toChannelsFirst, toChannelsLast } from "./channels.ts";
import { areSame, product } from "./sizes.ts";
import { countTo } from "./sources.ts";

const MAPPINGS = [
  "half_pixel",
  "half_pixel_symmetric",
  "pytorch_half_pixel",
  "align_corners",
  "asymmetric",
  "tf_half_pixel_for_nn",
  "tf_crop_and_resize",
] as const;

/** What happens to one axis. */
interface Change {
  axis: number;
  from: Size;
  to: Size;
  /** Absent where it is exactly `to / from`. */
  scale?: Size;
  /** The ends of the region of interest, from 0 to 1. */
  region?: Node[];
}

function methodOf(call: Call) {
  const mode = call.choice("mode", ["nearest", "linear", "cubic"]);
  const rounding = call.choice("nearest_mode", ["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"]);
  const antialias = mode !== "nearest" && call.int("antialias", 0) !== 0;
  if (call.opset < 11) return { mode, antialias, mapping: "asymmetric", rounding: "by_scale" } as const;
  return { mode, antialias, mapping: call.choice("coordinate_transformation_mode", MAPPINGS), rounding };
}

type Method = ReturnType<typeof methodOf>;

const real = (b: Builder, size: Size) => b.scalar(size, "float64");

/** An input that is absent if it is empty. */
function listed(call: Call, index: number): Node | undefined {
  const node = call.optional(index);
  return node?.shape?.[0] === 0 ? undefined : node;
}

function byScales(b: Builder, lengths: Size[], scales: Size[]) {
  return scales.map((scale, i) => {
    if (typeof scale === "number" && !(scale > 0)) throw formatError(`a scale is ${scale}`);
    if (typeof scale === "number" && Number.isInteger(scale))
      return { to: product(b, [lengths[i], scale]), scale };
    // In float32, as the scale is, so that 10 times 0.7 is 7.
    const exact = b.multiply(b.scalar(lengths[i], "float32"), b.scalar(scale, "float32"));
    return { to: b.size(b.cast(exact, "int64")), scale };
  });
}

function bySizes(call: Call, b: Builder, lengths: Size[], sizes: Size[]) {
  const policy = call.choice("keep_aspect_ratio_policy", ["stretch", "not_larger", "not_smaller"]);
  if (policy === "stretch") return sizes.map((to) => ({ to }));
  const scale = sizes
    .map((size, i) => b.divide(real(b, size), real(b, lengths[i])))
    .reduce((x, y) => b.apply(policy === "not_larger" ? "minimum" : "maximum", [x, y]));
  return lengths.map((length) => ({
    to: b.size(b.cast(b.add(b.multiply(real(b, length), scale), 0.5), "int64")),
    scale,
  }));
}

function changesOf(call: Call, b: Builder, { mapping }: Method): Change[] {
  const x = call.input(0);
  const axes = call.ints("axes")?.map((axis) => checkAxis(axis, rankOf(x))) ?? range(0, rankOf(x));
  if (new Set(axes).size !== axes.length || !axes.length)
    throw formatError("an axis is repeated, or there is none");
  const [scales, sizes] = [listed(call, call.opset < 11 ? 1 : 2), listed(call, 3)];
  if (scales && sizes) throw formatError("it has both scales and sizes");
  const crops = mapping === "tf_crop_and_resize";
  // The standard's text and its own code disagree on the size that this gives.
  if (crops && !sizes) throw new Unsupported("a region of interest and scales");
  const given = sizes ?? scales;
  const amounts = given
    ? b.sizes(given)
    : (call.attribute("scales", "floats")?.floats ?? call.missing("scales"));
  requireLength(sizes ? "sizes" : "scales", amounts, axes.length);
  const lengths = axes.map((axis) => b.dim(x, axis));
  const ends = crops && b.reshape(b.cast(call.input(1), "float64"), [2, axes.length]);
  const targets = sizes ? bySizes(call, b, lengths, amounts) : byScales(b, lengths, amounts);
  return targets
    .map((target, i): Change => {
      const region = ends ? [0, 1].map((end) => b.gather(b.gather(ends, end), i)) : undefined;
      return { ...target, axis: axes[i], from: lengths[i], region };
    })
    .filter(
      ({ from, to, scale, region }) => region || !(scale === undefined ? areSame(b, from, to) : scale === 1),
    );
}

/** Where each new row lies among the old ones. */
function positionsOf(call: Call, b: Builder, { mapping }: Method, change: Change): Node {
  const [from, to] = [real(b, change.from), real(b, change.to)];
  const rows = b.cast(countTo(b, change.to), "float64");
  const { scale, region } = change;
  // Multiplying first keeps a position exact where it is whole or half. A float32 scale is good only to its precision.
  const shrunk = (x: Node) => {
    if (scale === undefined) return b.divide(b.multiply(x, from), to);
    const dtype = typeof scale === "number" ? (Number.isInteger(scale) ? "float64" : "float32") : scale.dtype;
    return b.cast(b.cast(b.divide(x, real(b, scale)), dtype), "float64");
  };
  const [last, hasSeveral] = [b.subtract(from, 1), b.apply("greater", [to, 1])];
  const spread = (length: Node) =>
    b.divide(b.multiply(rows, last), b.apply("maximum", [b.subtract(length, 1), 1]));
  if (mapping === "asymmetric") return shrunk(rows);
  if (mapping === "align_corners") {
    // Up to opset 26 the standard's cases align with the length before it is rounded down. PyTorch never meant that.
    const isUnrounded = call.opset <= 26 && call.model.producer !== "pytorch" && scale !== undefined;
    return spread(isUnrounded ? b.multiply(from, real(b, scale)) : to);
  }
  if (region) {
    const along = b.where(hasSeveral, spread(to), b.divide(last, 2));
    return b.add(b.multiply(region[0], last), b.multiply(along, b.subtract(region[1], region[0])));
  }
  const centres = shrunk(b.add(rows, 0.5));
  if (mapping === "tf_half_pixel_for_nn") return centres;
  const positions = b.subtract(centres, 0.5);
  if (mapping === "half_pixel_symmetric") return b.add(positions, b.divide(b.subtract(from, shrunk(to)), 2));
  return mapping === "half_pixel" ? positions : b.where(hasSeveral, positions, 0);
}

function rounded(b: Builder, { rounding }: Method, positions: Node, scale: Node): Node {
  if (rounding === "round_prefer_floor") return b.apply("ceil", [b.subtract(positions, 0.5)]);
  if (rounding === "round_prefer_ceil") return b.apply("floor", [b.add(positions, 0.5)]);
  if (rounding !== "by_scale") return b.apply(rounding, [positions]);
  return b.where(b.apply("less", [scale, 1]), b.apply("ceil", [positions]), b.apply("floor", [positions]));
}

/** The weight of a row at this distance. */
function weightAt(call: Call, b: Builder, { mode }: Method, distance: Node): Node {
  if (mode === "linear") return b.apply("relu", [b.subtract(1, distance)]);
  const a = call.float("cubic_coeff_a", -0.75);
  const cubic = ([first, ...rest]: number[]) =>
    rest.reduce((sum, factor) => b.add(b.multiply(sum, distance), factor), real(b, first));
  const far = b.where(b.apply("less", [distance, 2]), cubic([a, -5 * a, 8 * a, -4 * a]), 0);
  return b.where(b.apply("less", [distance, 1]), cubic([a + 2, -a - 3, 0, 1]), far);
}

function resizeAxis(call: Call, b: Builder, method: Method, x: Node, change: Change): Node {
  const { axis, from, to, region } = change;
  const positions = positionsOf(call, b, method, change);
  const scale = change.scale === undefined ? b.divide(real(b, to), real(b, from)) : real(b, change.scale);
  const last = b.subtract(real(b, from), 1);
  const clamped = (rows: Node) => b.apply("clip", [rows, 0, last]);
  const rowsAt = (rows: Node) => b.gather(x, b.cast(clamped(rows), "int32"), axis);
  const alongAxis = (values: Node) => b.expandDims(values, range(axis + 1 - rankOf(x), 0));
  const before = b.apply("floor", [positions]);

  let y: Node;
  if (method.mode === "nearest") y = rowsAt(rounded(b, method, positions, scale));
  else if (method.mode === "linear" && !method.antialias) {
    const share = alongAxis(b.cast(b.subtract(positions, before), x.dtype));
    y = b.add(
      b.multiply(rowsAt(before), b.subtract(1, share)),
      b.multiply(rowsAt(b.apply("ceil", [positions])), share),
    );
  } else {
    const narrowing = method.antialias ? b.apply("minimum", [scale, 1]) : real(b, 1);
    const reach = b.apply("ceil", [b.divide(method.mode === "linear" ? 1 : 2, narrowing)]);
    const offsets = b.apply("range", [], {
      dtype: "float64",
      start: b.subtract(1, reach),
      stop: b.add(reach, 1),
      step: 1,
    });
    const rows = b.add(b.expandDims(before, [1]), offsets);
    const distances = b.multiply(b.apply("abs", [b.subtract(rows, b.expandDims(positions, [1]))]), narrowing);
    let weights = weightAt(call, b, method, distances);
    if (call.int("exclude_outside", 0))
      weights = b.where(b.apply("equal", [rows, clamped(rows)]), weights, 0);
    const total = b.apply("reduce_sum", [weights], { keepDims: true, all: false, axes: [1] });
    const shares = b.cast(b.divide(weights, b.where(b.apply("equal", [total, 0]), 1, total)), x.dtype);
    const terms = b.multiply(rowsAt(rows), alongAxis(shares));
    y = b.apply("reduce_sum", [terms], { keepDims: false, all: false, axes: [axis + 1] });
  }
  if (!region) return y;
  const isInside = alongAxis(b.apply("equal", [positions, clamped(positions)]));
  return b.where(isInside, y, call.float("extrapolation_value", 0));
}

/** Whether the engine's resize2d, which follows PyTorch, does just what a change to an image asks for. */
function suitsEngine({ mode, mapping, rounding, antialias }: Method, { axis, to, scale }: Change): boolean {
  const isWhole = typeof scale === "number" && Number.isInteger(scale);
  if (axis < 2 || antialias || mode === "cubic" || !(isWhole || scale === undefined)) return false;
  if (mode === "nearest") {
    const roundsDown = mapping === "asymmetric" && (rounding === "floor" || rounding === "by_scale");
    // It multiplies by the reciprocal of the scale, which is exact for powers of two.
    return roundsDown && isWhole && Number.isInteger(Math.log2(scale));
  }
  if (mapping === "pytorch_half_pixel") return isWhole || (typeof to === "number" && to > 1);
  return mapping === "half_pixel" || mapping === "align_corners";
}

const resize: Rule = (call, b) => {
  const method = methodOf(call);
  const x = call.input(0);
  if (method.mode !== "nearest" && !isFloat(x.dtype))
    throw new Unsupported(`the mode "${method.mode}" on ${x.dtype}`);
  const changes = changesOf(call, b, method);
  if (rankOf(x) === 4 && changes.length && changes.every((change) => suitsEngine(method, change))) {
    const size = [2, 3].map((axis) => changes.find((change) => change.axis === axis)?.to ?? b.dim(x, axis));
    const settings = {
      bilinear: method.mode === "linear",
      alignCorners: method.mapping === "align_corners",
      size,
    };
    return toChannelsFirst(b, b.apply("resize2d", [toChannelsLast(b, x)], settings));
  }
  return inAnyLayout(b, [x], ([start], axisOf) =>
    changes.reduceRight(
      (y, change) => resizeAxis(call, b, method, y, { ...change, axis: axisOf(change.axis) }),
      start,
    ),
  );
};

export const RESIZE: Rules = { Resize: resize, Upsample: resize };
