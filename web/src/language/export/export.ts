// A program as a JavaScript file: the calls that it made to the package, then the page's training.
import type * as lg from "lazygrad";
import { type Program, type RunOptions, runProgram } from "../run.ts";
import { Flow, type Term } from "./flow.ts";
import { Journal, type Step } from "./journal.ts";
import { indented, key, rolled, Writer } from "./writer.ts";

export interface ExportOptions extends RunOptions {
  /** Values for placeholders, by name. */
  feeds?: Record<string, lg.Tensor | lg.SparseTensor>;
  /** The names of the nodes to print at the end. */
  fetches?: string[];
  /** Steps to take first, of the node named `step` or else the last `minimize`.
   * `batched` names the feeds that are cut into batches. */
  training?: { steps: number; batchSize: number | null; batched: string[]; step?: string };
}

const MOST_REPORTS_A_LINE = 50;

const REPORT = `// Runs the fetches, and prints their values and how many nodes they needed.
function report(session, fetches, feeds) {
  const values = session.run(fetches, feeds);
  fetches.forEach((node, i) => console.log(\`\${node.name} =\`, values[i]?.toArray() ?? "done"));
  console.log(\`evaluated \${session.evaluated} nodes\`);
  return values;
}`;

/** Every run prints its result, except in a long loop, where only the last does. */
function runsToReport(journal: Journal): Set<Step> {
  const bySite = new Map<number, Step[]>();
  const traced = [...journal.traces.values()].flatMap((trace) => trace?.steps ?? []);
  for (const step of [...journal.steps, ...traced].filter(({ name }) => name === "run")) {
    if (!bySite.get(step.site.from)?.push(step)) bySite.set(step.site.from, [step]);
  }
  return new Set(
    [...bySite.values()].flatMap((runs) => (runs.length > MOST_REPORTS_A_LINE ? runs.slice(-1) : runs)),
  );
}

function trainingLoop(step: string, { training, seed = 0 }: ExportOptions): string {
  if (!training) return "";
  const { steps, batchSize, batched } = training;
  if (batchSize === null || batched.length === 0) {
    return `for (let taken = 0; taken < ${steps}; taken++) pageSession.run(${step}, feeds);`;
  }
  const whole = batched.map((name) => (key(name) === name ? `feeds.${name}` : `feeds${key(name)}`));
  const parts = batched.map((name, i) => `${key(name)}: batch[${i}]`);
  return `for (let epoch = 0, taken = 0; taken < ${steps}; epoch++) {
  for (const batch of batches([${whole.join(", ")}], { size: ${batchSize}, shuffle: true, seed: ${seed}, epoch })) {
    if (taken++ < ${steps}) pageSession.run(${step}, { ...feeds, ${parts.join(", ")} });
  }
}`;
}

function write(program: Program, journal: Journal, options: ExportOptions): string {
  const { graph, training } = program;
  const nodes = new Map(graph.nodes.map((node) => [node.name, node]));
  const feeds = new Map([...program.feeds].map(([node, value]) => [node.name, value]));
  for (const [name, value] of Object.entries(options.feeds ?? {})) feeds.set(name, value);
  for (const [name, value] of feeds) journal.label(value, name);
  const named = (name: string) => {
    const node = nodes.get(name);
    if (!node) throw new Error(`The program has no node called ${name}.`);
    return node;
  };
  const trainStep = options.training?.step ? named(options.training.step) : training?.step;
  const step = trainStep && options.training?.steps ? trainStep : null;
  const fetches = (options.fetches ?? []).map(named);
  if (step && training?.loss && !fetches.includes(training.loss)) fetches.unshift(training.loss);

  const flow = new Flow(journal);
  const [fetchTerm, stepTerm] = [flow.use(fetches), step && flow.use(step)];
  const continues = fetches.length > 0 || step !== null;
  const fields = continues
    ? Array.from(feeds, ([name, value]): [string, Term] => [name, flow.use(value)])
    : [];
  flow.prune();
  const reported = runsToReport(journal);
  const writer = new Writer(journal.labels, reported);
  const body = rolled(writer.block(flow.file));
  const loop = stepTerm ? trainingLoop(writer.term(stepTerm), options) : "";
  const ending = [
    "const pageSession = new lg.Session();",
    `const feeds = ${fields.length > 0 ? writer.term({ is: "object", fields }) : "{}"};`,
    loop,
    fetches.length > 0 ? `report(pageSession, ${writer.term(fetchTerm)}, feeds);` : "",
  ];
  const hasData = writer.data.length > 0;
  const sections = [
    [
      "// Exported from the lazygrad playground. Save it as a .mjs file and run it with Node,",
      "// in a folder where lazygrad is installed.",
      'import * as lg from "lazygrad";',
      loop.includes("batches(") ? 'import { batches } from "lazygrad/data";' : "",
    ],
    [
      "// The playground's setting: the same bits on every host.",
      "await lg.init({ relaxedSimd: false });",
      hasData ? "const data = loadData();" : "",
    ],
    body,
    continues ? ["// What the page did with the graph.", ...ending] : [],
    reported.size > 0 || fetches.length > 0 ? [REPORT] : [],
    hasData
      ? [`function loadData() {\n  return {\n${indented(indented(writer.data.join("\n")))}\n  };\n}`]
      : [],
  ];
  return `${sections
    .map((lines) => lines.filter(Boolean).join("\n"))
    .filter(Boolean)
    .join("\n\n")}\n`;
}

/** Throws an Error, with a message for the student, if the program fails or cannot be written. */
export function exportJavaScript(source: string, options: ExportOptions = {}): string {
  const journal = new Journal();
  const outcome = runProgram(source, options, journal);
  if (!outcome.ok) throw new Error(`Line ${outcome.problem.line}: ${outcome.problem.message}`);
  try {
    return write(outcome.program, journal, options);
  } finally {
    outcome.program.graph.delete();
  }
}
