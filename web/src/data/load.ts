import type { DataSource } from "../document/types";
import { generateDataSet } from "./builtin";
import { DataError, type DataSet, type Split } from "./dataset";
import { tableDataSet } from "./table";

let fashion: DataSet | undefined;

async function loadFashion(): Promise<DataSet> {
  const { loadFashionSample } = await import("./fashion");
  const { pixels, labels, count, side, classes, credit } = await loadFashionSample();
  const take = (from: number, to: number): Split => ({
    count: to - from,
    features: Float64Array.from(
      pixels.subarray(from * side * side, to * side * side),
      (pixel) => pixel / 255,
    ),
    targets: Float64Array.from(labels.subarray(from, to)),
  });
  const trainCount = Math.round((count * 5) / 6);
  return {
    name: "Fashion-MNIST",
    exampleShape: [side, side, 1],
    featureNames: ["pixels"],
    targetName: "garment",
    classes,
    train: take(0, trainCount),
    test: take(trainCount, count),
    credit,
  };
}

export async function loadDataSet(source: DataSource, seed: number): Promise<DataSet | null> {
  if (source.kind === "none") return null;
  if (source.kind === "csv") return tableDataSet(source, seed);
  if (source.name !== "fashion") return generateDataSet(source.name, seed);
  fashion ??= await loadFashion().catch((error: Error) => {
    throw new DataError(`The Fashion-MNIST sample could not be loaded: ${error.message}`);
  });
  return fashion;
}
