import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { card } from "../state/gestures";
import { IconButton } from "../widgets/Button";

/** A panel beside the graph. It is not modal, because inputs are picked on the graph while it is open. */
export function Card({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    element.current?.querySelector("input")?.focus();
    return () => {
      if (!card.peek())
        document.querySelector<HTMLElement>(".stage-foot button")?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <section ref={element} class="card" aria-label={title}>
      <div class="row spread">
        <h2 class="clip">{title}</h2>
        <IconButton icon="close" label="Close" onClick={() => (card.value = null)} />
      </div>
      {children}
    </section>
  );
}
