import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { later } from "../state/later";

type View<Props> = (props: Props) => JSX.Element | null;

/** A view whose code is not part of the first load. It draws nothing until that has arrived. */
export function deferred<Props extends object>(download: () => Promise<View<Props>>): View<Props> {
  const part = later(download);
  return (props) => {
    useLayoutEffect(() => void part.fetch(), []);
    const Arrived = part.value;
    return Arrived && <Arrived {...props} />;
  };
}
