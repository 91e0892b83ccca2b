// Ops that change variables, or that steer order and gradients.
import { mustBe } from "../base/errors.ts";
import { Node } from "../graph/graph.ts";
import { addNode, apply } from "./apply.ts";
import { type Op, type Operand, op } from "./op.ts";

type Assignment = Op<[value: Operand], "node">;

function assignment(name: string, kind: string): Assignment {
  return op(name, (variable, value) => {
    if (!(variable instanceof Node)) throw mustBe(`The first argument of ${name}`, "a variable", variable);
    return addNode(kind, [variable, value]);
  });
}

/** When run, sets a variable to `value`, which must have its shape, and gives the new value. */
export const assign: Assignment = assignment("assign", "assign");
/** When run, adds `value` to a variable and gives the new value. */
export const assignAdd: Assignment = assignment("assignAdd", "assign_add");
/** When run, subtracts `value` from a variable and gives the new value. */
export const assignSub: Assignment = assignment("assignSub", "assign_sub");

/** The same value, as a new node that can have a name or control dependencies of its own. */
export const identity: Op = op("identity", (x) => apply("identity", [x]));
/** The same value, which gradients treat as a constant. */
export const stopGradient: Op = op("stopGradient", (x) => apply("stop_gradient", [x]));
