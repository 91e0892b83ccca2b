// Every op the language offers. The interpreter binds arguments from this table, and the palette,
// completion and the gradient view describe ops from it.
import type { OpEntry, Parameter } from "./types.ts";

/**
 * A row is a name, its parameters, a line of help and the gradient rule. Among the parameters, `x` takes
 * a node, `[xs]` a list of nodes, `p=1` has a default and `p:1` is required, with an example. Those after
 * `|` go in the options object of the JavaScript function.
 */
type Row = [name: string, parameters: string, help: string, gradient?: string];

const REDUCE = "x axis=None | keep_dims=False";
const POOL = 'x window:2 | strides=None padding="valid" dilations=1';
const FLAT = "dx = 0: the output is flat between jumps";

const FAMILIES: Record<string, Row[]> = {
  sources: [
    ["Placeholder", "shape:[None,2] | dtype=None", "An input, fed at each run. None is any size."],
    ["Variable", "value:0.0 | dtype=None trainable=True", "State that lasts between runs: a parameter."],
    ["Constant", "value:1.0 | dtype=None", "A fixed value."],
  ],
  arithmetic: [
    ["add", "a b", "a + b, with broadcasting.", "da = g, db = g, each summed to its input's shape"],
    ["subtract", "a b", "a − b as one node. The - operator builds add and negative.", "da = g, db = −g"],
    ["multiply", "a b", "a × b, element by element.", "da = g · b, db = g · a"],
    ["divide", "a b", "a / b, for floats.", "da = g / b, db = −g · y / b"],
    ["matmul", "a b", "The matrix product a @ b.", "da = g @ bᵀ, db = aᵀ @ g"],
    ["pow", "a b", "a to the power b.", "da = g · b · a^(b−1), db = g · y · log a"],
    ["maximum", "a b", "The larger of each pair.", "g goes to the larger input; a tie shares it"],
    ["minimum", "a b", "The smaller of each pair.", "g goes to the smaller input; a tie shares it"],
    ["floor_divide", "a b", "a // b, rounded down.", "da = db = 0: the output is flat between jumps"],
    ["mod", "a b", "a % b, with the sign of b.", "da = g, db = −g · ⌊a / b⌋"],
  ],
  elementwise: [
    ["negative", "x", "−x.", "dx = −g"],
    ["reciprocal", "x", "1 / x.", "dx = −g · y²"],
    ["abs", "x", "The absolute value.", "dx = g · sign(x)"],
    ["sign", "x", "−1, 0 or 1.", FLAT],
    ["square", "x", "x².", "dx = g · 2x"],
    ["sqrt", "x", "The square root.", "dx = g / 2y"],
    ["exp", "x", "e to the power x.", "dx = g · y"],
    ["log", "x", "The natural logarithm.", "dx = g / x"],
    ["log1p", "x", "log(1 + x), accurate near 0.", "dx = g / (1 + x)"],
    ["sin", "x", "The sine, of radians.", "dx = g · cos x"],
    ["cos", "x", "The cosine, of radians.", "dx = −g · sin x"],
    ["erf", "x", "The error function.", "dx = g · 2/√π · exp(−x²)"],
    ["floor", "x", "Rounds down.", FLAT],
    ["clip", "x low:0.0 high:1.0", "Keeps x between low and high.", "dx = g inside the bounds, else 0"],
    ["cast", 'x dtype:"float32"', "Converts to another dtype.", "dx = g, cast back"],
  ],
  activations: [
    ["sigmoid", "x", "1 / (1 + exp(−x)): squashes into 0 to 1.", "dx = g · y · (1 − y)"],
    ["tanh", "x", "Squashes into −1 to 1.", "dx = g · (1 − y²)"],
    ["relu", "x", "max(x, 0).", "dx = g · step(x)"],
    ["leaky_relu", "x alpha=0.01", "x above 0, alpha · x below.", "dx = g above 0, else g · alpha"],
    ["step", "x", "1 above 0, else 0.", FLAT],
    ["softplus", "x", "log(1 + exp(x)): a smooth relu.", "dx = g · sigmoid(x)"],
    ["gelu", "x", "x · Φ(x), with Φ the normal distribution function.", "dx = g · (Φ(x) + x · φ(x))"],
    ["softmax", "x axis=-1", "Turns scores into probabilities along an axis.", "dx = y · (g − Σ g · y)"],
    ["log_softmax", "x axis=-1", "The logarithm of softmax, computed stably.", "dx = g − exp(y) · Σ g"],
  ],
  reductions: [
    [
      "reduce_sum",
      "x axis=None",
      "Adds up everything, or one axis, which it keeps.",
      "dx = g, broadcast like x",
    ],
    ["sum", REDUCE, "Adds up the given axes, or all.", "dx = g, broadcast like x"],
    ["mean", REDUCE, "The average over the given axes, or all.", "dx = g / n, broadcast like x"],
    ["max", REDUCE, "The largest value.", "g goes to the largest elements, shared equally"],
    ["min", REDUCE, "The smallest value.", "g goes to the smallest elements, shared equally"],
    ["prod", REDUCE, "The product.", "dx = g · the product of the other elements"],
    ["log_sum_exp", REDUCE, "log Σ exp(x), computed stably.", "dx = g · exp(x − y)"],
    ["norm", REDUCE, "The Euclidean length.", "dx = g · x / y"],
    ["normalize", "x axis=None", "Scales to length 1.", "dx = (g − y · Σ g · y) / ‖x‖"],
    ["arg_max", "x axis=None", "The position of the largest value along an axis."],
    ["arg_min", "x axis=None", "The position of the smallest value along an axis."],
  ],
  networks: [
    [
      "softmax_cross_entropy",
      "logits labels",
      "One loss a row, from class scores.",
      "dlogits = g · (softmax(logits) − labels)",
    ],
    [
      "sigmoid_cross_entropy",
      "logits labels",
      "The loss of yes-or-no scores.",
      "dlogits = g · (sigmoid(logits) − labels)",
    ],
    [
      "layer_norm",
      "x axis=-1 | epsilon=1e-5",
      "Gives each row mean 0 and variance 1.",
      "dx = (g − mean(g) − y · mean(g · y)) / σ",
    ],
    [
      "conv2d",
      'x filter | strides=1 padding="valid" dilations=1 groups=1',
      "Slides a [height, width, in, out] filter over [batch, height, width, in] images.",
      "dx = g spread back through the filter, dfilter = x correlated with g",
    ],
    ["max_pool2d", POOL, "The largest value in each window.", "g goes to each window's largest element"],
    ["avg_pool2d", POOL, "The average of each window.", "g is shared equally over each window"],
    [
      "dropout",
      "x rate:0.5 | seed=None",
      "Zeroes a random share, anew each run.",
      "dx = g · mask / (1 − rate)",
    ],
    ["sparse_matmul", "sparse dense", "A sparse matrix times a dense one.", "ddense = sparseᵀ @ g"],
    [
      "sharded_matmul",
      'a b | shards:2 split="rows"',
      'a @ b in pieces, split by "rows", "columns" or "inner".',
    ],
  ],
  layout: [
    [
      "reshape",
      "x shape:[-1]",
      "The same numbers in another shape; −1 is worked out.",
      "dx = g, reshaped like x",
    ],
    ["transpose", "x axes=None", "Reorders the axes; by default reverses them.", "dx = g, transposed back"],
    [
      "slice",
      "x axes:[0] ranges:[[0,1]]",
      "Part of x; also written x[0:1].",
      "dx = g in the slice, 0 elsewhere",
    ],
    ["concat", "[values] axis=0", "Joins along an existing axis.", "each input gets its slice of g"],
    ["stack", "[values] axis=0", "Joins along a new axis.", "each input gets its layer of g"],
    ["split", "x parts:2 axis=0", "A list of pieces: a count, or a list of sizes."],
    ["squeeze", "x axis=None", "Drops axes of size 1.", "dx = g, reshaped like x"],
    ["expand_dims", "x axis:0", "Adds an axis of size 1.", "dx = g, reshaped like x"],
    ["broadcast_to", "x shape:[2,2]", "Repeats x to fill a shape.", "dx = g, summed to the shape of x"],
    [
      "pad",
      "x widths:[[1,1]] value=0",
      "Adds [before, after] cells on each axis.",
      "dx = g without the border",
    ],
    [
      "gather",
      "x indices axis=0",
      "Picks rows by index: an embedding.",
      "dx adds each row of g at its index",
    ],
    ["one_hot", "indices depth:2", "Turns class numbers into rows with a single 1."],
    ["shape_of", "x", "The shape, as int32 values."],
    ["zeros_like", "x", "Zeros in the shape of x."],
    ["ones_like", "x", "Ones in the shape of x."],
    ["sum_to_shape_of", "x like", "Undoes broadcasting by adding up.", "dx = g, broadcast like x"],
    [
      "broadcast_like",
      "x like",
      "Repeats x to the shape of another node.",
      "dx = g, summed to the shape of x",
    ],
  ],
  logic: [
    ["equal", "a b", "a == b, element by element."],
    ["not_equal", "a b", "a != b, element by element."],
    ["less", "a b", "a < b."],
    ["less_equal", "a b", "a <= b."],
    ["greater", "a b", "a > b."],
    ["greater_equal", "a b", "a >= b."],
    ["logical_and", "a b", "a & b, for bools."],
    ["logical_or", "a b", "a | b, for bools."],
    ["logical_not", "x", "~x, for bools."],
    ["is_nan", "x", "True where x is not a number."],
    ["where", "condition a b", "a where the condition holds, else b.", "g goes to the side that was chosen"],
  ],
  random: [
    ["random_normal", "shape:[2,2] | mean=0.0 std=1.0 seed=None", "Normal draws, new at each run."],
    ["random_uniform", "shape:[2,2] | low=0.0 high=1.0 seed=None", "Uniform draws, new at each run."],
  ],
  state: [
    ["assign", "variable value", "Sets a variable when it is run."],
    ["assign_add", "variable value", "Adds to a variable when it is run."],
    ["assign_sub", "variable value", "Subtracts from a variable when it is run."],
    ["group", "[nodes]", "One node that needs all of these."],
    ["identity", "x", "x itself, as a node that can carry control dependencies.", "dx = g"],
    ["stop_gradient", "x", "x, with no gradient flowing back.", "nothing flows back"],
  ],
  training: [
    ["gradients", "y [xs]", "Adds the nodes that compute dy/dx for each x."],
    [
      "minimize",
      "loss rate:0.1",
      "A step of gradient descent: GradientDescentOptimizer(rate).minimize(loss).",
    ],
  ],
};

export interface OpDefinition extends OpEntry {
  /** How many leading parameters the JavaScript function takes by position. */
  positional: number;
}

function readParameter(text: string): Parameter {
  const [, name = "", mark, literal = ""] = /^\[?(\w+)\]?(?:([=:])(.*))?$/.exec(text) ?? [];
  if (!mark) return { name, takes: text.startsWith("[") ? "nodes" : "node" };
  return { name, takes: "value", [mark === "=" ? "default" : "example"]: literal.replaceAll(",", ", ") };
}

function define(family: string, [name, spec, help, gradient]: Row): OpDefinition {
  const words = spec.split(" ");
  const parameters = words.filter((word) => word !== "|").map(readParameter);
  const listed = parameters.map((each) => (each.default ? `${each.name}=${each.default}` : each.name));
  const positional = words.includes("|") ? words.indexOf("|") : words.length;
  const signature = `${name}(${listed.join(", ")})`;
  return { name, family, parameters, positional, signature, help, ...(gradient && { gradient }) };
}

export const catalogue: OpDefinition[] = Object.entries(FAMILIES).flatMap(([family, rows]) =>
  rows.map((row) => define(family, row)),
);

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
    concatenate: "concat",
    clip_by_value: "clip",
    isnan: "is_nan",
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
