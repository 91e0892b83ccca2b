import { DATA_SETS, type DataSetName } from "../document/types";

const TITLES: Record<DataSetName, string> = {
  line: "Line (regression)",
  wave: "Wave (regression)",
  blobs: "Two blobs",
  xor: "XOR",
  circles: "Circles",
  moons: "Moons",
  spirals: "Spirals",
  fashion: "Fashion-MNIST sample",
};

export const DATA_SET_OPTIONS: [string, string][] = [
  ["none", "None"],
  ...DATA_SETS.map((name): [string, string] => [name, TITLES[name]]),
];
