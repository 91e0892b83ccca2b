// The end of an exported file: what the page did with the graph after the program had run.
import { key, literal } from "./writer.ts";

/** Something that changed the graph's state, other than a train step, after `step` of those. */
export type Action = { step: number } & (
  | { is: "run"; fetches: string[]; passes: string[] }
  | { is: "typing"; variable: string; index: number; value: number }
  | { is: "weights"; bytes: Uint8Array }
);

export interface ReplayOptions {
  seed?: number;
  /** The names of the nodes to print at the end. */
  fetches?: string[];
  /** The passes that rewrite them first. */
  passes?: string[];
  /** Steps to take first, of the node named `step` or else the last `minimize`.
   * `batched` names the feeds that are cut into batches. */
  training?: {
    steps: number;
    batchSize: number | null;
    batched: string[];
    step?: string | undefined;
    loss?: string | undefined;
  };
  actions?: Action[];
  /** Print the fetches for the next batch, as the graph shows them, and not for all the rows. */
  nextBatch?: boolean;
}

/** What the program's part of the file calls things. */
export interface Names {
  node(name: string): string;
  graph: string;
  feeds: string;
  loss: string | null;
  step: string | null;
}

const TYPE_IN = `// Changes one number of a variable.
function typeIn(variable, index, number) {
  const { data, shape, dtype } = variable.value;
  variable.value = lg.tensor([...data].with(index, number), { shape, dtype });
}`;

function dealer({ batchSize, batched }: NonNullable<ReplayOptions["training"]>, seed: number): string {
  const whole = batched.map((name) => (key(name) === name ? `feeds.${name}` : `feeds${key(name)}`));
  const parts = batched.map((name, i) => `${key(name)}: parts[${i}]`);
  return `function* deal() {
  for (let epoch = 0; ; epoch++) {
    for (const parts of batches([${whole.join(", ")}], { size: ${batchSize}, shuffle: true, seed: ${seed}, epoch })) {
      yield { ...feeds, ${parts.join(", ")} };
    }
  }
}
const dealer = deal();
let batch = dealer.next().value;`;
}

function base64Of(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** The nodes that the replay names, beside the loss and the train step. */
export function namesUsed({ fetches = [], actions = [] }: ReplayOptions): string[] {
  const acted = actions.flatMap((action) =>
    action.is === "run" ? action.fetches : action.is === "typing" ? [action.variable] : [],
  );
  return [...fetches, ...acted];
}

export function replay(options: ReplayOptions, names: Names): string[] {
  const { fetches = [], passes = [], training, actions = [], seed = 0 } = options;
  const batching = training?.batchSize && training.batched.length > 0 ? training : null;
  const feeds = batching ? "batch" : "feeds";
  const listed = (nodes: string[]) => `[${nodes.map(names.node).join(", ")}]`;
  const rewritten = (nodes: string[], by: string[]) =>
    by.length > 0 ? `lg.optimize(${listed(nodes)}, { passes: ${literal(by)} }).fetches` : listed(nodes);

  const lines = ["const pageSession = new lg.Session();", `const feeds = ${names.feeds};`];
  if (batching) lines.push(dealer(batching, seed));
  let taken = 0;
  const trainUntil = (step: number) => {
    if (step === taken || !names.step) return;
    const next = batching ? "taken++, batch = dealer.next().value" : "taken++";
    const nodes = listed([names.loss, names.step].filter((name) => name !== null));
    lines.push(`for (let taken = ${taken}; taken < ${step}; ${next}) pageSession.run(${nodes}, ${feeds});`);
    taken = step;
  };
  for (const action of actions) {
    trainUntil(action.step);
    if (action.is === "run")
      lines.push(`pageSession.run(${rewritten(action.fetches, action.passes)}, ${feeds});`);
    else if (action.is === "typing")
      lines.push(`typeIn(${names.node(action.variable)}, ${action.index}, ${literal(action.value)});`);
    else lines.push(`lg.loadWeights(${names.graph}, Buffer.from("${base64Of(action.bytes)}", "base64"));`);
  }
  trainUntil(training?.steps ?? 0);

  const onBatch = batching !== null && options.nextBatch;
  if (names.loss && (taken > 0 || onBatch) && (onBatch || !fetches.includes(names.loss))) {
    // A trace changes nothing, so the fetches draw the same random numbers as on the page.
    const value = `pageSession.trace(${names.node(names.loss)}, feeds).result.toArray()`;
    lines.push(`console.log(${literal(`${names.loss} =`)}, ${value});`);
  }
  if (fetches.length > 0) {
    if (onBatch) lines.push('console.log("With the next batch in place of all the training rows:");');
    const labels = passes.length > 0 ? `, ${literal(fetches)}` : "";
    lines.push(
      `report(pageSession, ${rewritten(fetches, passes)}, ${onBatch ? "batch" : "feeds"}${labels});`,
    );
  }
  if (actions.some(({ is }) => is === "typing")) lines.push(TYPE_IN);
  return lines;
}
