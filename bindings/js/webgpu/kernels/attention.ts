// Attention without its matrix of weights, so that memory is linear in the tokens.
//
// A thread keeps one token's rows in registers, and the workgroup streams the tokens of the other side past it through
// workgroup memory. The softmax is taken on the way: each time a larger score turns up, the sums so far shrink to
// match. The gradient computes the weights again, once from the queries' side and once from the keys'.
import { axesOf, broadcast, sizeOf, type View } from "../views.ts";
import type { Shader } from "../wgsl/shader.ts";
import { type Job, type Kernels, unrolled } from "./job.ts";
import { fill } from "./moves.ts";

const TOKENS_IN_GROUP = 64;
/** The floats that the streamed tokens may take, of the 4,096 that every adapter has room for. */
const SHARED_FLOATS = 4000;
const MOST_STREAMED = 16;
/** Up to this many vec4s, loops along a row are unrolled. */
const MOST_UNROLLED = 32;

/** A matrix for each head, and its name in the shader. */
type Named = Record<string, View>;

const lengthOf = ({ shape }: View): number => shape[shape.length - 2];
const widthOf = ({ shape }: View): number => shape[shape.length - 1];
/** WGSL has no empty arrays. */
const quadsOf = (view: View): number => Math.ceil(widthOf(view) / 4) || 1;

/** WGSL for each vec4 of a row as wide as `view`'s. */
function alongRow(view: View, code: (quad: string) => string): string {
  const quads = quadsOf(view);
  if (quads <= MOST_UNROLLED) return unrolled(quads, (quad) => code(`${quad}u`));
  return `for (var quad = 0u; quad < ${quads}; quad++) { ${code("quad")} }`;
}

/** One dispatch, with a thread for each query or for each key. */
class Sweep {
  readonly #shader: Shader;
  readonly #job: Job;
  readonly #ownsQueries: boolean;
  readonly #queries: string;
  readonly #keys: string;
  readonly #loaders = new Set<string>();
  readonly scale: string;

  constructor(shader: Shader, job: Job, ownsQueries: boolean) {
    const [q, k] = job.inputs;
    const [, perWidth, scale] = job.attributes;
    this.#shader = shader;
    this.#job = job;
    this.#ownsQueries = ownsQueries;
    this.#queries = shader.uint("queries", lengthOf(q));
    this.#keys = shader.uint("keys", lengthOf(k));
    this.scale = shader.element("scale", "float32", perWidth ? scale / Math.sqrt(widthOf(q) || 1) : scale);
  }

