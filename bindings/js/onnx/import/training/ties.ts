// PyTorch's exporters store the transpose of a layer's weight as an initializer of its own. Where the weight is
// also read as it is, as an embedding that is tied to the output layer is, the two must train as one.
import type { Tensor } from "../../../index.ts";
import type { Initializer } from "./uses.ts";

/** The names that the exporters give to such a transpose. */
const TRANSPOSED = /^(onnx::MatMul_|val_)?\d+$/;

/** The same for a matrix and its transpose. */
function checksum({ data }: Tensor): number {
  let sum = 0;
  for (const word of new Uint32Array(data.buffer, data.byteOffset, data.byteLength / 4))
    sum = (sum + word) | 0;
  return sum;
}

function isTranspose(copy: Tensor, original: Tensor): boolean {
  if (copy.dtype !== original.dtype || `${copy.shape}` !== `${original.shape.toReversed()}`) return false;
  return original.transpose().data.every((item, i) => item === copy.data[i]);
}

type Tie = [copy: Initializer, original: Initializer];

function tiesByValue(matrices: Initializer[]): Tie[] {
  const copies = matrices.filter(({ name }) => TRANSPOSED.test(name));
  if (!copies.length) return [];
  const named = matrices.filter(({ name }) => !TRANSPOSED.test(name));
  const originals = new Map(named.map((matrix) => [checksum(matrix.value), matrix]));
  return copies.flatMap((copy): Tie[] => {
    const original = originals.get(checksum(copy.value));
    // Two parameters may only have started out equal, and a model that names them shows that.
    const { parameter } = copy.uses[0];
    if (!original || (parameter && !original.uses.some(({ weight }) => weight === parameter))) return [];
    return isTranspose(copy.value, original.value) ? [[copy, original]] : [];
  });
}

/** Matrices that were folded from one parameter, as a decoder's `weight.t()` and its encoder's weight are. */
function tiesByParameter(matrices: Initializer[]): Tie[] {
  const firsts = new Map<string | undefined, Initializer>();
  const isDeclared = ({ uses }: Initializer) => Number(uses[0].isAsDeclared ?? false);
  return matrices
    .toSorted((a, b) => isDeclared(b) - isDeclared(a))
    .flatMap((copy): Tie[] => {
      const { parameter } = copy.uses[0];
      const original = firsts.get(parameter);
      if (parameter && !original) firsts.set(parameter, copy);
      return original && isTranspose(copy.value, original.value) ? [[copy, original]] : [];
    });
}

/** Pairs of a transposed copy and its original, in an order in which they can be computed. */
export function findTies(initializers: Initializer[]): Tie[] {
  const matrices = initializers.filter(
    ({ value, isUniform, uses }) => value.rank === 2 && !isUniform && uses[0]?.weight,
  );
  const byValue = tiesByValue(matrices);
  const tied = new Set(byValue.map(([copy]) => copy));
  return [...tiesByParameter(matrices.filter((matrix) => !tied.has(matrix))), ...byValue];
}
