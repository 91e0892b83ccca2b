// The state of defineOp callbacks in progress, during which the engine is in the middle of a call.
import { LazygradError } from "../base/errors.ts";
import type { CustomCallbacks } from "./abi.ts";
import { holdException } from "./failure.ts";

// Each level keeps C frames on the engine's fixed stack.
const MAX_DEPTH = 16;

const inProgress: (keyof CustomCallbacks)[] = [];

/** Runs a callback for the engine. An exception must not unwind through C, so it is held for engineError(). */
export function shielded(phase: keyof CustomCallbacks, callback: () => void): number {
  inProgress.push(phase);
  try {
    if (inProgress.length > MAX_DEPTH) {
      throw new LazygradError("limit", `defineOp callbacks may nest at most ${MAX_DEPTH} deep.`);
    }
    callback();
    return 1;
  } catch (error) {
    holdException(error);
    return 0;
  } finally {
    inProgress.pop();
  }
}

/** Refuses `action` inside a callback, unless that is of the `allowed` phase. */
export function refuseInCallback(action: string, allowed?: keyof CustomCallbacks): void {
  if (inProgress.length === 0 || inProgress.at(-1) === allowed) return;
  throw new LazygradError("graph", `A defineOp callback cannot ${action}. It may use ops on tensors.`);
}
