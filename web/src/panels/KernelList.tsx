import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { CostView } from "../model/views";
import { namesOf } from "../state/fetches";
import { activeKernel } from "../state/store";
import { Dialog } from "../widgets/Dialog";

const MAX_LISTED_KERNELS = 100;

const titleOf = (ids: number[]): string => namesOf(ids).join(", ") || "(added by the compiler)";

function Shaders({
  title,
  shaders,
  onClose,
}: {
  title: string;
  shaders: string[];
  onClose(): void;
}): JSX.Element {
  return (
    <Dialog title="The kernel's WGSL" wide onClose={onClose}>
      <p class="muted small">
        It computes <code>{title}</code>. The GPU runs <code>main</code> in many threads at once, and each
        finds its own elements from its <code>group</code> and <code>thread</code>. The sizes are in{" "}
        <code>p</code>.
      </p>
      {shaders.map((wgsl, index) => (
        <div key={index}>
          {shaders.length > 1 && (
            <h3 class="eyebrow">
              Dispatch {index + 1} of {shaders.length}
            </h3>
          )}
          <pre class="wgsl">{wgsl}</pre>
        </div>
      ))}
    </Dialog>
  );
}

export function KernelList({ costs: { kernels, gpu } }: { costs: CostView }): JSX.Element {
  const [opened, setOpened] = useState<{ title: string; shaders: string[] } | null>(null);
  const placement = (index: number) => {
    if (!gpu) return null;
    const { device, shaders } = gpu.kernels[index];
    if (device === "cpu") return <span class="badge plain">CPU</span>;
    return (
      <button
        type="button"
        class="badge"
        aria-label={`GPU: the WGSL of kernel ${index + 1}`}
        disabled={shaders.length === 0}
        onClick={() => setOpened({ title: titleOf(kernels[index]), shaders })}
      >
        GPU
      </button>
    );
  };
  return (
    <div>
      <h3 class="eyebrow">Compiled kernels</h3>
      <p class="muted small">
        The engine fuses nodes into kernels. Nodes that share one are outlined on the graph.
        {gpu && " Press a kernel's GPU label to read its WGSL."}
      </p>
      <ol class="kernels">
        {kernels.slice(0, MAX_LISTED_KERNELS).map((ids, index) => (
          <li key={index}>
            <button
              type="button"
              aria-pressed={activeKernel.value === index}
              onClick={() => (activeKernel.value = activeKernel.value === index ? null : index)}
            >
              <span class="number">{index + 1}</span>
              {titleOf(ids)}
            </button>
            {placement(index)}
          </li>
        ))}
      </ol>
      {opened && <Shaders {...opened} onClose={() => setOpened(null)} />}
    </div>
  );
}
