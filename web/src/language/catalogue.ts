// Every op the language offers. The interpreter binds arguments from this table, and the palette,
// completion and the gradient view describe ops from it. An op that is not named here is offered all the same,
// as its wrapper and its signature describe it.
import type { Signature } from "#signatures";
import type { OpEntry, OptimizerName, Parameter } from "./types.ts";
import { signatureOf, WRAPPED } from "./wrappers.ts";

const REDUCE = "x axis=None | keep_dims=False";
const RUNNING = "x axis=0 | exclusive=False reverse=False";
const POOL = 'x window:2 | strides=None padding="valid" dilations=1';

/**
 * Parameters that no wrapper gives, or that have other names, defaults or examples here. `x` takes a node,
 * `[xs]` a list of nodes, `p=1` has a default and `p:1` is required, with an example. Those after `|` go in
 * the options object of the JavaScript function.
 */
const PARAMETERS: Record<string, string> = {
  Placeholder: "shape:[None,2] | dtype=None default=None",
  Variable: "value:0.0 | dtype=None trainable=True",
  Constant: "value:1.0 | dtype=None",
  clip: "x low:0.0 high:1.0",
  cast: 'x dtype:"float32"',
  gelu: "x | approximate=False",
  sum: REDUCE,
  mean: REDUCE,
  max: REDUCE,
  min: REDUCE,
  prod: REDUCE,
  log_sum_exp: REDUCE,
  norm: REDUCE,
  variance: `${REDUCE} correction=0`,
  std: `${REDUCE} correction=0`,
  any: REDUCE,
  all: REDUCE,
  cum_sum: RUNNING,
  cum_prod: RUNNING,
  sort: "x axis=-1 | descending=False",
  arg_sort: "x axis=-1 | descending=False",
  normalize: "x axis=None",
  arg_max: "x axis=None",
  arg_min: "x axis=None",
  conv2d: 'x filter | strides=1 padding="valid" dilations=1 groups=1',
  conv2d_transpose: 'x filter | strides=1 padding="valid" dilations=1 groups=1 output_padding=0',
  resize2d: 'x size:[8,8] | method="nearest" align_corners=False',
  einsum: 'equation:"ij,jk->ik" [operands]',
  triangular_solve: "a b | lower=True",
  max_pool2d: POOL,
  avg_pool2d: POOL,
  dropout: "x rate:0.5 | seed=None",
  sparse_matmul: "sparse dense",
  sharded_matmul: 'a b | shards:2 split="rows"',
  reshape: "x shape:[-1]",
  slice: "x axes:[0] ranges:[[0,1]]",
  concat: "[values] axis=0",
  stack: "[values] axis=0",
  split: "x parts:2 axis=0",
  squeeze: "x axis=None",
  expand_dims: "x axis:0",
  broadcast_to: "x shape:[2,2]",
  pad: "x widths:[[1,1]] value=0",
  tile: "x repeats:[2]",
  flip: "x axis=None",
  take_along_axis: "x indices axis:-1",
  update_slice: "x update axis:0 start",
  one_hot: "indices depth:2",
  shape_of: "x",
  zeros_like: "x",
  ones_like: "x",
  sum_to_shape_of: "x like",
  random_normal: "shape:[2,2] | mean=0.0 std=1.0 seed=None",
  truncated_normal: "shape:[2,2] | mean=0.0 std=1.0 seed=None",
  random_integer: "shape:[2,2] | high:10 low=0 seed=None",
  random_uniform: "shape:[2,2] | low=0.0 high=1.0 seed=None",
  group: "[nodes]",
  gradients: "y [xs]",
  minimize: "loss rate:0.1",
};

/** Words for a student: a line of help, and the gradient rule. */
type Row = [name: string, help: string, gradient?: string];

const FLAT = "dx = 0: the output is flat between jumps";

