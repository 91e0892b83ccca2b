// Control flow. Each body is a function that is called once, to make nodes that run only when their owner says so.
import { checkBoolean, checkCount, checkFunction, checkInteger, checkOptions } from "../base/arguments.ts";
import type { DType } from "../base/dtype.ts";
import { mustBe } from "../base/errors.ts";
import { NONE } from "../engine/abi.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { stageDoubles, stageInts, stageText } from "../engine/staging.ts";
import { addConstant, building, graphAmong } from "../graph/building.ts";
import { defaultGraph } from "../graph/default-graph.ts";
import { type Graph, Node } from "../graph/graph.ts";
import { idIn, idsIn } from "../graph/membership.ts";
import { plainDtype } from "../values/flatten.ts";
import { Tensor } from "../values/tensor.ts";
import { addNode, dtypeOf } from "./apply.ts";
import type { Operand } from "./op.ts";

/** A node, or a list of them. A tensor or a number becomes a constant. */
export type State = Operand | readonly Operand[];

/** Nodes in the form of `S`: one, or a list. */
export type Nodes<S> = S extends readonly unknown[] ? { -readonly [K in keyof S]: Node } : Node;

/** What one step of `X` looks like. A list of plain numbers is one sequence. */
export type Slices<X> = X extends readonly (Node | Tensor)[] ? Nodes<X> : Node;

const listOf = (form: unknown): unknown[] => (Array.isArray(form) ? form : [form]);
const inForm = <T>(form: unknown, nodes: Node[]): T => (Array.isArray(form) ? nodes : nodes[0]) as T;

/** Each value as a node. A plain one takes the dtype of its partner among `others`, if that has one. */
function nodesOf(graph: Graph, values: unknown[], what: string, others: unknown[] = []): Node[] {
  return values.map((value, index) => {
    if (value instanceof Node) return graph.nodeAt(idIn(graph, value));
    if (value === undefined || value === null || value instanceof Promise)
      throw mustBe(what, "a node or a list of nodes", value);
    const dtype = dtypeOf(value) ?? dtypeOf(others[index]) ?? plainDtype([value], graph.dtype, what);
    return addConstant(graph, value, dtype as DType, what);
  });
}

/** The nodes of a body's result, which must have the form of `like`. */
function resultsLike(graph: Graph, given: unknown, like: unknown, what: string): Node[] {
  const isList = Array.isArray(like);
  if (isList !== Array.isArray(given) || listOf(given).length !== listOf(like).length)
    throw mustBe(what, isList ? `a list of ${like.length}` : "one node", given, "graph");
  return nodesOf(graph, listOf(given), what, listOf(like));
}

/** Calls `build`, whose nodes belong to a body. Call it inside building(). @internal */
export function inBody<T>(graph: Graph, build: () => T): T {
  checkStatus(engine().lg_push_body(graph.pointer), graph);
  try {
    return graph.asDefault(build);
  } finally {
    if (!graph.isDeleted()) engine().lg_pop_body(graph.pointer);
  }
}

function parametersLike(graph: Graph, nodes: Node[], sliced = false): Node[] {
  return nodes.map((node) =>
    graph.nodeAt(engine().lg_parameter_like(graph.pointer, node.id, Number(sliced))),
  );
}

/** Adds the owner of bodies, as lg_apply_control() does. @internal */
export function addControl(
  kind: string,
  inputs: Node[],
  parameters: (Node | null)[],
  results: Node[],
  attributes: number[],
): Node {
  const { graph } = inputs[0];
  return building(graph, () =>
    graph.nodeAt(
      engine().lg_apply_control(
        graph.pointer,
        stageText(kind),
        stageInts(idsIn(graph, inputs)),
        stageInts(parameters.map((node) => node?.id ?? NONE)),
        inputs.length,
        stageInts(idsIn(graph, results)),
        results.length,
        stageDoubles(attributes),
        attributes.length,
      ),
    ),
  );
}

function outputsOf(owner: Node, count: number): Node[] {
  return Array.from({ length: count }, (_, index) => addNode("output", [owner], { index }));
}

/**
 * The result of `thenFn` where `predicate`, a bool scalar, holds, and else that of `elseFn`. Only that branch runs.
 * Nodes that were made before the call run either way.
 * @example const safe = cond(x.greater(0), () => x.log(), () => 0);
 */
