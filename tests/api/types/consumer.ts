// Compiled, never run: each line states the exact type that the declarations must give.
import * as lg from "lazygrad";

type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
declare function is<Expected>(): <Got>(
  value: Got,
  ...wrong: Same<Got, Expected> extends true ? [] : [never]
) => void;
declare const either: lg.Node | lg.Tensor;

const isNode = is<lg.Node>();
const isTensor = is<lg.Tensor>();
const node = lg.placeholder([null, 2]);
const value = lg.tensor([[1, 2]]);
const session = new lg.Session();

// @ts-expect-error: the checker itself must be able to fail.
isNode(value);

isTensor(lg.add(1, [1, 2]));
isTensor(lg.add(value, new Float32Array(2)));
isTensor(
  value
    .matmul([[1], [2]])
    .sum(0, { keepDims: true })
    .neg(),
);
isTensor(lg.slice(value, [0], [[0, null]]));
isTensor(
  lg.conv2d(value, value, {
    padding: [
      [0, 1],
      [1, 0],
    ],
    strides: [1, 2],
  }),
);
isTensor(lg.concat([value, [[1, 2]]]));
isTensor(lg.zeros([2, 3]));
isTensor(lg.sparseMatmul(value.toSparse(), value));
isTensor(lg.allReduce(lg.shard(value, 2)));
is<lg.Tensor[]>()(value.split(2, 1));

isNode(lg.add(node, 1));
isNode(lg.add(1, node));
isNode(lg.where(true, 0, node));
isNode(value.mul(node));
isNode(node.mul(value).relu().cast("float64").named("y"));
isNode(value.reshape([node, -1]));
isNode(lg.slice(value, [0], [[0, node]]));
isNode(lg.stack([value, node]));
isNode(value.concat([node]));
isNode(lg.zeros([node, 3]));
isNode(value.dropout(0.5));
isNode(lg.allReduce(node.shard(2)));
is<lg.Node[]>()(lg.split(node, [1, 1], 1));

is<lg.Node | lg.Tensor>()(lg.relu(either));
is<lg.Node | lg.Tensor>()(either.add(1));
isNode(lg.add(either, node));

const train = new lg.AdamOptimizer(0.1).minimize(node);
isTensor(session.run(node, { [node.name]: [[1, 2]] }));
is<[lg.Tensor, null]>()(session.run([node, train], new Map([[node, value]])));
is<lg.Tensor[]>()(session.run(node.inputs, [[node, value]]));
is<{ loss: lg.Tensor; rest: [null] }>()(session.run({ loss: node, rest: [train] }));
is<[lg.Tensor, null]>()(session.compile([node], [node, train])(value));
isTensor(session.trace(node).result);
is<{ y: lg.Node }>()(lg.optimize({ y: node }).fetches);
is<(lg.Node | null)[]>()(lg.gradients(node, [node]));
is<number>()(value.item());
is<bigint>()(value.item<bigint>());

const twice = lg.defineOp({ name: "twice", forward: (x) => x.mul(2), gradient: (g) => [g.mul(2)] });
isNode(twice(node));
isTensor(twice([1, 2]));

// Elements serve as numbers, and as BigInts.
is<number>()(Math.max(...value.data, ...value.data.slice(1), value.data[0] * 2));
is<number>()(value.data.reduce((total, element) => total + element, 0));
is<number>()(Math.min(...value.data.map((element) => element * 2), ...Array.from(value.data)));
is<boolean>()(value.data[0] === 1n);
is<bigint>()((value.data as BigInt64Array)[0]);
is<number>()((value.data as Float32Array)[0]);
if (value.data instanceof Float32Array) value.data satisfies Float32Array;
value.data satisfies lg.TensorData;
isTensor(lg.tensor(value.data));
// @ts-expect-error: a typed array cannot grow.
value.data.push(1);

// A variable that starts as a tensor may go on as a node, or as another tensor.
let state = lg.zeros([1, 2]);
isTensor(lg.add(1, state));
isTensor(lg.concat([state, state]));
state = state.add(node);
isTensor(session.run(state));
isNode(lg.add(1, state).sum());
state = lg.tanh(node.add(state));
state = session.run(node);
for (let step = 0; step < 3; step++) state = state.add(node).tanh();
isNode(node.matmul(state));
let chosen = value.add(node);
chosen = node;
isNode(chosen);
// @ts-expect-error: only a maker's result may be followed by a node.
session.run(node).add(node) satisfies lg.Tensor;

node.value = [[1, 2]];
isTensor(node.value);
session[Symbol.dispose]();

// @ts-expect-error: an operand is missing.
lg.add(node);
// @ts-expect-error: a string is no operand.
value.add("1");
// @ts-expect-error: a misspelt option.
node.sum(0, { keepdims: true });
// @ts-expect-error: no such dtype.
value.cast("float16");
// @ts-expect-error: a tensor cannot be fetched.
session.run(value);
