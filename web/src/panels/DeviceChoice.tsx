import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { adapter, type Device, device, lookForAdapter } from "../state/device";
import { Select } from "../widgets/fields";

/** Draws nothing where there is no WebGPU adapter. */
export function DeviceChoice(): JSX.Element | null {
  useEffect(() => void lookForAdapter(), []);
  if (!adapter.value) return null;
  return (
    <div class="double">
      <Select<Device>
        label="Device"
        value={device.value}
        options={[
          ["cpu", "CPU"],
          ["webgpu", adapter.value === "software" ? "Emulated GPU" : "GPU"],
        ]}
        onChange={(choice) => (device.value = choice)}
      />
    </div>
  );
}
