import { useLayoutEffect } from "preact/hooks";
import type { NodeView } from "../model/views";
import { picker } from "../state/gestures";

/** Sends clicks on the graph to `take` for as long as there is one. */
export function usePicker(take: ((node: NodeView) => void) | null): void {
  useLayoutEffect(() => {
    picker.value = take;
    return () => {
      picker.value = null;
    };
  });
}
