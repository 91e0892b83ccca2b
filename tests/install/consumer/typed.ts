import * as lg from "lazygrad";
import { batches, parseCsv } from "lazygrad/data";
import * as nn from "lazygrad/nn";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { createGpuSession } from "lazygrad/webgpu";

const x = lg.placeholder([null, 2], { name: "x" });
const w = lg.variable([[0], [0]], { name: "w" });
const loss = x.matmul(w).square().mean();
const train = new lg.AdamOptimizer(0.1).minimize(loss);
const session = new lg.Session();

export const value: lg.Tensor = session.run(loss, { x: [[1, 2]] });
export const [first] = session.run([loss, train], { x: [[1, 2]] });
export const shape: readonly number[] = first.shape;
export const eager: lg.Tensor = lg.add(lg.tensor([1, 2]), 3);
export const graph: lg.Graph = importOnnx(exportOnnx([loss])).graph;
export const columns: readonly string[] = parseCsv("a,b\n1,2\n").columns;
export const pieces: lg.Tensor[][] = [...batches([eager], { size: 1 })];
export const scores: lg.Node = nn.sequential([nn.dense(2), lg.relu, lg.flatten, (h) => h.add(1)])(x);
export const size: Promise<number | undefined> = nn
  .fit({ loss, train, data: { x: [[1, 2]] }, session, metrics: { size: w.norm() } })
  .then(([epoch]) => epoch?.metrics.size);

// Each of these would compile if a declaration had decayed to `any`.
// @ts-expect-error a node is no tensor
export const notRun: lg.Tensor = loss;
// @ts-expect-error no such dtype
lg.tensor([1], { dtype: "float16" });
// @ts-expect-error no such option
parseCsv("", { delimeter: "," });
// @ts-expect-error no such option
nn.dense(1)(x, { train: true });
// @ts-expect-error bytes are no string
export const text: string = exportOnnx([loss]);
export const onGpu: Promise<lg.Tensor> = createGpuSession().then((gpu) => gpu.run(loss, { x: [[1, 2]] }));