const FAMILIES: Record<string, Row[]> = {
  sources: [
    ["Placeholder", "An input, fed at each run. None is any size."],
    ["Variable", "State that lasts between runs: a parameter."],
    ["Constant", "A fixed value."],
  ],
  arithmetic: [
    ["add", "a + b, with broadcasting.", "da = g, db = g, each summed to its input's shape"],
    ["subtract", "a − b as one node. The - operator builds add and negative.", "da = g, db = −g"],
    ["multiply", "a × b, element by element.", "da = g · b, db = g · a"],
    ["divide", "a / b, for floats.", "da = g / b, db = −g · y / b"],
    ["matmul", "The matrix product a @ b.", "da = g @ bᵀ, db = aᵀ @ g"],
    ["pow", "a to the power b.", "da = g · b · a^(b−1), db = g · y · log a"],
    ["maximum", "The larger of each pair.", "g goes to the larger input; a tie shares it"],
    ["minimum", "The smaller of each pair.", "g goes to the smaller input; a tie shares it"],
    ["floor_divide", "a // b, rounded down.", "da = db = 0: the output is flat between jumps"],
    ["mod", "a % b, with the sign of b.", "da = g, db = −g · ⌊a / b⌋"],
  ],
  elementwise: [
    ["negative", "−x.", "dx = −g"],
    ["reciprocal", "1 / x.", "dx = −g · y²"],
    ["abs", "The absolute value.", "dx = g · sign(x)"],
    ["sign", "−1, 0 or 1.", FLAT],
    ["square", "x².", "dx = g · 2x"],
    ["sqrt", "The square root.", "dx = g / 2y"],
    ["rsqrt", "1 / √x.", "dx = −g · y³ / 2"],
    ["exp", "e to the power x.", "dx = g · y"],
    ["expm1", "exp(x) − 1, accurate near 0.", "dx = g · exp x"],
    ["log", "The natural logarithm.", "dx = g / x"],
    ["log1p", "log(1 + x), accurate near 0.", "dx = g / (1 + x)"],
    ["erf", "The error function.", "dx = g · 2/√π · exp(−x²)"],
    ["floor", "Rounds down.", FLAT],
    ["ceil", "Rounds up.", FLAT],
    ["round", "Rounds to the nearest, and a half to even.", FLAT],
    ["clip", "Keeps x between low and high.", "dx = g inside the bounds, else 0"],
    ["cast", "Converts to another dtype.", "dx = g, cast back"],
  ],
  trigonometry: [
    ["sin", "The sine, of radians.", "dx = g · cos x"],
    ["cos", "The cosine, of radians.", "dx = −g · sin x"],
    ["tan", "The tangent, of radians.", "dx = g · (1 + y²)"],
    ["asin", "The angle that has this sine.", "dx = g / √(1 − x²)"],
    ["acos", "The angle that has this cosine.", "dx = −g / √(1 − x²)"],
    ["atan", "The angle that has this tangent.", "dx = g / (1 + x²)"],
    [
      "atan2",
      "The angle of the point (x, y).",
      "for atan2(a, b): da = g · b / (a² + b²), db = −g · a / (a² + b²)",
    ],
    ["sinh", "The hyperbolic sine.", "dx = g · cosh x"],
    ["cosh", "The hyperbolic cosine.", "dx = g · sinh x"],
  ],
  activations: [
    ["sigmoid", "1 / (1 + exp(−x)): squashes into 0 to 1.", "dx = g · y · (1 − y)"],
    ["tanh", "Squashes into −1 to 1.", "dx = g · (1 − y²)"],
    ["relu", "max(x, 0).", "dx = g · step(x)"],
    ["leaky_relu", "x above 0, alpha · x below.", "dx = g above 0, else g · alpha"],
    ["elu", "x above 0, alpha · (exp(x) − 1) below.", "dx = g above 0, else g · alpha · exp x"],
    ["silu", "x · sigmoid(x).", "dx = g · (y + sigmoid(x) · (1 − y))"],
    ["step", "1 above 0, else 0.", FLAT],
    ["softplus", "log(1 + exp(x)): a smooth relu.", "dx = g · sigmoid(x)"],
    ["gelu", "x · Φ(x), with Φ the normal distribution function.", "dx = g · (Φ(x) + x · φ(x))"],
    ["softmax", "Turns scores into probabilities along an axis.", "dx = y · (g − Σ g · y)"],
    ["log_softmax", "The logarithm of softmax, computed stably.", "dx = g − exp(y) · Σ g"],
  ],
  reductions: [
    ["reduce_sum", "Adds up everything, or one axis, which it keeps.", "dx = g, broadcast like x"],
    ["sum", "Adds up the given axes, or all.", "dx = g, broadcast like x"],
    ["mean", "The average over the given axes, or all.", "dx = g / n, broadcast like x"],
    ["max", "The largest value.", "g goes to the largest elements, shared equally"],
    ["min", "The smallest value.", "g goes to the smallest elements, shared equally"],
    ["prod", "The product.", "dx = g · the product of the other elements"],
    ["log_sum_exp", "log Σ exp(x), computed stably.", "dx = g · exp(x − y)"],
    ["norm", "The Euclidean length.", "dx = g · x / y"],
    ["normalize", "Scales to length 1.", "dx = (g − y · Σ g · y) / ‖x‖"],
    [
      "variance",
      "The mean of the squared distances from the mean.",
      "dx = g · 2 (x − mean) / (n − correction)",
    ],
    ["std", "The square root of the variance.", "dx = g · (x − mean) / ((n − correction) · y)"],
    ["any", "Whether any element is true."],
    ["all", "Whether every element is true."],
    ["cum_sum", "The running sum along an axis.", "dx = the running sum of g, from the other end"],
    ["cum_prod", "The running product along an axis.", "dx = Σ g · the other factors of each product"],
    ["arg_max", "The position of the largest value along an axis."],
    ["arg_min", "The position of the smallest value along an axis."],
  ],
  networks: [
    [
      "softmax_cross_entropy",
      "One loss a row, from class scores.",
      "dlogits = g · (softmax(logits) − labels)",
    ],
    ["sigmoid_cross_entropy", "The loss of yes-or-no scores.", "dlogits = g · (sigmoid(logits) − labels)"],
    [
      "attention",
      "softmax(scale · q @ kᵀ) @ v. A bool mask keeps where it is true, and causal hides later keys.",
      "with p the softmax: dv = pᵀ @ g, ds = softmax's rule on g @ vᵀ, dq = scale · ds @ k, dk = scale · dsᵀ @ q",
    ],
    ["rms_norm", "Gives each row a mean square of 1.", "dx = (g − y · mean(g · y)) / √(mean(x²) + epsilon)"],
    ["layer_norm", "Gives each row mean 0 and variance 1.", "dx = (g − mean(g) − y · mean(g · y)) / σ"],
    [
      "conv2d",
      "Slides a [height, width, in, out] filter over [batch, height, width, in] images.",
      "dx = g spread back through the filter, dfilter = x correlated with g",
    ],
    [
      "conv2d_transpose",
      "Enlarges images by spreading each pixel through a [height, width, out, in] filter.",
      "dx = conv2d(g, filter), dfilter = g correlated with x",
    ],
    [
      "resize2d",
      'Scales images to [height, width], by "nearest" or "bilinear".',
      "each pixel of g goes back to those it came from",
    ],
    ["max_pool2d", "The largest value in each window.", "g goes to each window's largest element"],
    ["avg_pool2d", "The average of each window.", "g is shared equally over each window"],
    ["dropout", "Zeroes a random share, anew each run.", "dx = g · mask / (1 − rate)"],
    ["sparse_matmul", "A sparse matrix times a dense one.", "ddense = sparseᵀ @ g"],
    ["sharded_matmul", 'a @ b in pieces, split by "rows", "columns" or "inner".'],
  ],
  matrices: [
    [
      "einsum",
      "A sum of products, with a letter for each axis.",
      "each input's gradient is the einsum of g and the others",
    ],
    ["solve", "The y with a @ y = b.", "db = solve(aᵀ, g), da = −db @ yᵀ"],
    [
      "triangular_solve",
      "solve, from one triangle of a.",
      "db = solve(aᵀ, g), da = that triangle of −db @ yᵀ",
    ],
    ["inverse", "The inverse matrix.", "da = −yᵀ @ g @ yᵀ"],
    ["log_det", "The logarithm of the absolute determinant.", "da = g · inverse(a)ᵀ"],
    [
      "cholesky",
      "The lower triangular y with y @ yᵀ = a.",
      "da = y⁻ᵀ @ s @ y⁻¹ / 2, where s mirrors the lower triangle of yᵀ @ g",
    ],
  ],
  layout: [
    ["reshape", "The same numbers in another shape; −1 is worked out.", "dx = g, reshaped like x"],
    ["transpose", "Reorders the axes; by default reverses them.", "dx = g, transposed back"],
    ["slice", "Part of x; also written x[0:1].", "dx = g in the slice, 0 elsewhere"],
    ["concat", "Joins along an existing axis.", "each input gets its slice of g"],
    ["stack", "Joins along a new axis.", "each input gets its layer of g"],
    ["split", "A list of pieces: a count, or a list of sizes."],
    ["squeeze", "Drops axes of size 1.", "dx = g, reshaped like x"],
    ["expand_dims", "Adds an axis of size 1.", "dx = g, reshaped like x"],
    ["broadcast_to", "Repeats x to fill a shape.", "dx = g, summed to the shape of x"],
    [
      "pad",
      'Adds [before, after] cells on each axis: a value, "reflect", "edge" or "wrap".',
      "dx = g without the border",
    ],
    ["flatten", "Merges an axis and all later ones.", "dx = g, reshaped like x"],
    ["unstack", "A list of the layers along an axis."],
    ["tile", "Repeats x along each axis.", "dx = the sum of g over the copies"],
    ["flip", "Reverses the given axes, or all.", "dx = g, flipped back"],
    ["roll", "Shifts along an axis, round the end.", "dx = g, rolled back"],
    ["tril", "Keeps the lower triangle of each matrix.", "dx = tril(g)"],
    ["triu", "Keeps the upper triangle of each matrix.", "dx = triu(g)"],
    ["diagonal", "The diagonal of each matrix.", "dx = g on the diagonal, 0 elsewhere"],
    ["diag", "A matrix with x on its diagonal.", "dx = diagonal(g)"],
  ],
  indexing: [
    ["gather", "Picks rows by index: an embedding.", "dx adds each row of g at its index"],
    [
      "take_along_axis",
      "Picks from each line by indices of its own.",
      "dx adds each element of g at its index",
    ],
    ["scatter_add", "Adds rows to x at the given indices."],
    ["update_slice", "x with a part of one axis overwritten.", "dupdate = that part of g, dx = the rest"],
    ["one_hot", "Turns class numbers into rows with a single 1."],
  ],
  order: [
    ["sort", "Puts each line in order.", "dx = g, put back in the order of x"],
    ["arg_sort", "The positions that would put each line in order."],
    ["top_k", "The k largest of each line: values and indices.", "g goes to the elements that were chosen"],
  ],
  shapes: [
    ["shape_of", "The shape, as int32 values."],
    ["zeros_like", "Zeros in the shape of x."],
    ["ones_like", "Ones in the shape of x."],
    ["sum_to_shape_of", "Undoes broadcasting by adding up.", "dx = g, broadcast like x"],
    ["broadcast_like", "Repeats x to the shape of another node.", "dx = g, summed to the shape of x"],
  ],
  logic: [
    ["equal", "a == b, element by element."],
    ["not_equal", "a != b, element by element."],
    ["less", "a < b."],
    ["less_equal", "a <= b."],
    ["greater", "a > b."],
    ["greater_equal", "a >= b."],
    ["logical_and", "a & b, for bools."],
    ["logical_or", "a | b, for bools."],
    ["logical_xor", "True where exactly one is, for bools."],
    ["logical_not", "~x, for bools."],
    ["is_nan", "True where x is not a number."],
    ["is_finite", "True where x is neither infinite nor NaN."],
    ["where", "a where the condition holds, else b.", "g goes to the side that was chosen"],
  ],
  random: [
    ["random_normal", "Normal draws, new at each run."],
    ["random_uniform", "Uniform draws, new at each run."],
    ["truncated_normal", "Normal draws within two deviations of the mean."],
    ["random_integer", "Whole numbers from low up to but not including high."],
    ["random_categorical", "Draws a class for each row of logits."],
  ],
  state: [
    ["assign", "Sets a variable when it is run."],
    ["assign_add", "Adds to a variable when it is run."],
    ["assign_sub", "Subtracts from a variable when it is run."],
    ["group", "One node that needs all of these."],
    ["identity", "x itself, as a node that can carry control dependencies.", "dx = g"],
    ["stop_gradient", "x, with no gradient flowing back.", "nothing flows back"],
  ],
  training: [
    ["gradients", "Adds the nodes that compute dy/dx for each x."],
    ["minimize", "A step of gradient descent: GradientDescentOptimizer(rate).minimize(loss)."],
  ],
};

