import type { JSX } from "preact";
import type { Settings } from "../document/types";
import { OPTIMIZERS } from "../language/editor";
import type { OptimizerName } from "../language/types";
import { edit, editSettings } from "../state/documents";
import { chooseOptimizer, stateInText } from "../state/gestures";
import { buildError, doc, graph } from "../state/store";
import { readNumber, Select, TextField } from "../widgets/fields";
import { DeviceChoice } from "./DeviceChoice";

const OPTIMIZER_OPTIONS = OPTIMIZERS.map(
  (name) => [name, name.replace("Optimizer", "").replace("tD", "t d")] as const,
);
const DTYPE_OPTIONS = (["float32", "float64"] as const).map((dtype) => [dtype, dtype] as const);
const MAX_SEED = 2 ** 32 - 1;

/** Hands a typed rate to `use`, or gives what is wrong with it. */
export function readRate(text: string, use: (rate: number) => void): string | undefined {
  const rate = readNumber(text);
  if (!Number.isFinite(rate) || rate < 0) return "Type a number such as 0.1.";
  use(rate);
}

/** Likewise. Null stands for all rows. */
export function readBatchSize(text: string, use: (size: number | null) => void): string | undefined {
  const size = /^(all)?$/i.test(text) ? null : readNumber(text);
  if (size !== null && !(Number.isSafeInteger(size) && size > 0)) return 'Type a whole number, or "all".';
  use(size);
}

/** A control for something that the program states edits the text; the others are the document's settings. */
export function Controls(): JSX.Element {
  const { stated = {}, data = null, train = null } = graph.value ?? {};
  const { settings, seed } = doc.value;
  // The last good graph would go on training with the values that it was built with.
  const stale = Boolean(buildError.value?.problem);

  const setRate = (text: string) => readRate(text, (rate) => stateInText("rate", rate));
  const setBatchSize = (text: string) =>
    readBatchSize(text, (size) => {
      if (stated.batchSize === undefined) editSettings({ batchSize: size });
      else stateInText("batchSize", size ?? data?.trainCount ?? 1);
    });
  const setSeed = (text: string) => {
    const value = readNumber(text);
    if (!Number.isInteger(value) || value < 0 || value > MAX_SEED) return "Type a whole number from 0.";
    if (stated.seed === undefined) edit({ seed: value });
    else stateInText("seed", value);
  };
  const setDtype = (dtype: Settings["dtype"]) =>
    stated.dtype ? stateInText("dtype", dtype) : editSettings({ dtype });

  return (
    <div class="controls">
      {train !== null && stated.optimizer && (
        <div class="double">
          <Select<OptimizerName>
            label="Optimizer"
            value={stated.optimizer}
            options={OPTIMIZER_OPTIONS}
            disabled={stale}
            onChange={chooseOptimizer}
          />
        </div>
      )}
      {train !== null && (
        <TextField
          label="Learning rate"
          value={String(stated.rate ?? "")}
          placeholder="in the text"
          disabled={stale || stated.rate === undefined}
          onCommit={setRate}
        />
      )}
      {train !== null && (data?.used || stated.batchSize !== undefined) && (
        <TextField
          label="Batch size"
          value={String(stated.batchSize ?? settings.batchSize ?? "all")}
          onCommit={setBatchSize}
        />
      )}
      <TextField label="Seed" value={String(stated.seed ?? seed)} onCommit={setSeed} />
      <Select
        label="Precision"
        value={stated.dtype ?? settings.dtype}
        options={DTYPE_OPTIONS}
        onChange={setDtype}
      />
      {train !== null && <DeviceChoice />}
    </div>
  );
}
