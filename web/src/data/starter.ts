import type { CsvSource } from "../document/types";
import { isNumericColumn, spreadOf } from "./table";

/** The network's output starts near 1, so it is scaled to the target's own range. */
function regressionHead({ rows, target }: CsvSource): string[] {
  const { mean, deviation } = spreadOf(
    rows.map((row) => row[target]).filter((cell): cell is number => Number.isFinite(cell)),
  );
  const [scale, offset] = [deviation, Math.abs(mean)].map((amount) => Number(amount.toPrecision(3)));
  return [
    "# Scaled to the target's spread and mean.",
    `prediction = output * ${scale} ${mean < 0 ? "-" : "+"} ${offset}`,
    "loss = mean(square(prediction - y))",
  ];
}

/** A small network for a table. It fits any choice of features, through n_features and n_classes. */
export function starterProgram(source: CsvSource): string {
  const hasClasses = source.classes || !isNumericColumn(source, source.target);
  const head = hasClasses
    ? ["prediction = softmax(output)", "loss = mean(softmax_cross_entropy(output, y))"]
    : regressionHead(source);
  return [
    "x = Placeholder([None, n_features])",
    `y = Placeholder(${hasClasses ? '[None], dtype="int32"' : "[None, 1]"})`,
    "",
    "def dense(x, inputs, outputs):",
    "    start = random_normal([inputs, outputs])",
    "    w = Variable(start / inputs ** 0.5)",
    "    b = Variable(zeros([outputs]))",
    "    return x @ w + b",
    "",
    'with name_scope("hidden"):',
    "    h = relu(dense(x, n_features, 16))",
    'with name_scope("last"):',
    "    output = dense(h, 16, n_classes)",
    "",
    ...head,
    "train = AdamOptimizer(0.03).minimize(loss)",
    "",
  ].join("\n");
}
