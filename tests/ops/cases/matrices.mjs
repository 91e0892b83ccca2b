import * as lg from "lazygrad";
import { exactly, NUMBERS } from "../inputs.mjs";

/** Shapes, with an x between sizes and a space between operands. A dot is a scalar. */
const shapes = (text) => text.split(" ").map((shape) => (shape === "." ? [] : shape.split("x").map(Number)));

const EQUATIONS = [
  ["ij,jk->ik", "3x5 5x4", "3x1 5x4", "3x5 1x4", "2x0 0x3", "0x2 2x3"],
  ["kj, ij", "3x5 4x5"],
  ["aB", "2x3"],
  ["i,i", "5 5"],
  ["i,j->ji", "3 4"],
  ["ij,ij->ij", "3x4 3x4", "3x1 1x4"],
  ["ij,k->i", "3x4 2"],
  [",ij->", ". 2x3"],
  ["ii", "4x4", "1x1", "0x0"],
  ["iji->ij", "3x2x3"],
  ["iii,ij->j", "3x3x3 3x2", "3x3x3 1x2"],
  ["i...i,...->...i", "3x2x3 4x1"],
  ["bqhd,bkhd->bhqk", "2x3x2x4 2x5x2x4"],
  ["...ij,...jk", "2x1x3x4 3x4x2", "3x4 2x4x2", "3x4 4x2"],
  ["i...j,j->...i", "2x3x2x4 4"],
  ["...i,...i->i", "2x3x4 3x4"],
  ["abc,cbd->da", "2x3x4 4x3x5"],
  ["bi,ijk,bj->bk", "2x3 3x4x2 2x4"],
  ["ab,bc,cd,da,b->", "2x3 3x4 4x2 2x2 3"],
];

const SQUARES = ["1x1", "2x2", "5x5", "2x3x3x3", "0x3x3", "2x0x0"].map(shapes);
const SYSTEMS = [
  "1x1 1x1",
  "5x5 5x3",
  "4x4 4",
  "3x3x3 3",
  "2x3x3 2x3x1",
  "3x3 2x3x2",
  "2x1x3x3 3x3x2",
  "0x0 0x2",
  "2x2 2x0",
  "0x2x2 2x1",
].map(shapes);
/** No first pivot, then one that would swamp the rest. */
const NEEDS_PIVOTS = exactly([0, 2, 1, 2 ** -40, 1, -2, -3, 1, 1], [3, 3]);

/** A heavy diagonal keeps three orders of gradients within float32's tolerance. */
const heavy = (a) => a.add(a.onesLike().tril().triu().mul(12));
const HEAVY = "(a + 12 * torch.eye(a.shape[-1]))";

export default [
  ...EQUATIONS.map(([equation, ...inputs], i) => ({
    call: (a, ...others) => (i % 2 ? a.einsum(equation, ...others) : lg.einsum(equation, a, ...others)),
    torch: `torch.einsum("${equation}", *inputs)`,
    inputs: inputs.map(shapes),
    // Each order multiplies the nodes by the operands, and onnxruntime is slow to load them.
    orders: equation.includes(",") ? (equation.split(",").length > 3 ? 1 : 2) : 3,
    dtypes: ["ij,jk->ik", "iji->ij"].includes(equation) ? NUMBERS : undefined,
  })),
  {
    call: (a) => heavy(a).cholesky(),
    torch: `torch.linalg.cholesky((${HEAVY} + ${HEAVY}.mT) / 2)`,
    orders: 2,
    inputs: SQUARES,
  },
  { call: (a) => heavy(a).inverse(), torch: `${HEAVY}.inverse()`, inputs: SQUARES },
  { call: (a) => heavy(a).neg().logDet(), torch: `log_det(-${HEAVY})`, inputs: SQUARES },
  { call: (a, b) => heavy(a).solve(b), torch: `solve(${HEAVY}, b)`, inputs: SYSTEMS, orders: 2 },
  ...[true, false].map((lower) => ({
    call: (a, b) => heavy(a).triangularSolve(b, { lower }),
    torch: `solve(${HEAVY}.${lower ? "tril" : "triu"}(), b)`,
    inputs: lower ? SYSTEMS.slice(3, 8) : SYSTEMS.slice(0, 3),
    orders: 2,
  })),
  { call: (a) => a.inverse(), torch: "a.inverse()", inputs: [[NEEDS_PIVOTS]] },
  { call: (a) => a.logDet(), torch: "log_det(a)", inputs: [[NEEDS_PIVOTS]] },
  { call: (a, b) => a.solve(b), torch: "solve(a, b)", inputs: [[NEEDS_PIVOTS, [3, 2]]], orders: 1 },
  {
    // A Gaussian process: the log likelihood of b at the points a, for a length scale and a noise in c.
    call: (a, b, c) => {
      const distances = a.expandDims(0).sub(a.expandDims(1)).square().sum(-1);
      const noise = distances.onesLike().tril().triu().mul(c.gather(1));
      const factor = distances.div(c.gather(0).square()).mul(-0.5).exp().add(noise).cholesky();
      return factor.triangularSolve(b).square().sum().mul(-0.5).sub(factor.logDet());
    },
    torch:
      "torch.distributions.MultivariateNormal(0 * b, ((a[None] - a[:, None]).square().sum(-1) / c[0] ** 2 / -2).exp() + c[1] * torch.eye(len(b))).log_prob(b) + len(b) * math.log(2 * math.pi) / 2",
    inputs: [[[40, 2], [40], exactly([1.5, 4])]],
    orders: 1,
  },
];
