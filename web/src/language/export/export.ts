// A program as a JavaScript file: the calls that it made to the package, then the page's training.
import type * as lg from "lazygrad";
import { type Program, type RunOptions, runProgram } from "../run.ts";
import { Flow, type Term } from "./flow.ts";
import { Journal, type Step } from "./journal.ts";
import { namesUsed, type ReplayOptions, replay } from "./replay.ts";
import { indented, rolled, Writer } from "./writer.ts";

export interface ExportOptions extends RunOptions, ReplayOptions {
  /** Values for placeholders, by name. */
  feeds?: Record<string, lg.Tensor | lg.SparseTensor>;
}

const MOST_REPORTS_A_LINE = 50;

const REPORT = `// Runs the fetches, and prints their values and how many nodes they needed.
function report(session, fetches, feeds, names = fetches.map((node) => node.name)) {
  const values = session.run(fetches, feeds);
  names.forEach((name, i) => console.log(\`\${name} =\`, values[i]?.toArray() ?? "done"));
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
  const step = options.training?.steps ? (options.training.step ?? training?.step.name ?? null) : null;
  const loss = options.training?.loss ?? training?.loss?.name ?? null;
  const used = [...namesUsed(options), ...(step ? [step] : [])];
  const continues = used.length > 0;

  const flow = new Flow(journal);
  const terms = new Map(
    [...used, ...(loss && options.training ? [loss] : [])].map((name) => [name, flow.use(named(name))]),
  );
  const graphTerm = options.actions?.some(({ is }) => is === "weights") ? flow.use(graph) : null;
  const fields = continues
    ? Array.from(feeds, ([name, value]): [string, Term] => [name, flow.use(value)])
    : [];
  flow.prune();
  const reported = runsToReport(journal);
  const writer = new Writer(journal.labels, reported);
  const body = rolled(writer.block(flow.file));
  const ending = replay(options, {
    node: (name) => writer.term(terms.get(name) as Term),
    graph: graphTerm ? writer.term(graphTerm) : "",
    feeds: fields.length > 0 ? writer.term({ is: "object", fields }) : "{}",
    loss,
    step,
  });
  const hasData = writer.data.length > 0;
  const sections = [
    [
      "// Exported from the lazygrad playground. Save it as a .mjs file and run it with Node,",
      "// in a folder where lazygrad is installed.",
      'import * as lg from "lazygrad";',
      ending.some((line) => line.includes(" of batches(")) ? 'import { batches } from "lazygrad/data";' : "",
    ],
    [
      "// The playground's setting: the same bits on every host.",
      "await lg.init({ relaxedSimd: false });",
      hasData ? "const data = loadData();" : "",
    ],
    body,
    continues ? ["// What the page did with the graph.", ...rolled(ending)] : [],
    reported.size > 0 || options.fetches?.length ? [REPORT] : [],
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
