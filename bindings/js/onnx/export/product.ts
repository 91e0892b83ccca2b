// The derivatives of a product, in closed form, since standard ops cannot leave out one factor at a time.
// Differentiating replaces one of an element's other factors with each direction, and no factor twice. Only
// the choices that replace every zero count. The work is in float64, and the product a sum of logarithms.
import type { Rule, Value } from "./body.ts";

const countBits = (set: number): number => (set ? (set & 1) + countBits(set >> 1) : 0);
const factorial = (n: number): number => (n ? n * factorial(n - 1) : 1);

export const prodGradient: Rule = (b) => {
  const [all, axes] = [b.number("all"), b.list("axes")];
  const [x, ...directions] = b.inputs.map((input) => b.cast(input, "float64"));
  const number = (value: number) => b.scalar(value, "float64");
  const times = (...factors: Value[]) => factors.reduce((product, factor) => b.op("Mul", [product, factor]));
  const plus = (terms: Value[]) => terms.reduce((sum, term) => b.op("Add", [sum, term]));
  const reduce = (opType: string, value: Value) => {
    if (axes.length) return b.reduce(opType, value, axes);
    return all ? b.op(opType, [value]) : value;
  };
  const sumOfOthers = (value: Value) => b.op("Sub", [reduce("ReduceSum", value), value]);

  const zeros = b.cast(b.op("Equal", [x, number(0)]), "float64");
  const nonZero = b.op("Add", [x, zeros]);
  const signs = b.op("Sign", [nonZero]);
  const size = b.op("Exp", [sumOfOthers(b.op("Log", [b.op("Abs", [nonZero])]))]);
  const ratios = directions.map((direction) => b.op("Div", [direction, nonZero]));

  /**
   * For each set of directions, as bits, the sum over the ways to give each its own factor among `places`.
   * By inclusion and exclusion, over the directions that share a factor with the set's first.
   */
  const replacements = (places: Value) => {
    const [ways, together] = [[number(1)], [places]];
    for (let set = 1; set < 2 ** ratios.length; set++) {
      together[set] = times(places, ...ratios.filter((_, d) => (set >> d) & 1));
      const terms: Value[] = [];
      for (let shared = set; shared; shared = (shared - 1) & set) {
        if (!(shared & set & -set)) continue;
        const extra = countBits(shared) - 1;
        const weight = number((-1) ** extra * factorial(extra));
        terms.push(times(weight, sumOfOthers(together[shared]), ways[set - shared]));
      }
      ways[set] = plus(terms);
    }
    return ways;
  };
  const elsewhere = replacements(b.op("Sub", [number(1), zeros])).toReversed();
  const zeroCount = sumOfOthers(zeros);
  const terms = replacements(zeros).map((atZeros, set) => {
    const term = times(size, atZeros, elsewhere[set]);
    return b.op("Where", [b.op("Equal", [zeroCount, number(countBits(set))]), term, number(0)]);
  });
  return b.cast(times(reduce("ReduceProd", signs), signs, plus(terms)), b.dtype);
};
