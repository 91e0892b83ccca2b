// The tensorflow module, which is TensorFlow 1.
import { nodeOf } from "../library/convert.ts";
import { Block } from "../library/graphs.ts";
import type { World } from "../library/world.ts";
import { callMethod } from "../python/attributes.ts";
import { OBJECT, PyClass } from "../python/classes.ts";
import { apply, type Builtin } from "../python/functions.ts";
import { type Arguments, listOf, Namespace, sequenceOf, textOf, type Value } from "../python/values.ts";
import { arrayFunctions } from "./arrays.ts";
import { Context, type Table } from "./context.ts";
import { controlFunctions } from "./control.ts";
import { convolutionFunctions, imageFunctions, RESIZE_METHODS } from "./images.ts";
import { lossFunctions, REDUCTION } from "./losses.ts";
import { mathFunctions } from "./math.ts";
import { LINALG, logDeterminant, matrixFunctions } from "./matrices.ts";
import { metricFunctions } from "./metrics.ts";
import { layerFunctions, nnFunctions } from "./networks.ts";
import { sortFunctions, topFunctions } from "./ordering.ts";
import { Randomness } from "./random.ts";
import { ERRORS, Sessions, TfSession } from "./session.ts";
import { dialectOf } from "./tensors.ts";
import { gradients, trainFunctions } from "./train.ts";
import { TF_DTYPES } from "./types.ts";
import { AUTO_REUSE, Variables } from "./variables.ts";

/** The page's own functions that TensorFlow has no name for. */
const PAGE_EXTRAS = ["check_gradients", "constant_fold", "define_op", "optimize", "topo_order"];

const NO_SUMMARIES = "Summaries are accepted, but nothing is written for TensorBoard.";

const idle = (...signatures: string[]): Table =>
  Object.fromEntries(signatures.map((signature) => [signature, () => null]));

/** Options for devices and threads, none of which changes a result. */
class Settings extends Namespace {
  override setAttribute(name: string, value: Value | undefined): boolean {
    return Boolean(this.members.set(name, value ?? null));
  }
}

function graphFunctions(sessions: Sessions, page: Namespace): Table {
  const { tf } = sessions;
  const { world } = tf;
  const { engine } = world;
  const session = (graph: Value) => new TfSession(sessions, graph ?? tf.graphValue(engine.graph));
  const flat = (value: Value): Value[] => sequenceOf(value)?.flatMap(flat) ?? [value];
  return {
    "Session(target?, graph?, config?)": (_, graph) => session(graph),
    "InteractiveSession(target?, graph?, config?)": (_, graph) =>
      sessions.defaults[sessions.defaults.push(session(graph)) - 1],
    "get_default_session()": () => sessions.defaults.at(-1),
    "Graph()": () => tf.graphValue(engine.addGraph(engine.settings)),
    "get_default_graph()": () => tf.graphValue(engine.graph),
    "reset_default_graph()": () => void engine.resetGraph(engine.settings),
    "name_scope(name, default_name?, values?)": (name, usual) =>
      new Block((body) => tf.within(textOf(name ?? usual), () => body(tf.scope))),
    "control_dependencies(control_inputs)": (nodes) =>
      listOf(nodes).length > 0
        ? apply(page.members.get("control_dependencies") ?? null, nodes)
        : new Block((body) => body()),
    "device(name)": () => new Block((body) => body()),
    "group_deps group(*inputs)": (inputs) => world.op("group", flat(inputs)),
    "NoOp no_op(name?)": () => world.op("group", []),
    "gradients(ys, xs, grad_ys?, name?)": (ys, xs, weights) => gradients(tf, ys, xs, weights),
    "hessians(ys, xs)": (y, xs) => (sequenceOf(xs) ?? [xs]).map((x) => tf.call("hessian", [y, x])),
    "executing_eagerly()": () => false,
    "is_tensor(x)": (x) => Boolean(nodeOf(x)),
    "ConfigProto(**options)": () =>
      new Settings("ConfigProto", [["gpu_options", new Settings("GPUOptions")]]),
    "GPUOptions(**options)": () => new Settings("GPUOptions"),
    ...idle("disable_v2_behavior()", "disable_eager_execution()"),
  };
}