export function cond<const R extends State>(
  predicate: Operand,
  thenFn: () => R,
  elseFn: () => State,
): Nodes<R> {
  checkCount("cond", arguments, 3);
  for (const fn of [thenFn, elseFn]) checkFunction(fn, "Each branch of cond");
  const graph = graphAmong([predicate]) ?? defaultGraph();
  return building(graph, () => {
    const inputs = nodesOf(graph, [predicate], "The predicate of cond");
    let form: unknown;
    const results = inBody(graph, () => {
      form = thenFn();
      const other = elseFn();
      const first = nodesOf(graph, listOf(form), "The result of thenFn", listOf(other));
      return [...first, ...resultsLike(graph, other, inForm(form, first), "The result of elseFn")];
    });
    return inForm(form, outputsOf(addControl("cond", inputs, [null], results, []), results.length / 2));
  });
}

/**
 * Carries `state` along axis 0 of `xs`, a node or a list of them. `fn(state, x)` gives `[state, y]`, and the result
 * is the last state with all the `y` stacked. `y` may be a list, or null. With `reverse`, it starts at the end.
 * @example const [total, sums] = scan((sum, x) => [sum.add(x), sum.add(x)], 0, xs);
 */
export function scan<const S extends State, const X extends State, const Y extends State | null = null>(
  fn: (state: Nodes<S>, x: Slices<X>) => readonly [State, Y?],
  state: S,
  xs: X,
  options?: { reverse?: boolean },
): [Nodes<S>, Y extends null ? null : Nodes<Y>] {
  checkCount("scan", arguments, 4);
  checkFunction(fn, "The first argument of scan");
  const { reverse = false } = checkOptions(options, ["reverse"], "scan");
  checkBoolean(reverse, "The option reverse");
  const areSeveral = Array.isArray(xs) && xs.some((x) => x instanceof Node || x instanceof Tensor);
  const given: unknown[] = areSeveral ? xs : [xs];
  const graph = graphAmong([...listOf(state), ...given]) ?? defaultGraph();
  return building(graph, () => {
    const states = nodesOf(graph, listOf(state), "The state of scan");
    const sequences = nodesOf(graph, given, "The xs of scan");
    let y: unknown;
    const [parameters, results] = inBody(graph, () => {
      const [before, slices] = [parametersLike(graph, states), parametersLike(graph, sequences, true)];
      const pair = fn(inForm(state, [...before]), (areSeveral ? [...slices] : slices[0]) as Slices<X>);
      if (!Array.isArray(pair) || pair.length > 2)
        throw mustBe("The result of scan's function", "[state, y]", pair, "graph");
      y = pair[1] ?? null;
      const after = resultsLike(graph, pair[0], inForm(state, before), "The next state of scan");
      return [
        [...before, ...slices],
        [...after, ...nodesOf(graph, listOf(y ?? []), "The y of scan")],
      ];
    });
    const attributes = [states.length, sequences.length, Number(reverse), 0];
    const outputs = outputsOf(
      addControl("scan", [...states, ...sequences], parameters, results, attributes),
      results.length,
    );
    const ys = outputs.splice(states.length);
    return [inForm(state, outputs), (y === null ? null : inForm(y, ys)) as never];
  });
}

/**
 * Replaces `state` with `bodyFn(state)` for as long as `testFn(state)` holds, and gives the last state. It stops
 * after `maxIterations` steps, which a gradient needs. Without that, going past a million steps is an error.
 * @example const [power] = whileLoop(([p]) => p.less(1000), ([p]) => [p.mul(2)], [1]);
 */
export function whileLoop<const S extends State>(
  testFn: (state: Nodes<S>) => Operand,
  bodyFn: (state: Nodes<S>) => State,
  state: S,
  options?: { maxIterations?: number },
): Nodes<S> {
  checkCount("whileLoop", arguments, 4);
  for (const fn of [testFn, bodyFn]) checkFunction(fn, "The test and the body of whileLoop");
  const { maxIterations } = checkOptions(options, ["maxIterations"], "whileLoop");
  const most = maxIterations === undefined ? -1 : checkInteger(maxIterations, "The option maxIterations", 0);
  if (listOf(state).length === 0) throw mustBe("The state of whileLoop", "at least one node", state);
  const graph = graphAmong(listOf(state)) ?? defaultGraph();
  return building(graph, () => {
    const states = nodesOf(graph, listOf(state), "The state of whileLoop");
    const [parameters, results] = inBody(graph, () => {
      const before = parametersLike(graph, states);
      const test = nodesOf(graph, [testFn(inForm(state, [...before]))], "The result of testFn");
      const after = resultsLike(
        graph,
        bodyFn(inForm(state, [...before])),
        inForm(state, before),
        "The result of bodyFn",
      );
      return [before, [...test, ...after]];
    });
    return inForm(
      state,
      outputsOf(addControl("while_loop", states, parameters, results, [states.length, most]), states.length),
    );
  });
}