export interface OpDefinition extends OpEntry {
  /** How many leading parameters the JavaScript function takes by position. */
  positional: number;
  /** The signature of the kind of node that it makes. */
  kind: Signature | undefined;
  /** It makes a node even of arrays. */
  needsGraph: boolean;
}

function readParameter(text: string): Parameter {
  const [, name = "", mark, literal = ""] = /^\[?(\w+)\]?(?:([=:])(.*))?$/.exec(text) ?? [];
  if (!mark) return { name, takes: text.startsWith("[") ? "nodes" : "node" };
  return { name, takes: "value", [mark === "=" ? "default" : "example"]: literal.replaceAll(",", ", ") };
}

function define(family: string, [name, help, gradient]: Row): OpDefinition {
  const wrapped = WRAPPED.get(name);
  const words = (PARAMETERS[name] ?? wrapped?.parameters ?? "").split(" ");
  const parameters = words.filter((word) => word !== "|").map(readParameter);
  const listed = parameters.map((each) => (each.default ? `${each.name}=${each.default}` : each.name));
  const positional = words.includes("|") ? words.indexOf("|") : words.length;
  const signature = `${name}(${listed.join(", ")})`;
  const traits = {
    kind: signatureOf(name),
    needsGraph: family === "state" || (wrapped?.needsGraph ?? false),
  };
  return { name, family, parameters, positional, signature, help, ...traits, ...(gradient && { gradient }) };
}

