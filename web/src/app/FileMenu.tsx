import type { JSX } from "preact";
import { connected } from "../state/engine";
import { saveDocument, saveDot, saveJavaScript, saveOnnx, saveSvg, saveWeights } from "../state/exports";
import { chooseFile } from "../state/files";
import { graph, imported } from "../state/store";
import { Icon } from "../widgets/Icon";

type Item = [label: string, hint: string, action: () => unknown, enabled: boolean];

function sections(): Item[][] {
  const [runs, isProgram] = [connected.value, imported.value === null];
  const { prediction = null, train = null } = graph.value ?? {};
  const onnx: Item[] = [
    [
      `Export the ${prediction === null ? "fetches" : "prediction"} as ONNX`,
      ".onnx",
      () => saveOnnx("prediction"),
      runs,
    ],
  ];
  if (prediction !== null) onnx.push(["Export the fetched nodes", ".onnx", () => saveOnnx("fetches"), runs]);
  if (train !== null) onnx.push(["Export the training graph", ".onnx", () => saveOnnx("training"), runs]);
  return [
    [
      ["Open…", ".json .py .csv .onnx", () => chooseFile(""), true],
      ["Save as a file", ".json", saveDocument, isProgram],
    ],
    [
      ["Export the graph as SVG", ".svg", saveSvg, runs],
      ["Export the graph as DOT", ".dot", saveDot, runs],
      ["Export as JavaScript", ".mjs", saveJavaScript, runs && isProgram],
    ],
    onnx,
    [
      ["Download weights", ".safetensors", saveWeights, runs],
      ["Load weights…", ".safetensors", () => chooseFile(".safetensors"), runs],
    ],
  ];
}

export function FileMenu(): JSX.Element {
  return (
    <>
      <button type="button" class="button quiet" popovertarget="file-menu">
        <span>File</span>
        <Icon name="down" />
      </button>
      <div id="file-menu" class="menu" popover="auto">
        {sections().map((items, index) => (
          <div key={index}>
            {items.map(([label, hint, action, enabled]) => (
              <button
                key={label}
                type="button"
                popovertarget="file-menu"
                popovertargetaction="hide"
                disabled={!enabled}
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
