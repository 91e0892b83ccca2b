import { lessonGroup } from "./lesson.ts";

export const GRAPH_LESSONS = lessonGroup("Graphs", {
  "deferred-execution": {
    title: "Deferred execution",
    notes:
      "In NumPy, `a * b` multiplies. Here it only adds a node to a graph, so printing `total` shows a node " +
      "and no number.\n\nNumbers flow when a **session** is asked for a node. Build once, then run as often " +
      "as you like, with different values fed to the placeholder.",
    task: "Fetch `total`, then change what `x` is fed. Does the graph change?",
    program: `x = Placeholder([])
a = Constant(3.0)
b = Constant(4.0)

product = a * b
total = product + x
print(total)  # a node: nothing has run

session = Session()
print(session.run(total, feed_dict={x: 1}))
print(session.run(total, feed_dict={x: 30}))
`,
    settings: { tab: "inspect" },
  },

  "only-what-is-needed": {
    title: "Only what is needed runs",
    notes:
      "One graph holds a model, its loss and its training step. A run starts from the nodes you **fetch**, " +
      "follows the arrows backwards, and evaluates only what it meets.\n\nSo a prediction needs no labels, " +
      "and pays nothing for the gradients beside it.",
    task: "`train` needs nearly everything. Answer the questions by counting on the graph, then compare the three runs.",
    program: `x = Placeholder([None, 1])
y = Placeholder([None, 1])
w = Variable([[0.5]])
b = Variable([0.0])

prediction = x @ w + b
error = prediction - y
loss = reduce_sum(error * error)

optimizer = GradientDescentOptimizer(0.002)
train = optimizer.minimize(loss)
`,
    data: { kind: "builtin", name: "line" },
    fetches: ["train"],
    quiz: [
      { prompt: "How many nodes does `prediction` need, itself included?", fetches: ["prediction"] },
      { prompt: "And `loss`? A subtraction is two nodes: `negative`, then `add`.", fetches: ["loss"] },
    ],
    settings: { tab: "walk" },
  },

  "gradients-are-nodes": {
    title: "Gradients are nodes",
    notes:
      "`gradients` computes no numbers. It walks back from `loss` and, for each node it passes, adds the " +
      "nodes of that op's derivative rule.\n\nThe result is more graph. You can fetch it, optimize it, or " +
      "differentiate it again.",
    task: "Reveal the gradient one rule at a time. Then add `[curve] = gradients(dw, [w])` for a second derivative.",
    program: `x = Constant(2.0)
w = Variable(0.5)
b = Variable(-1.0)

score = w * x + b
chance = sigmoid(score)
loss = -log(chance)

dw, db = gradients(loss, [w, b])
`,
    fetches: ["dw", "db"],
    quiz: [{ prompt: "`gradients` has added nodes. How many does `loss` need now?", fetches: ["loss"] }],
    settings: { tab: "gradients" },
  },

  "control-dependencies": {
    title: "Control dependencies",
    notes:
      "A graph has no line order: a node waits only for its inputs. `before` reads the counter as it was " +
      "when the run began, even when `tick` is fetched beside it.\n\nA **control dependency**, drawn dashed, " +
      "carries no data. It makes `after` wait for `tick` and see its result.",
    task: "Fetch `before` alone, then `after` alone. Which one needs `tick`? Walk the run to see the order.",
    program: `counter = Variable(0.0)
tick = assign_add(counter, 1.0)

before = identity(counter)
with control_dependencies([tick]):
    after = identity(counter)

session = Session()
for run in range(3):
    old, new = session.run([before, after])
    print(f"before {old:.0f}, after {new:.0f}")
`,
    fetches: ["before"],
    quiz: [{ prompt: "How many nodes does `after` need? Follow the dashed edge too.", fetches: ["after"] }],
    settings: { tab: "walk" },
  },
});
