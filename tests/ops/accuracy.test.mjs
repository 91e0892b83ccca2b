// The WebAssembly build's elementary functions, against 60-digit decimal arithmetic.
// tests/c/accuracy_test.c measures the same source natively, on far more inputs.
import assert from "node:assert/strict";
import { test } from "node:test";
import DecimalJs from "decimal.js";
import * as lg from "lazygrad";

const Decimal = DecimalJs.clone({ precision: 60 });
const Long = DecimalJs.clone({ precision: 400 });
const ONE = new Decimal(1);
const ROOT_PI = Decimal.acos(-1).sqrt();

const FORMATS = {
  float32: { array: Float32Array, fractionBits: 23, minExponent: -126, maxExponent: 127 },
  float64: { array: Float64Array, fractionBits: 52, minExponent: -1022, maxExponent: 1023 },
};

// A number's usual digits are only the fewest that identify it, so it is converted through binary.
function exactly(x) {
  return new Long(`${x < 0 ? "-" : ""}0b${Math.abs(x).toString(2)}`);
}

function erf(x) {
  if (x.abs().gt(7)) return new Decimal(x.s);
  let sum = new Decimal(0);
  for (let n = 0, term = new Decimal(x); !sum.plus(term).eq(sum); n++) {
    sum = sum.plus(term.div(2 * n + 1));
    term = term
      .times(x)
      .times(x)
      .div(-(n + 1));
  }
  return sum.times(2).div(ROOT_PI);
}

const TURN = Long.acos(-1).times(2);
const exp = (x) => Decimal.exp(x.clamp(-800, 800).toSignificantDigits(60));
const unlessTiny = (f) => (x) => (x.abs().lt(1e-25) ? x : f(x));
const angle = (x) => new Decimal(x.mod(TURN).toSignificantDigits(60));

const REFERENCES = {
  exp,
  log: (x) => Decimal.ln(x.toSignificantDigits(60)),
  log1p: unlessTiny((x) => ONE.plus(x).ln()),
  tanh: unlessTiny((x) =>
    ONE.minus(
      ONE.plus(exp(x.times(2)))
        .pow(-1)
        .times(2),
    ),
  ),
  sigmoid: (x) => ONE.div(exp(x.neg()).plus(1)),
  erf,
  sin: unlessTiny((x) => angle(x).sin()),
  cos: (x) => (x.abs().lt(1e-25) ? ONE : angle(x).cos()),
  tan: unlessTiny((x) => angle(x).sin().div(angle(x).cos())),
  asin: unlessTiny((x) => new Decimal(x).asin()),
  acos: (x) => TURN.div(4).minus(REFERENCES.asin(x)),
  atan: unlessTiny((x) => (x.abs().gt(1e25) ? TURN.div(4 * x.s) : new Decimal(x).atan())),
  expm1: unlessTiny((x) => exp(x).minus(1)),
  sinh: unlessTiny((x) => exp(x).minus(exp(x.neg())).div(2)),
  cosh: (x) => exp(x).plus(exp(x.neg())).div(2),
  silu: (x) => (x.lt(-800) ? new Decimal(0) : REFERENCES.sigmoid(x).times(x)),
  rsqrt: (x) => ONE.div(Decimal.sqrt(x)),
};
const upToOne = (x) => Math.abs(x) <= 1;
const DOMAINS = {
  log: (x) => x > 0,
  log1p: (x) => x > -1,
  asin: upToOne,
  acos: upToOne,
  rsqrt: (x) => x > 0,
};

// Sizes across the whole range, subnormals included, then more where the functions bend and where they underflow.
function samples({ array, fractionBits, minExponent, maxExponent }) {
  const lowest = minExponent - fractionBits;
  const spread = (low, high, count) =>
    Array.from({ length: count }, (_, i) => low + ((high - low) * (i + ((i * Math.SQRT2) % 1))) / count);
  const sizes = [
    ...spread(lowest, maxExponent + 1, 40).map((exponent) => 2 ** exponent),
    ...spread(-6, 5, 70).map((exponent) => 2 ** exponent),
    ...spread(-minExponent * Math.LN2 - 1, -lowest * Math.LN2 + 1, 12),
    ...[1, 2, 29, 1001, 2 ** 21].map((n) => (n * Math.PI) / 2),
    2 ** lowest,
  ];
  return array.from(sizes.flatMap((size) => [size, -size]));
}

