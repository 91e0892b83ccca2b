/** A small network that fits any table, through the names n_features and n_classes. */
export function starterProgram(hasClasses: boolean): string {
  const head = hasClasses
    ? ["prediction = softmax(output)", "loss = mean(softmax_cross_entropy(output, y))"]
    : ["prediction = identity(output)", "loss = mean(square(prediction - y))"];
  return [
    "x = placeholder([None, n_features])",
    `y = placeholder(${hasClasses ? '[None], dtype="int32"' : "[None, 1]"})`,
    "",
    "def dense(x, inputs, outputs):",
    "    start = random_normal([inputs, outputs])",
    "    w = variable(start / inputs ** 0.5)",
    "    b = variable(zeros([outputs]))",
    "    return x @ w + b",
    "",
    'with name_scope("hidden"):',
    "    h = relu(dense(x, n_features, 16))",
    'with name_scope("last"):',
    "    output = dense(h, 16, n_classes)",
    "",
    ...head,
    "train_step = AdamOptimizer(0.03).minimize(loss)",
    "",
  ].join("\n");
}
