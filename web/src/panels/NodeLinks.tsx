import type { JSX } from "preact";
import { namesOf } from "../state/fetches";
import { selectedName } from "../state/store";

const MAX_LINKS = 12;

/** Names of nodes, each a button that selects it. */
export function NodeLinks({ ids }: { ids: number[] }): JSX.Element {
  const names = namesOf([...new Set(ids)]);
  return (
    <span class="chips">
      {names.slice(0, MAX_LINKS).map((name) => (
        <button key={name} type="button" class="chip clip" onClick={() => (selectedName.value = name)}>
          {name}
        </button>
      ))}
      {names.length > MAX_LINKS && <span class="muted small">and {names.length - MAX_LINKS} more</span>}
    </span>
  );
}
