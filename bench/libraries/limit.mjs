// The machine's limit: a WebAssembly loop of nothing but 128-bit multiplies and adds, in registers.
// Which form of that loop is fastest depends on the processor, so several are tried.
import loadWabt from "wabt";

/** With the two operands, these fit in the 15 vector registers that V8 has on x64. */
const SUMS = Array.from({ length: 12 }, (_, i) => `$sum${i}`);
const REPEATS = [1, 2, 4];
const TRIAL_FLOPS = 1e7;
const TRIALS = 200;

/** @type {(name: string) => string} */
const get = (name) => `(local.get ${name})`;

/** @type {{ name: string, flops: number, step: (sum: string, index: number) => string }[]} */
const FORMS = [
  {
    name: "fused multiply-add",
    flops: 8,
    step: (sum) => `(f32x4.relaxed_madd ${get("$a")} ${get("$b")} ${get(sum)})`,
  },
  {
    name: "multiply, then add",
    flops: 8,
    step: (sum) => `(f32x4.add (f32x4.mul ${get(sum)} ${get("$a")}) ${get("$b")})`,
  },
  {
    name: "multiplies beside adds",
    flops: 4,
    step: (sum, i) => `(f32x4.${i % 2 ? "add" : "mul"} ${get(sum)} ${get("$a")})`,
  },
];

/**
 * The operands come from memory, so that the compiler can neither fold nor merge the sums.
 * @type {(body: string) => string}
 */
const source = (body) => `(module
  (memory (export "memory") 1)
  (func (export "spin") (param $turns i32)
    ${["$a", "$b", ...SUMS].map((name) => `(local ${name} v128)`).join(" ")}
    ${["$a", "$b", ...SUMS].map((name, i) => `(local.set ${name} (v128.load (i32.const ${16 * i})))`).join(" ")}
    (loop $again
      ${body}
      (br_if $again (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
    ${SUMS.map((sum, i) => `(v128.store (i32.const ${1024 + 16 * i}) ${get(sum)})`).join(" ")}))`;

/** @typedef {{ name: string, spin: (flops: number) => void, bestMs: number }} Loop */

/** @returns {Promise<Loop[]>} the loops that this host can run */
async function compileLoops() {
  const wabt = await loadWabt();
  const loops = [];
  for (const { name, flops, step } of FORMS) {
    for (const repeats of REPEATS) {
      const body = SUMS.map((sum, i) => `(local.set ${sum} ${step(sum, i)})`).join(" ");
      const module = wabt.parseWat("limit.wat", source(body.repeat(repeats)), {
        simd: true,
        relaxed_simd: true,
      });
      const { buffer } = module.toBinary({});
      if (!WebAssembly.validate(buffer)) continue;
      const { exports } = (await WebAssembly.instantiate(buffer)).instance;
      new Float32Array(exports.memory.buffer).fill(1, 0, 256);
      const flopsATurn = flops * SUMS.length * repeats;
      loops.push({ name, spin: (total) => exports.spin(Math.round(total / flopsATurn)), bestMs: Infinity });
    }
  }
  return loops;
}

/** @type {Loop} */
let fastest;

export async function start() {
  const loops = await compileLoops();
  // A page's clock is coarse, so a reading spans ten calls.
  for (let trial = 0; trial < TRIALS; trial += 10) {
    for (const loop of loops) {
      const began = performance.now();
      for (let call = 0; call < 10; call++) loop.spin(TRIAL_FLOPS);
      loop.bestMs = Math.min(loop.bestMs, performance.now() - began);
    }
  }
  fastest = loops.reduce((a, b) => (b.bestMs < a.bestMs ? b : a));
  return fastest.name;
}

/**
 * One call does as many operations as the job's product.
 * @type {(job: import("../workloads.mjs").Job) => import("../workloads.mjs").Prepared}
 */
export function prepare({ flops }) {
  const nothing = new Float32Array(0);
  return {
    call() {
      fastest.spin(flops);
      return nothing;
    },
    dispose() {},
  };
}
