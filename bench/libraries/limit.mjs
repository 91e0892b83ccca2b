// The machine's limit: a WebAssembly loop of nothing but 128-bit multiply-adds, in registers.
import loadWabt from "wabt";

/** Enough independent sums to hide the latency, and few enough to stay in x64's 15 vector registers. */
const SUMS = Array.from({ length: 12 }, (_, i) => `$sum${i}`);
const UNROLLED = 4;
const FLOPS_A_TURN = SUMS.length * UNROLLED * 4 * 2;

/** @type {Record<string, (sum: string) => string>} */
const STEPS = {
  "relaxed multiply-add": (sum) => `(f32x4.relaxed_madd (local.get $a) (local.get $b) (local.get ${sum}))`,
  "multiply, then add": (sum) => `(f32x4.add (f32x4.mul (local.get ${sum}) (local.get $a)) (local.get $b))`,
};

/**
 * The operands come from memory, so that the compiler can neither fold nor merge the sums.
 * @type {(step: (sum: string) => string) => string}
 */
const source = (step) => `(module
  (memory (export "memory") 1)
  (func (export "spin") (param $turns i32)
    ${["$a", "$b", ...SUMS].map((name) => `(local ${name} v128)`).join(" ")}
    ${["$a", "$b", ...SUMS].map((name, i) => `(local.set ${name} (v128.load (i32.const ${16 * i})))`).join(" ")}
    (loop $again
      ${SUMS.map((sum) => `(local.set ${sum} ${step(sum)})`)
        .join(" ")
        .repeat(UNROLLED)}
      (br_if $again (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
    ${SUMS.map((sum, i) => `(v128.store (i32.const ${1024 + 16 * i}) (local.get ${sum}))`).join(" ")}))`;

/** @type {(turns: number) => void} */
let spin;

/** Takes the fused instruction where the host has it, as lazygrad does. */
export async function start() {
  const wabt = await loadWabt();
  for (const [name, step] of Object.entries(STEPS)) {
    const { buffer } = wabt
      .parseWat("limit.wat", source(step), { simd: true, relaxed_simd: true })
      .toBinary({});
    if (!WebAssembly.validate(buffer)) continue;
    const { exports } = (await WebAssembly.instantiate(buffer)).instance;
    new Float32Array(exports.memory.buffer).fill(0.5, 0, 256);
    spin = exports.spin;
    return name;
  }
  throw new Error("this host has no WebAssembly SIMD");
}

/**
 * One call does as many operations as the job's product.
 * @type {(job: import("../workloads.mjs").Job) => import("../workloads.mjs").Prepared}
 */
export function prepare({ flops }) {
  const turns = Math.round(flops / FLOPS_A_TURN);
  const nothing = new Float32Array(0);
  return {
    call() {
      spin(turns);
      return nothing;
    },
    dispose() {},
  };
}
