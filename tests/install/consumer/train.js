// Uses all the entry points together: reads a table, fits a line, and sends it through ONNX.
const TABLE = "x,y\n0,1\n1,3\n2,5\n3,7\n";

export async function train({ lg, onnx, data, nn }, initOptions) {
  if (initOptions) await lg.init(initOptions);
  const { rows } = data.parseCsv(TABLE);
  const x = lg.placeholder([null, 1], { name: "x" });
  const y = lg.placeholder([null, 1], { name: "y" });
  const line = nn.dense(1);
  const prediction = line(x);
  const loss = prediction.sub(y).square().mean();
  const step = new lg.GradientDescentOptimizer(0.1).minimize(loss);
  const session = new lg.Session();
  const feeds = { x: rows.map((row) => [row[0]]), y: rows.map((row) => [row[1]]) };
  await nn.fit({ loss, train: step, data: feeds, epochs: 500, session });
  const [w, b] = line.variables;

  const { outputs } = onnx.importOnnx(onnx.exportOnnx([prediction]));
  const imported = session.run(outputs[0], { x: [[10]] }).item();
  return { slope: w.value.item(), intercept: b.value.item(), imported, ...lg.engineInfo() };
}
