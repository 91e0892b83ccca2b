import { lessonGroup } from "./lesson.ts";

export const SYSTEM_LESSONS = lessonGroup("Inside the framework", {
  "gradient-rule": {
    title: "Write a gradient rule",
    notes:
      "An op is two functions. `forward` turns numbers into numbers. `gradient` is handed `g`, the gradient " +
      "arriving at the output, and returns a **node** for each input.\n\nA wrong rule raises no error; it just " +
      "trains badly. `check_gradients` catches it by nudging each input and comparing.",
    task: "The rule below is wrong. Mend it, using the derivative of x³, until the check passes.",
    program: `def forward(x):
    return x * x * x

def gradient(g, node):
    x = node.inputs[0]
    return [g * 2 * x]  # wrong: mend this

cube = define_op(forward=forward,
                 gradient=gradient, name="cube")

w = Variable([0.5, -1.0, 2.0])
cubed = cube(w)
loss = reduce_sum(cubed)
[dw] = gradients(loss, [w])

check = check_gradients(loss, [w])
print("passes" if check.ok else "fails",
      f"with an error of {check.worst:.2g}")
`,
    fetches: ["dw"],
    settings: { tab: "gradients" },
  },

  "constant-folding": {
    title: "Constant folding",
    notes:
      "A framework sees the whole graph before it runs, so it can rewrite it. **Folding** computes once " +
      "whatever depends only on constants. **CSE** merges nodes that repeat the same work. **Simplifying** " +
      "drops steps that change nothing, such as two minus signs.\n\nThe answer stays the same.",
    task: "Switch the passes on one at a time, and watch the count fall. Then make `variance` a Variable: does anything still fold?",
    program: `x = Placeholder([3])
variance = Constant(4.0)

# Only constants: the same at every run.
scale = reciprocal(sqrt(variance * 6.2832))

# The same work, written twice.
left = sigmoid(x * scale)
right = sigmoid(x * scale)

# Two signs that cancel.
result = -(-(left + right))
`,
    feeds: { x: [-1, 0, 2] },
    fetches: ["result"],
    quiz: [
      {
        prompt: "How many nodes does `scale` need as it is written? Numbers are nodes too.",
        fetches: ["scale"],
      },
    ],
    settings: { tab: "optimize" },
  },

  "sharded-matmul": {
    title: "Sharded matmul",
    notes:
      "A matrix too large for one device is cut into **shards**. Cut along the inner axis, each shard makes a " +
      "partial product of full size, and an all-reduce adds them up. Cut by rows or columns, the pieces are " +
      "only joined.\n\nThe answer is the same. The bytes communicated are not.",
    task: 'Change `split` to "rows", then "columns", and compare the bytes. Then set `shards` to 4: which split sends more than it did?',
    program: `a = Variable(random_normal([4, 8]))
b = Variable(random_normal([8, 4]))

whole = a @ b
pieces = sharded_matmul(a, b, shards=2,
                        split="inner")
gap = max(abs(pieces - whole))

session = Session()
session.run(pieces)
sent = session.last_run.communicated_bytes
print(sent, "bytes communicated")
print(f"largest gap: {session.run(gap):.5f}")
`,
    fetches: ["pieces"],
    quiz: [
      {
        prompt: "`whole` shares `a` and `b` with the shards. How many nodes does it need?",
        fetches: ["whole"],
      },
    ],
    settings: { tab: "optimize" },
  },
});
