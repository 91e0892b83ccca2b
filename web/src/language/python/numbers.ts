// Decimal text for floats, digit for digit as Python writes it.

export interface Decimal {
  /** Significant digits of the magnitude; the point comes after the first. */
  digits: string;
  exponent: number;
}

function decimalOf(exponential: string): Decimal {
  const [mantissa = "", exponent] = exponential.split("e");
  return { digits: mantissa.replace(".", ""), exponent: Number(exponent) };
}

/** The fewest digits that read back as `x`, in float32 if `single`. */
export function shortest(x: number, single = false): Decimal {
  const magnitude = Math.abs(x);
  for (let places = 0; single && places < 9; places++) {
    const text = magnitude.toExponential(places);
    if (Math.fround(Number(text)) === magnitude) return decimalOf(text);
  }
  return decimalOf(magnitude.toExponential());
}

/** |x| times ten to the `places`, rounded exactly, ties to even. JavaScript's toFixed rounds ties up. */
function scaled(x: number, places: number): bigint {
  let [magnitude, denominator] = [Math.abs(x), 1n];
  for (; !Number.isInteger(magnitude); denominator *= 2n) magnitude *= 2;
  const numerator = BigInt(magnitude) * 10n ** BigInt(Math.max(places, 0));
  return divideToEven(numerator, denominator * 10n ** BigInt(Math.max(-places, 0)));
}

export function divideToEven(numerator: bigint, denominator: bigint): bigint {
  const [quotient, twiceRest] = [numerator / denominator, 2n * (numerator % denominator)];
  return twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n)
    ? quotient + 1n
    : quotient;
}

export function significant(x: number, count: number): Decimal {
  if (x === 0) return { digits: "0".repeat(count), exponent: 0 };
  const { exponent } = decimalOf(Math.abs(x).toExponential(30));
  const digits = String(scaled(x, count - 1 - exponent));
  return { digits: digits.slice(0, count), exponent: exponent + digits.length - count };
}

/** |x| with `places` digits after the point. */
export function fixed(x: number, places: number): string {
  const digits = String(scaled(x, places)).padStart(places + 1, "0");
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

export function roundTo(x: number, places: number): number {
  if (!Number.isFinite(x) || places > 330) return x;
  const rounded = places < -330 ? 0 : Number(`${scaled(x, places)}e${-places}`);
  return isNegative(x) ? -rounded : rounded;
}

export function positional({ digits, exponent }: Decimal): string {
  if (exponent < 0) return `0.${"0".repeat(-exponent - 1)}${digits}`;
  const [whole, fraction] = [
    digits.slice(0, exponent + 1).padEnd(exponent + 1, "0"),
    digits.slice(exponent + 1),
  ];
  return fraction ? `${whole}.${fraction}` : whole;
}

export function scientific({ digits, exponent }: Decimal): string {
  const mantissa = digits.length > 1 ? `${digits[0]}.${digits.slice(1)}` : digits;
  return `${mantissa}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

export function trimmed({ digits, exponent }: Decimal): Decimal {
  return { digits: digits.replace(/0+$/, "") || "0", exponent };
}

export function isNegative(x: number): boolean {
  return x < 0 || Object.is(x, -0);
}

export function floatText(x: number, single = false): string {
  const sign = isNegative(x) ? "-" : "";
  if (!Number.isFinite(x)) return Number.isNaN(x) ? "nan" : `${sign}inf`;
  const decimal = shortest(x, single);
  if (decimal.exponent < -4 || decimal.exponent >= 16) return sign + scientific(decimal);
  return sign + positional(decimal) + (decimal.digits.length > decimal.exponent + 1 ? "" : ".0");
}
