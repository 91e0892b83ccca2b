// Every op's cases under each transform. tests/ops checks the ops themselves against PyTorch, and that the cases
// cover the registry, so here the untransformed graph is the reference.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { FAMILIES } from "../ops/cases.mjs";
import { DECLARATIONS, toTensor } from "../ops/differentiate.mjs";
import { FLOATS } from "../ops/inputs.mjs";
import { assertSameTensors } from "./programs.mjs";

const EXAMPLES = [0, 1, 2];
const sessions = [new lg.Session(), new lg.Session({ optimize: false })];
const isFloat = ({ dtype }) => FLOATS.includes(dtype);

/** Another input that is as valid: floats are scaled, and indices change places. */
function variant(input, k) {
  const { data } = input;
  if (isFloat(input)) return toTensor({ ...input, data: data.map((value) => value * (1 - k / 8)) });
  if (data.length === 1 && k === 1) return toTensor({ ...input, data: [Math.sign(Number(data[0]))] });
  return toTensor({ ...input, data: data.map((_, i) => data[(i + k) % data.length]) });
}

const gradientsOf = (y, xs) => lg.gradients(y, xs).map((found, i) => found ?? xs[i].zerosLike());

/** The value and two orders of gradients, which brings in the kinds that only gradients use. */
function withGradients({ call, orders }, nodes, transform = (fn, inputs) => fn(...inputs)) {
  const floats = nodes.filter(isFloat);
  const results = [transform(call, nodes)];
  for (let order = 0, terms = results; order < Math.min(orders, 2); order++) {
    terms = gradientsOf(
      terms.map((term) => term.sin().sum()).reduce((a, b) => a.add(b)),
      floats,
    );
    results.push(...terms);
  }
  return results;
}

function forEachCase(name, check) {
  for (const [family, cases] of FAMILIES) {
    test(`${name}: ${family}`, () => {
      for (const [index, item] of cases.entries()) {
        if (!item.isReference) continue;
        const graph = lg.resetDefaultGraph({ dtype: "float64" });
        try {
          check(item, item.precision === "float32" ? 1e-4 : 1e-9, index);
        } catch (error) {
          throw new Error(`${item.key}: ${error.message}`, { cause: error });
        }
        graph.delete();
      }
    });
  }
}

function checkVmap(item, declaration, subset, loop, tolerance, session) {
  const { inputs } = item;
  const isBatched = (i) => (subset >> i) & 1;
  const values = inputs.map((input, i) =>
    isBatched(i) ? lg.stack(EXAMPLES.map((k) => variant(input, k))) : variant(input, 0),
  );
  const nodes = values.map(DECLARATIONS[declaration]);
  const mapped = lg.vmap((...examples) =>
    withGradients(
      item,
      nodes.map((node, i) => (isBatched(i) ? examples.shift() : node)),
    ),
  )(...nodes.filter((_, i) => isBatched(i)));
  const runs = EXAMPLES.map((k) => loop(inputs.map((input, i) => variant(input, isBatched(i) ? k : 0))));
  const expected = mapped.map((_, output) => lg.stack(runs.map((results) => results[output])));
  if (declaration === "known sizes") assert.deepEqual(mapped[0].shape, expected[0].shape);
  if (item.orders > 0) {
    // From outside, a batched input gets each example's gradient, and a shared one their sum.
    const floats = nodes.filter(isFloat);
    mapped.push(...gradientsOf(mapped[0].sin(), floats));
    expected.push(
      ...floats.map((node, k) => (isBatched(nodes.indexOf(node)) ? expected[1 + k] : expected[1 + k].sum(0))),
    );
  }
  const feeds = nodes.map((node, i) => [node, values[i]]);
  assertSameTensors(session.run(mapped, feeds), expected, tolerance, `${declaration}, subset ${subset}`);
}

forEachCase("vmap equals a loop, whichever inputs are batched", (item, tolerance, index) => {
  const nodes = item.inputs.map(DECLARATIONS["known sizes"]);
  const compiled = sessions[0].compile(nodes, withGradients(item, nodes));
  const declarations = ["known sizes", "unknown sizes", "known sizes", "unknown sizes", "unknown rank"];
  const all = 2 ** nodes.length - 1;
  for (let subset = 1; subset <= all; subset++) {
    // Each op has many cases, which take turns at the ways to declare and to run.
    const turn = index + subset;
    for (const declaration of subset === all ? new Set(declarations) : [declarations[turn % 5]])
      checkVmap(
        item,
        declaration,
        subset,
        (values) => compiled(...values),
        tolerance,
        sessions[Number(turn % 7 === 0)],
      );
  }
});

forEachCase("jvp and jacobian agree with gradients", (item, tolerance, index) => {
  if (item.orders < 2) return;
  const nodes = item.inputs.map(DECLARATIONS[index % 3 ? "known sizes" : "unknown sizes"]);
  const xs = nodes.filter(isFloat);
  const y = item.call(...nodes);
  const draw = (like, seed) => lg.randomNormal(like.shapeOf(), { seed, dtype: like.dtype });
  const [upstream, tangents] = [draw(y, index), xs.map((x, i) => draw(x, index + 1 + i))];
  const dot = (a, b) => a.mul(b).sum().cast("float64");
  const backward = lg.gradients(y, xs, { upstream }).map((found, i) => found ?? xs[i].zerosLike());
  const asMatrix = (x) => lg.jacobian(y, x).reshape([y.shapeOf().prod(), x.shapeOf().prod()]);
  const [actual, expected] = sessions[0].run(
    [
      [
        dot(upstream, lg.jvp(y, xs, tangents)),
        ...xs.map((x) => upstream.reshape([-1]).cast(x.dtype).matmul(asMatrix(x))),
      ],
      [lg.stack(backward.map((g, i) => dot(g, tangents[i]))).sum(), ...backward.map((g) => g.reshape([-1]))],
    ],
    nodes.map((node, i) => [node, toTensor(item.inputs[i])]),
  );
  assertSameTensors(actual, expected, tolerance, "u·(J t) and uᵀJ");
});

forEachCase("recompute changes no value", (item, _, index) => {
  if (item.orders === 0) return;
  const nodes = item.inputs.map(DECLARATIONS[index % 3 ? "known sizes" : "unknown sizes"]);
  // The op must be an inner node, and so must its inputs.
  const block = (fn, inputs) => fn(...inputs.map((x) => x.identity())).neg();
  const [actual, expected] = sessions[0].run(
    [
      withGradients(item, nodes, (fn, inputs) => lg.recompute((...xs) => block(fn, xs), inputs)),
      withGradients(item, nodes, block),
    ],
    nodes.map((node, i) => [node, toTensor(item.inputs[i])]),
  );
  const orders = 1 + nodes.filter(isFloat).length;
  assertSameTensors(actual.slice(0, orders), expected.slice(0, orders), 0, "value and gradients");
  // Second gradients are summed in another order.
  assertSameTensors(actual, expected, item.precision === "float32" ? 1e-4 : 1e-12, "second gradients");
});