const worded = Object.entries(FAMILIES).flatMap(([family, rows]) => rows.map((row) => define(family, row)));
const unworded = [...WRAPPED].filter(([name]) => !worded.some((op) => op.name === name));

export const catalogue: OpDefinition[] = [
  ...worded,
  ...unworded.map(([name, { family, help }]) => define(family, [name, help])),
];

/** Other spellings, from NumPy and TensorFlow, of ops in the catalogue. */
export const OP_ALIASES = new Map(
  Object.entries({
    placeholder: "Placeholder",
    variable: "Variable",
    constant: "Constant",
    sub: "subtract",
    mul: "multiply",
    div: "divide",
    neg: "negative",
    dot: "matmul",
    power: "pow",
    absolute: "abs",
    reduce_mean: "mean",
    reduce_max: "max",
    reduce_min: "min",
    reduce_prod: "prod",
    reduce_logsumexp: "log_sum_exp",
    logsumexp: "log_sum_exp",
    argmax: "arg_max",
    argmin: "arg_min",
    argsort: "arg_sort",
    concatenate: "concat",
    clip_by_value: "clip",
    isnan: "is_nan",
    isfinite: "is_finite",
    arcsin: "asin",
    arccos: "acos",
    arctan: "atan",
    arctan2: "atan2",
    is_na_n: "is_nan",
    max_pool_2d: "max_pool2d",
    avg_pool_2d: "avg_pool2d",
    softmax_cross_entropy_with_logits: "softmax_cross_entropy",
    softmax_cross_entropy_with_logits_v2: "softmax_cross_entropy",
    sparse_softmax_cross_entropy_with_logits: "softmax_cross_entropy",
    sigmoid_cross_entropy_with_logits: "sigmoid_cross_entropy",
  }),
);