function summaryFunctions(tf: Context): Table {
  const accept = () => {
    tf.world.note(NO_SUMMARIES);
    return tf.world.op("group", []);
  };
  const writer = new Namespace(
    "FileWriter",
    tf.functions(idle("add_summary(summary, global_step?)", "add_graph(graph)", "flush()", "close()")),
  );
  return {
    ...Object.fromEntries(
      ["scalar", "histogram", "image", "merge", "merge_all"].map((name) => [
        `${name}(*args, **named)`,
        accept,
      ]),
    ),
    "FileWriter(*args, **named)": () => {
      tf.world.note(NO_SUMMARIES);
      return writer;
    },
  };
}

export function tensorflowModule(world: World, page: Namespace): Namespace {
  const tf = new Context(world);
  const random = new Randomness(tf);
  const variables = new Variables(tf, random);
  const sessions = new Sessions(tf, variables, random);
  const part = (name: string, table: Table, others: [string, Value][] = []): [string, Namespace] => [
    name,
    new Namespace(`tf.${name}`, [...others, ...tf.functions(table)]),
  ];
  const [math, draws] = [tf.functions(mathFunctions(tf)), tf.functions(random.functions())];
  const members = new Map<string, Value>([
    ...PAGE_EXTRAS.map((name): [string, Value] => [name, page.members.get(name) ?? null]),
    ...math,
    ...draws.map(([name, draw]): [string, Value] => [
      ["normal", "uniform", "shuffle"].includes(name) ? `random_${name}` : name,
      draw,
    ]),
    ...tf.functions({
      ...arrayFunctions(tf),
      ...matrixFunctions(tf),
      ...sortFunctions(tf),
      ...controlFunctions(tf),
      ...variables.functions(),
      ...graphFunctions(sessions, page),
    }),
    ...TF_DTYPES,
    ...Object.entries({ AUTO_REUSE, newaxis: null, __version__: "1.14.0" }),
    part("math", topFunctions(tf), math),
    part("random", {}, draws),
    part("nn", { ...nnFunctions(tf, random), ...convolutionFunctions(tf), ...topFunctions(tf) }),
    part("image", imageFunctions(tf), [["ResizeMethod", new Namespace("ResizeMethod", RESIZE_METHODS)]]),
    part("layers", layerFunctions(tf, variables, random)),
    part("metrics", metricFunctions(tf, variables)),
    part("losses", lossFunctions(tf), [["Reduction", REDUCTION]]),
    part(
      "GraphKeys",
      {},
      Object.entries({
        GLOBAL_VARIABLES: "variables",
        TRAINABLE_VARIABLES: "trainable_variables",
        UPDATE_OPS: "update_ops",
      }),
    ),
    part("train", trainFunctions(tf, variables, page)),
    part("summary", summaryFunctions(tf)),
    part(
      "errors",
      {},
      ERRORS.map((each) => [each.name, each]),
    ),
    part(
      "logging",
      idle("set_verbosity(level)"),
      Object.entries({ DEBUG: 10n, INFO: 20n, WARN: 30n, ERROR: 40n }),
    ),
  ]);
  const makeVariable = members.get("Variable") as Builtin;
  for (const name of ["Tensor", "Operation", "Variable"]) {
    const convert = name === "Variable" ? (args: Arguments) => makeVariable.call(args) : undefined;
    members.set(name, new PyClass(name, [OBJECT], [], { convert, recognizes: () => false }));
  }
  const initializers = [...members].filter(([name]) => /(?<!variables)_initializer$/.test(name));
  members.set(
    ...part(
      "initializers",
      {},
      initializers.map(([name, make]) => [name.replace("_initializer", ""), make]),
    ),
  );
  const linalg = LINALG.split(",").map((row): [string, Value] => {
    const [name, own = name] = row.split(" ");
    return [name, members.get(own) ?? null];
  });
  members.set(...part("linalg", { "logdet/mul logdet(matrix)": (a) => logDeterminant(tf, a) }, linalg));
  const [, contributed] = part("contrib.layers", {
    "xavier_initializer(*, seed?)": (seed) => variables.glorot(seed),
    "flatten(inputs)": (x) => callMethod(members.get("layers") ?? null, "flatten", x),
  });
  members.set(...part("contrib", {}, [["layers", contributed]]));
  world.dialect = dialectOf(sessions, members);
  world.numpy.printing.legacy = true;
  const module = new Namespace("tensorflow", members);
  module.members.set("compat", new Namespace("tf.compat", [["v1", module]]));
  return module;
}