function ulpsBetween(got, want, { array, fractionBits, minExponent }) {
  const [nearest] = array.of(want.toNumber());
  if (!Number.isFinite(nearest) || !Number.isFinite(got)) return got === nearest ? 0 : Infinity;
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(nearest))), minExponent);
  return exactly(got)
    .minus(want)
    .abs()
    .div(Decimal.pow(2, exponent - fractionBits))
    .toNumber();
}

const SPECIALS = [0, -0, Infinity, -Infinity, NaN];
const AT_SPECIALS = {
  exp: [1, 1, Infinity, 0, NaN],
  log: [-Infinity, -Infinity, Infinity, NaN, NaN],
  log1p: [0, -0, Infinity, NaN, NaN],
  tanh: [0, -0, 1, -1, NaN],
  sigmoid: [0.5, 0.5, 1, 0, NaN],
  erf: [0, -0, 1, -1, NaN],
  sin: [0, -0, NaN, NaN, NaN],
  cos: [1, 1, NaN, NaN, NaN],
  tan: [0, -0, NaN, NaN, NaN],
  asin: [0, -0, NaN, NaN, NaN],
  acos: [Math.PI / 2, Math.PI / 2, NaN, NaN, NaN],
  atan: [0, -0, Math.PI / 2, -Math.PI / 2, NaN],
  expm1: [0, -0, Infinity, -1, NaN],
  sinh: [0, -0, Infinity, -Infinity, NaN],
  cosh: [1, 1, Infinity, Infinity, NaN],
  silu: [0, -0, Infinity, -0, NaN],
  rsqrt: [Infinity, -Infinity, 0, NaN, NaN],
};

for (const [dtype, format] of Object.entries(FORMATS)) {
  for (const [name, reference] of Object.entries(REFERENCES)) {
    test(`${dtype} ${name} is within 4 ulp over its whole range`, () => {
      const inputs = samples(format).filter(DOMAINS[name] ?? (() => true));
      const results = lg.tensor(inputs)[name]().data;
      inputs.forEach((x, i) => {
        const error = ulpsBetween(results[i], reference(exactly(x)), format);
        assert.ok(error <= 4, `${name}(${x}) is ${results[i]}, ${error} ulp off`);
      });
    });

    test(`${dtype} ${name} keeps zeros, infinities and NaN in every lane`, () => {
      const repeat = (values) => Array.from({ length: 83 }, (_, i) => values[i % values.length]);
      const results = lg.tensor(format.array.from(repeat(SPECIALS)))[name]().data;
      assert.deepEqual([...results], repeat([...format.array.from(AT_SPECIALS[name])]));
    });
  }

  test(`${dtype} atan2 of zeros, infinities and NaN is that of Math.atan2`, () => {
    const sides = [...SPECIALS, 1, -1];
    const results = lg.atan2(lg.tensor(sides, { dtype, shape: [sides.length, 1] }), sides).data;
    const expected = format.array.from(sides.flatMap((y) => sides.map((x) => Math.atan2(y, x))));
    assert.deepEqual([...results], [...expected]);
  });

  test(`${dtype} atan2 has a gradient at any distance, and 0 at the origin`, () => {
    const far = 2 ** (format.maxExponent - 20);
    const [y, x] = [3, 4].map((side) => lg.variable([side * far, side / far, 0], { dtype }));
    const [byY, byX] = new lg.Session().run(lg.gradients(y.atan2(x), [y, x]));
    const rescaled = (slopes) =>
      slopes
        .mul([25 * far, 25 / far, 1])
        .round()
        .abs()
        .toArray();
    assert.deepEqual([byY, byX].map(rescaled), [
      [4, 4, 0],
      [3, 3, 0],
    ]);
  });

  test(`${dtype} ceil and round keep the sign of a zero`, () => {
    const x = lg.tensor([...SPECIALS, -0.5, 0.5], { dtype });
    assert.deepEqual([...x.ceil().data], [...SPECIALS, -0, 1]);
    assert.deepEqual([...x.round().data], [...SPECIALS, -0, 0]);
  });
}