/** Other spellings of keyword arguments, each with the parameters it may stand for. */
const KEYWORD_ALIASES = new Map(
  Object.entries({
    axes: ["axis"],
    axis: ["axes"],
    dim: ["axis"],
    reduction_indices: ["axis"],
    perm: ["axes"],
    keepdims: ["keep_dims"],
    stddev: ["std"],
    loc: ["mean"],
    scale: ["std"],
    minval: ["low"],
    maxval: ["high"],
    initial_value: ["value"],
    count_or_sizes: ["parts"],
    filters: ["filter"],
    ksize: ["window"],
    g: ["x"],
    n: ["N"],
    value: ["fill_value"],
    lr: ["rate"],
    learning_rate: ["rate"],
    feed_dict: ["feeds"],
    var_list: ["variables"],
    wrt: ["xs"],
    loss: ["y"],
    size: ["shape"],
    use_nesterov: ["nesterov"],
  }),
);

/** The parameter among `names` that a keyword argument sets. */
export function resolveKeyword(keyword: string, names: string[]): string | undefined {
  return [keyword, ...(KEYWORD_ALIASES.get(keyword) ?? [])].find((name) => names.includes(name));
}

export const OPERATOR_OPS = new Map(
  Object.entries({
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "@": "matmul",
    "**": "pow",
    "//": "floor_divide",
    "%": "mod",
    "&": "logical_and",
    "|": "logical_or",
    "==": "equal",
    "!=": "not_equal",
    "<": "less",
    "<=": "less_equal",
    ">": "greater",
    ">=": "greater_equal",
  }),
);

const BY_NAME = new Map(catalogue.map((op) => [op.name, op]));

export function findOp(name: string): OpDefinition | undefined {
  return BY_NAME.get(OP_ALIASES.get(name) ?? name);
}

/** The gradient rule of a node's kind, in terms of its output y and the gradient g that arrives there. */
export function gradientRule(kind: string): string | undefined {
  return findOp(kind === "sum_to_shape" ? "sum_to_shape_of" : kind)?.gradient;
}

/** Control flow and the transforms. */
export const CONTROL_FUNCTIONS = "cond scan while_loop jvp jacobian hessian vmap recompute".split(" ");

export const OPTIMIZERS: readonly OptimizerName[] = [
  "GradientDescentOptimizer",
  "MomentumOptimizer",
  "RMSPropOptimizer",
  "AdamOptimizer",
];
