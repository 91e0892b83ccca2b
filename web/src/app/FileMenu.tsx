import type { JSX } from "preact";
import { connected } from "../state/engine";
import {
  chooseFile,
  saveDocument,
  saveDot,
  saveJavaScript,
  saveOnnx,
  saveSvg,
  saveWeights,
} from "../state/files";
import { Icon } from "../widgets/Icon";

type Item = [label: string, hint: string, action: () => unknown, needsGraph?: boolean];

const SECTIONS: Item[][] = [
  [
    ["Open…", ".json .py .csv .onnx", () => chooseFile("")],
    ["Save as a file", ".json", saveDocument],
  ],
  [
    ["Export the graph as SVG", ".svg", saveSvg, true],
    ["Export the graph as DOT", ".dot", saveDot, true],
    ["Export as JavaScript", ".mjs", saveJavaScript, true],
    ["Export the fetches as ONNX", ".onnx", saveOnnx, true],
  ],
  [
    ["Download weights", ".safetensors", saveWeights, true],
    ["Load weights…", ".safetensors", () => chooseFile(".safetensors"), true],
  ],
];

export function FileMenu(): JSX.Element {
  return (
    <>
      <button type="button" class="button quiet" popovertarget="file-menu">
        <span>File</span>
        <Icon name="down" />
      </button>
      <div id="file-menu" class="menu" popover="auto">
        {SECTIONS.map((items, index) => (
          <div key={index}>
            {items.map(([label, hint, action, needsGraph]) => (
              <button
                key={label}
                type="button"
                popovertarget="file-menu"
                popovertargetaction="hide"
                disabled={needsGraph && !connected.value}
                onClick={action}
              >
                {label} <small>{hint}</small>
              </button>
            ))}
          </div>
        ))}
      </div>
    </>
  );
}
