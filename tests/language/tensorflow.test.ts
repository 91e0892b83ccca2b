// Expected values are worked out from the formulas and defaults that TensorFlow 1 documents.
import assert from "node:assert/strict";
import { test } from "node:test";
import { exportJavaScript } from "../../web/src/language/index.ts";
import { build, output, problemOf } from "./support.ts";

const START =
  "import tensorflow as tf\ns = tf.Session()\ninit = lambda: s.run(tf.global_variables_initializer())\n";

const VALUES: [string, string][] = [
  [
    "tf.add(2, 5), tf.constant(7) / 2, tf.div(7, 2), tf.reduce_mean([-1, -2]), tf.constant(16777217)",
    "7 3.5 3 -1 16777217",
  ],
  [
    "tf.argmax([[1, 9], [4, 5]]), tf.reduce_sum(tf.ones([2, 3]), 1), tf.round([0.5, 1.5, -2.6])",
    "[1 0] [3. 3.] [ 0.  2. -3.]",
  ],
  [
    "tf.slice([1, 2, 3, 4], [1], [2]), tf.constant([1, 2], shape=[3]), tf.one_hot([1, -1], 2)[1]",
    "[2 3] [1 2 2] [0. 0.]",
  ],
  [
    "tf.where([True, False], [[1, 2], [3, 4]], tf.zeros([2, 2], tf.int32))[0], tf.tile([1, 2], [2]), tf.range(3)",
    "[1 2] [1 2 1 2] [0 1 2]",
  ],
  [
    "tf.nn.leaky_relu([-1.]), tf.nn.dropout([1., 2], 1.0), tf.nn.l2_loss([3., 1]), tf.nn.moments([1., 3], [0])[1]",
    "[-0.2] [1. 2.] 5.0 1.0",
  ],
  [
    "tf.matmul([[1, 2]], [[3, 4]], transpose_b=True), tf.losses.mean_squared_error([1, 2], [1., 4])",
    "[[11]] 2.0",
  ],
  [
    "tf.clip_by_norm([3., 4], 2.5), tf.unstack([[1, 2]], axis=1)[1], tf.layers.flatten(tf.ones([1, 2, 1]))",
    "[1.5 2. ] [2] [[1. 1.]]",
  ],
  [
    "tf.cumsum([1, 2, 3], exclusive=True), tf.cumprod([1, 2, 3], reverse=True), tf.math.reduce_std([1., 5]), tf.nn.top_k([3, 9, 4], 2).indices",
    "[0 1 3] [6 6 3] 2.0 [1 2]",
  ],
  [
    "tf.argsort([3, 9, 4], direction='DESCENDING'), tf.reverse([1, 2], [0]), tf.roll([1, 2, 3], 1, 0), tf.pad([1, 2, 3], [[1, 0]], 'REFLECT')",
    "[1 2 0] [2 1] [3 1 2] [2 1 2 3]",
  ],
  ["tf.matrix_diag_part(tf.matrix_diag([4, 5])), tf.multinomial([[0., 99.]], 3)", "[4 5] [[1 1 1]]"],
];

for (const [nodes, expected] of VALUES) {
  test(nodes, () => assert.equal(output(`${START}print(*s.run([${nodes}]))`), expected));
}

test("tensors print, compare and know their shapes as TensorFlow's do", () => {
  const source = `x = tf.placeholder("float", [None, 2], name="x")
with tf.name_scope("a"): y, z = x + 1, x + 2
print(z, [tf.Variable(1)], x.shape, x.get_shape().as_list(), x.shape[1].value, x.dtype, x == x + 0)
print(s.run("a/add:0", {"x:0": [[1, 2]]}), tf.zeros([x.shape[1] * 2]).shape)`;
  assert.equal(
    output(START + source),
    `Tensor("a/add_1:0", shape=(?, 2), dtype=float32) [<tf.Variable 'Variable:0' shape=() dtype=int32_ref>] (?, 2) [None, 2] 2 <dtype: 'float32'> False
[[2. 3.]] (4,)`,
  );
});