  /** The launch. The thread's rows of `own` are in arrays such as `own_q`. */
  launch(own: Named, body: string) {
    const { inputs, result } = this.#job;
    const groups = Math.ceil(lengthOf(inputs[this.#ownsQueries ? 0 : 1]) / TOKENS_IN_GROUP);
    const perHead = this.#shader.uint("groups_of_head", groups);
    const count = this.#ownsQueries ? this.#queries : this.#keys;
    const rows = Object.entries(own).map(([name, view]) => {
      const load = this.#loader(name, view);
      return `${this.row(`own_${name}`, view)}
        ${alongRow(view, (quad) => `own_${name}[${quad}] = ${load}(head, token, ${quad});`)}`;
    });
    const main = `let head = group / ${perHead};
      let first = group % ${perHead} * ${TOKENS_IN_GROUP};
      let exists = first + thread < ${count};
      let token = min(first + thread, ${count} - 1);
      ${rows.join("\n")}
      ${body}`;
    return { groups: groups * sizeOf(result.shape.slice(0, -2)), threads: TOKENS_IN_GROUP, main };
  }

  row(name: string, like: View): string {
    return `var ${name}: array<vec4f, ${quadsOf(like)}>;`;
  }

  /** Runs `code` for each `query` and `key` that see each other, with their `score`. The other's rows are `k_rows[n]`. */
  stream(others: Named, code: string): string {
    const [q, k, , mask] = this.#job.inputs;
    const causal = this.#job.attributes[0];
    const floats = 4 * Object.values(others).reduce((sum, view) => sum + quadsOf(view), 0);
    const batch = Math.min(Math.floor(SHARED_FLOATS / floats), MOST_STREAMED);
    const loads = Object.entries(others).map(([name, view]) => {
      const quads = quadsOf(view);
      this.#shader.declare(`var<workgroup> ${name}_rows: array<array<vec4f, ${quads}>, ${batch}>;`);
      return `for (var i = thread; i < present * ${quads}; i += ${TOKENS_IN_GROUP}) {
          ${name}_rows[i / ${quads}][i % ${quads}] = ${this.#loader(name, view)}(head, start + i / ${quads}, i % ${quads});
        }`;
    });
    // With `causal`, a query sees the keys up to its own number plus `lead`. Stretches that no thread sees are skipped.
    const lead = `i32(${this.#keys} - ${this.#queries})`;
    const begin = causal && !this.#ownsQueries ? `u32(max(i32(first) - ${lead}, 0))` : "0u";
    const seenKeys = causal
      ? `u32(clamp(i32(first) + ${TOKENS_IN_GROUP} + ${lead}, 0, i32(${this.#keys})))`
      : this.#keys;
    const end = this.#ownsQueries ? seenKeys : this.#queries;
    const masks = this.#ofHeads(mask, [lengthOf(q), lengthOf(k)]);
    const masking = this.#shader.load("mask", masks)(this.#offsets("mask", masks)("query", "key"));
    return `for (var start = ${begin}; start < ${end}; start += ${batch}) {
        let present = min(${end} - start, ${batch});
        workgroupBarrier();
        ${loads.join("\n")}
        workgroupBarrier();
        for (var n = 0u; n < present; n++) {
          let ${this.#ownsQueries ? "query" : "key"} = token;
          let ${this.#ownsQueries ? "key" : "query"} = start + n;
          ${causal ? `if (i32(key) > i32(query) + ${lead}) { continue; }` : ""}
          ${mask.dtype === "bool" ? `if (!${masking}) { continue; }` : ""}
          ${this.#ownsQueries ? this.dot("overlap", q, "own_q", "k_rows[n]") : this.dot("overlap", q, "own_k", "q_rows[n]")}
          let score = overlap * ${this.scale}${mask.dtype === "bool" ? "" : ` + ${masking}`};
          if (bits_of(score) == 0xff800000u) { continue; } // minus infinity
          ${code}
        }
      }`;
  }

  dot(name: string, like: View, a: string, b: string): string {
    return `var ${name}_lanes = vec4f();
      ${alongRow(like, (quad) => `${name}_lanes += ${a}[${quad}] * ${b}[${quad}];`)}
      let ${name} = dot(${name}_lanes, vec4f(1));`;
  }

  /** Writes the array `name` times `factor` as the thread's row of `view`. */
  save(name: string, view: View, factor: string): string {
    if (widthOf(view) === 0) return "";
    const spot = this.#offsets(name, view)("token", "4 * quad + n");
    this.#shader.declare(`fn save_${name}(head: u32, token: u32, quad: u32, four: vec4f) {
      for (var n = 0u; n < 4 && 4 * quad + n < ${widthOf(view)}; n++) {
        ${this.#shader.store(`${name}_out`, view)(spot, "four[n]")}
      }
    }`);
    return `if (exists) {
      ${alongRow(view, (quad) => `save_${name}(head, token, ${quad}, ${name}[${quad}] * ${factor});`)}
    }`;
  }

  #ofHeads(view: View, matrix = view.shape.slice(-2)): View {
    return broadcast(view, [...this.#job.result.shape.slice(0, -2), ...matrix]);
  }

  #offsets(name: string, view: View): (row: string, column: string) => string {
    const rank = view.shape.length;
    const [head, row, column] = ["head", "row", "column"].map((part, index) =>
      this.#shader.offsets(
        `${name}_${part}`,
        axesOf(view, (axis) => Math.max(axis - rank + 3, 0) === index),
      ),
    );
    return (atRow, atColumn) => `${head("head")} + ${row(atRow)} + ${column(atColumn)}`;
  }

  /** The name of a function that reads a vec4 of a row, with zeros past the row's end. */
  #loader(name: string, view: View): string {
    if (this.#loaders.has(name)) return `load_${name}`;
    this.#loaders.add(name);
    const [load, at] = [this.#shader.load(name, view), this.#offsets(name, this.#ofHeads(view))];
    this.#shader.declare(`fn load_${name}(head: u32, token: u32, quad: u32) -> vec4f {
      let columns = 4 * quad + vec4u(0, 1, 2, 3);
      let inside = min(columns, vec4u(${Math.max(widthOf(view) - 1, 0)})); // WGSL promises nothing of a read out of bounds
      let four = vec4f(${[..."xyzw"].map((n) => load(at("token", `inside.${n}`))).join(", ")});
      return select(vec4f(), four, columns < vec4u(${widthOf(view)}));
    }`);
    return `load_${name}`;
  }
}

/** Takes a `score` into a softmax's `peak` and `total`. Earlier weights `shrink`, and the new one is `weight`. */
const SOFTMAX_START = "var peak = -infinity();\nvar total = 0f;";
const SOFTMAX_STEP = `let higher = max(peak, score);
  let shrink = exponential(peak - higher);
  let weight = exponential(score - higher);
  peak = higher;
  total = total * shrink + weight;`;
/** A query with nothing to attend to gives zeros. */
const SOFTMAX_END = "let share = select(1 / total, 0, is_zero(total));";

function attend(job: Job): void {
  const [q, k, v] = job.inputs;
  job.dispatch((shader) => {
    const sweep = new Sweep(shader, job, true);
    const mix = alongRow(
      v,
      (quad) => `mixed[${quad}] = mixed[${quad}] * shrink + weight * v_rows[n][${quad}];`,
    );
    const body = `${SOFTMAX_START}
      ${sweep.row("mixed", v)}
      ${sweep.stream({ k, v }, `${SOFTMAX_STEP}\n${mix}`)}
      ${SOFTMAX_END}
      ${sweep.save("mixed", job.result, "share")}`;
    return sweep.launch({ q }, body);
  });
}

/** A score's gradient is weight * (pull - mean), where pull is g . v, and mean is the pulls' weighted mean. */
function attendBackwards(job: Job): void {
  const [q, k, v, , g] = job.inputs;
  const [dq, dk, dv] = job.outputs;
  // What the keys' side needs of each query's softmax: its peak, its share and its mean.
  const place = job.scratch(16 * sizeOf(dq.shape.slice(0, -1)));
  const softmaxOf = (shader: Shader, query: string, isWritten: boolean) =>
    `${shader.array("softmaxes", place, "vec4f", isWritten)}[head * ${shader.uint("head_size", lengthOf(q))} + ${query}]`;

  job.dispatch((shader) => {
    const sweep = new Sweep(shader, job, true);
    const pull = sweep.dot("pull", v, "own_g", "v_rows[n]");
    const add = `${pull}
      let slope = exponential(score - peak) * share * (pull - mean);
      ${alongRow(q, (quad) => `dq[${quad}] += slope * k_rows[n][${quad}];`)}`;
    const body = `${SOFTMAX_START}
      var pulls = 0f;
      ${sweep.stream({ k, v }, `${SOFTMAX_STEP}\n${pull}\npulls = pulls * shrink + weight * pull;`)}
      ${SOFTMAX_END}
      let mean = pulls * share;
      if (exists) { ${softmaxOf(shader, "token", true)} = vec4f(peak, share, mean, 0); }
      ${sweep.row("dq", q)}
      ${sweep.stream({ k, v }, add)}
      ${sweep.save("dq", dq, sweep.scale)}`;
    return sweep.launch({ q, g }, body);
  });

  job.dispatch((shader) => {
    const sweep = new Sweep(shader, job, false);
    const add = `let softmax = ${softmaxOf(shader, "query", false)};
      let weight = exponential(score - softmax.x) * softmax.y;
      ${sweep.dot("pull", v, "own_v", "g_rows[n]")}
      ${alongRow(v, (quad) => `dv[${quad}] += weight * g_rows[n][${quad}];`)}
      let slope = weight * (pull - softmax.z);
      ${alongRow(q, (quad) => `dk[${quad}] += slope * q_rows[n][${quad}];`)}`;
    const body = `${sweep.row("dk", k)}
      ${sweep.row("dv", v)}
      ${sweep.stream({ q, g }, add)}
      ${sweep.save("dk", dk, sweep.scale)}
      ${sweep.save("dv", dv, "1")}`;
    return sweep.launch({ k, v }, body);
  });
}

function attention(job: Job): void {
  const [q, , v] = job.inputs;
  if (lengthOf(q) * lengthOf(v) * widthOf(v) === 0) for (const output of job.outputs) fill(job, output, 0);
  else (job.kind === "attention" ? attend : attendBackwards)(job);
}

/** A wider row would fit neither a thread's own memory nor the workgroup's. */
const MOST_WIDTH = 256;

const KERNEL: Kernels[string] = {
  run: attention,
  readsStrides: true,
  suits: ({ inputs: [q, , v] }) => Math.max(widthOf(q), widthOf(v)) <= MOST_WIDTH,
};

export const ATTENTION: Kernels = { attention: KERNEL, attention_gradient: KERNEL };
