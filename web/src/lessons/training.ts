import { lessonGroup } from "./lesson.ts";

export const TRAINING_LESSONS = lessonGroup("Training", {
  "logistic-regression": {
    title: "Logistic regression",
    notes:
      "This program does not compute: it builds the graph you see. Press **Step** to run `train` once. " +
      "Data flows forward, the loss's gradients flow back, and `w` and `b` move a little downhill.",
    task: "Step a few times and watch the boundary turn. Then fetch only `prediction`: how much of the graph rests?",
    program: `x = Placeholder([None, n_features])
y = Placeholder([None, 1])
w = Variable(random_normal([n_features, 1]))
b = Variable([0.0])

score = x @ w + b
prediction = sigmoid(score)
loss = mean(sigmoid_cross_entropy(score, y))

optimizer = GradientDescentOptimizer(1.0)
train = optimizer.minimize(loss)
`,
    data: { kind: "builtin", name: "blobs" },
    fetches: ["loss"],
    goal: { loss: 0.15, steps: 100 },
  },

  "linear-regression": {
    title: "Linear regression",
    notes:
      "Two numbers, a slope `w` and an offset `b`, make a line. The loss is its mean squared miss.\n\n" +
      "With only two parameters the whole loss can be drawn as a map. Each step of gradient descent leaves its " +
      "contour at a right angle, and the steps shorten as the ground flattens.",
    task: "Play to the bottom. Reset, choose the momentum optimizer, and watch the path overshoot and curl back.",
    program: `x = Placeholder([None, 1])
y = Placeholder([None, 1])
w = Variable([[-1.0]])
b = Variable([-1.0])

prediction = x @ w + b
loss = mean((prediction - y) ** 2)

optimizer = GradientDescentOptimizer(0.1)
train = optimizer.minimize(loss)
`,
    data: { kind: "builtin", name: "line" },
    fetches: ["loss"],
    goal: { loss: 0.06, steps: 100 },
  },

  "too-high-a-rate": {
    title: "Too high a rate",
    notes:
      "The gradient of `w * w` is 2w, so a step at rate 2 takes w to w − 4w = −3w. Each step leaps the " +
      "valley and lands three times as far out, where the loss is nine times higher.\n\nSoon the loss outgrows the largest float. Training stops " +
      "there and points at the first node that overflowed.",
    task: "Play until it breaks. Then reset and try the rates 1, 0.9 and 0.5. Which one needs a single step?",
    program: `w = Variable(1.0)
loss = w * w

optimizer = GradientDescentOptimizer(2.0)
train = optimizer.minimize(loss)
`,
    fetches: ["loss"],
  },

  "xor-and-spirals": {
    title: "XOR and spirals",
    notes:
      "No straight line splits XOR, let alone two spirals. A hidden layer bends the plane first, so that the " +
      "last layer's straight line is enough.\n\n`dense` is an ordinary function that adds nodes each time it " +
      "is called. Its `name_scope` draws them as one box.",
    task: "Play. Then take `tanh` out and watch it fail. Put it back and choose XOR in the Data tab: how few hidden units will do?",
    program: `x = Placeholder([None, n_features])
y = Placeholder([None, 1])

def dense(inputs, units, name):
    with name_scope(name):
        shape = [inputs.shape[1], units]
        start = random_normal(shape, std=0.7)
        w = Variable(start)
        b = Variable(zeros([units]))
        return inputs @ w + b

hidden1 = tanh(dense(x, 16, "layer1"))
hidden2 = tanh(dense(hidden1, 16, "layer2"))
score = dense(hidden2, 1, "output")

prediction = sigmoid(score)
loss = mean(sigmoid_cross_entropy(score, y))
train = AdamOptimizer(0.03).minimize(loss)
`,
    data: { kind: "builtin", name: "spirals" },
    fetches: ["loss"],
    goal: { loss: 0.05, steps: 400 },
  },
});