test("each session has its own variables, and an initializer resets them", () => {
  const source = `w = tf.Variable(10)
r = tf.Variable(tf.truncated_normal([500]))
twice = tf.Variable(r * 2)
other = tf.Session()
init(); other.run(w.initializer)
print(s.run(w.assign_add(10)), other.run(w.assign_sub(2)), s.run(w.assign_add(100)), w.eval(other))
before = s.run(r)
init()
print(s.run(w), (s.run(r) != before).all(), abs(before).max() < 2, (s.run(twice) == s.run(r) * 2).all())
seeded, free = tf.random_uniform([], seed=2), tf.random_uniform([])
a, b = zip(*[(s.run([seeded, free]), other.run([seeded, free])) for _ in range(2)])
print([[p == q for p, q in zip(*pair)] for pair in zip(a, b)], a[0][0] == a[1][0])
try: other.run(r)
except tf.errors.FailedPreconditionError: print("not initialized")`;
  assert.equal(
    output(START + source),
    "20 8 120 8\n10 True True True\n[[True, False], [True, False]] False\nnot initialized",
  );
});

test("get_variable shares by scope, and layers number theirs", () => {
  const source = `def make():
    with tf.variable_scope("net", reuse=tf.AUTO_REUSE): return tf.get_variable("w", [2], initializer=tf.ones_initializer)
out = tf.layers.dense(tf.layers.dense(tf.ones([1, 3]), 4, tf.nn.relu), 1, use_bias=False)
print(make() is make(), out.shape, *[v.name for v in tf.trainable_variables()])`;
  assert.equal(output(START + source), "True (1, 1) dense/kernel:0 dense/bias:0 dense_1/kernel:0 net/w:0");
  assert.match(
    problemOf(`${START}tf.get_variable("v", [1])\ntf.get_variable("v", [1])`).message,
    /v already exists/,
  );
});

test("optimizers follow TensorFlow's rules, and count steps", () => {
  // One step from w = 1 on w², where the gradient is 2.
  const steps = {
    "GradientDescentOptimizer(0.1)": 0.2,
    "RMSPropOptimizer(0.1)": 0.2 / Math.sqrt(0.9 + 0.4),
    "AdagradOptimizer(0.1)": 0.2 / Math.sqrt(4.1),
    "AdamOptimizer(0.1, epsilon=0.1)": (Math.sqrt(0.001) * 0.2) / (Math.sqrt(0.004) + 0.1),
  };
  for (const [optimizer, step] of Object.entries(steps)) {
    const source = `${START}w, count = tf.Variable(1.), tf.Variable(0, trainable=False)
loss = w * w
train = tf.train.${optimizer}.minimize(loss, count)
for _ in range(2): init(); s.run(train)
print("%.5f" % s.run(w), s.run(count))`;
    assert.equal(output(source), `${(1 - step).toFixed(5)} 1`);
    assert.equal(build(source).training?.loss?.name, "loss");
    assert.match(exportJavaScript(source), /lg\.gradients/);
  }
});

test("summaries are accepted, with one note", () => {
  const { printed } = build(
    `${START}tf.summary.scalar("a", 1)\ntf.summary.FileWriter("logs", s.graph).add_summary(s.run(tf.summary.merge_all()))`,
  );
  assert.equal(printed.length, 1);
  assert.match(printed[0].figure.text, /nothing is written/);
});

test("seeded draws that are made of several nodes start afresh in each session", () => {
  const source = `draws = [tf.truncated_normal([9], seed=1), tf.random.categorical(tf.zeros([1, 50]), 9, seed=2)]
first = str(s.run(draws))
print(first == str(tf.Session().run(draws)), first == str(s.run(draws)))`;
  assert.equal(output(START + source), "True False");
});

test("what the engine's control flow lacks is refused by name", () => {
  for (const [line, message] of [
    ["tf.cond(w > 0, lambda: tf.assign_add(w, 1.), lambda: w)", /may not assign/],
    ["tf.gradients(tf.while_loop(lambda x: x < 9, lambda x: x * w, [1.]), w)", /needs maximum_iterations/],
    ["tf.cond(w > 0, lambda: tf.ones([2]), lambda: tf.ones([3]))", /same dense dtype and shape/],
  ] as const)
    assert.match(problemOf(`${START}w = tf.Variable(2.)\n${line}`).message, message);
});

test("a singular matrix fails the run, which the program can catch", () => {
  const source = `a = tf.placeholder(tf.float32, [2, 2])
inverse = tf.matrix_inverse(a)
try: s.run(inverse, {a: [[1, 2], [2, 4]]})
except tf.errors.InvalidArgumentError as error: print(error)
print(s.run(inverse, {a: [[2, 0], [0, 4]]})[1, 1])`;
  assert.equal(output(START + source), "Input is not invertible.\n0.25");
});
