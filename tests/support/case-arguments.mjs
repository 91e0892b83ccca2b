import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { FAMILIES } from "../ops/cases.mjs";
import { toTensor } from "../ops/differentiate.mjs";

function plain(arg) {
  if (arg instanceof lg.Tensor) return arg.toArray();
  if (arg?.constructor !== Object) return arg;
  return Object.fromEntries(Object.entries(arg).map(([key, value]) => [key, plain(value)]));
}

/**
 * The arguments, as plain values, that a case in tests/ops/cases gives to an op's method. Tests that walk all
 * ops use them for those that they have no call of their own for, so a new op needs only its case.
 */
export function caseArguments(name) {
  const method = lg.Tensor.prototype[name];
  const cases = FAMILIES.flatMap(([, items]) => items).filter(({ dtype }) => dtype === "float64");
  const size = (args) => args.reduce((sum, arg) => sum + (arg?.size ?? 1), 0);
  const calls = [];
  lg.Tensor.prototype[name] = function (...rest) {
    calls.push([this, ...rest]);
    return method.apply(this, rest);
  };
  try {
    for (const { call, inputs } of cases) call(...inputs.map(toTensor));
  } finally {
    lg.Tensor.prototype[name] = method;
  }
  // Neither a scalar nor an empty tensor shows much.
  const args = calls
    .filter((all) => all[0].size > 1 && all.every((arg) => arg?.size !== 0))
    .sort((a, b) => size(a) - size(b))[0];
  assert.ok(args, `add a case to tests/ops/cases/ that calls the method ${name}`);
  return args.map(plain);
}
