import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Box } from "../diagram/outline";
import type { NodeView } from "../model/views";
import { chooseNode, picker, removeNode } from "../state/gestures";
import { focus } from "../state/reveal";
import { fetchNodes, toggleFetch } from "../state/running";
import { canOpenAll, scene, setAllOpen, setOpen } from "../state/scene";
import { graph, imported, opening, selected, selectedName } from "../state/store";
import { IconButton } from "../widgets/Button";
import { Camera } from "./camera";
import { Drawing } from "./Drawing";
import { paint as currentPaint } from "./paint";

const ZOOM_STEP = 1.3;
const ARROW_STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** Where a graph begins, to the eye: its first input, or else its first op. */
const firstFlowing = (nodes: NodeView[]): number =>
  (nodes.find((node) => node.kind === "placeholder") ?? nodes.find((node) => node.inputs.length > 0))?.id ??
  0;

function activate(box: Box): void {
  if (box.kind === "node") chooseNode(box.node);
  else {
    if (box.kind === "frame" && box.members.includes(selected.value?.id ?? -1)) selectedName.value = null;
    setOpen([box.group], box.kind === "closed");
  }
}

export function GraphCanvas(): JSX.Element {
  const svg = useRef<SVGSVGElement>(null);
  const viewport = useRef<SVGGElement>(null);
  const camera = useRef<Camera | null>(null);
  const [focusedKey, setFocusedKey] = useState<string | null>(null);
  const shown = scene.value;

  // A new graph's ids mean nothing in the old picture, which keeps its paint until the new one is laid out.
  const lastPaint = useRef(currentPaint.value);
  const upToDate = currentPaint.value.graph === shown?.graph;
  if (upToDate) lastPaint.current = currentPaint.value;

  useLayoutEffect(() => {
    camera.current = new Camera(svg.current as SVGSVGElement, viewport.current as SVGGElement);
    return () => camera.current?.dispose();
  }, []);
  useLayoutEffect(() => camera.current?.reset(), [opening.value, imported.value?.files]);
  useLayoutEffect(() => {
    if (shown)
      camera.current?.frame(shown.bounds, shown.rects.get(shown.keyOf[firstFlowing(shown.graph.nodes)]));
  }, [shown]);

  const attended = upToDate ? (focus.value ?? selected.value?.id) : undefined;
  useLayoutEffect(() => {
    const rect = shown?.rects.get(`node ${attended}`);
    if (rect) camera.current?.bringIntoView(rect);
    else if (upToDate && attended === undefined) camera.current?.release();
  }, [shown, attended]);

  const boxAt = ({ target }: Event): Box | undefined => {
    const key = (target as Element).closest("[data-key]")?.getAttribute("data-key");
    return shown?.graph === graph.value ? shown?.boxes.find((box) => box.key === key) : undefined;
  };

  const moveFocus = (from: Box, by: number) => {
    const elements = new Map(
      [...(svg.current?.querySelectorAll<SVGElement>("[data-key]") ?? [])].map((element) => [
        element.dataset.key,
        element,
      ]),
    );
    const visible = shown?.boxes.filter((box) => elements.has(box.key)) ?? [];
    const { key } = visible[visible.indexOf(from) + by] ?? from;
    const rect = shown?.rects.get(key);
    if (rect) camera.current?.bringIntoView(rect);
    setFocusedKey(key);
    elements.get(key)?.focus({ preventScroll: true });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const box = boxAt(event);
    if (!box || event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    if (key in ARROW_STEPS) moveFocus(box, ARROW_STEPS[key]);
    else if (key === "Enter" || key === " ") {
      activate(box);
      // Opening or closing a group draws it anew, and the new element should keep the focus.
      if (box.kind !== "node") refocus.current = box.key;
    } else if (key === "+" || key === "=") camera.current?.zoomBy(ZOOM_STEP);
    else if (key === "-") camera.current?.zoomBy(1 / ZOOM_STEP);
    else if (key === "0") camera.current?.fit();
    else if (key === "f" && box.kind === "node") fetchNodes([box.node.id]);
    else if (key === "F" && box.kind === "node") toggleFetch(box.node.id);
    else if ((key === "Delete" || key === "Backspace") && box.kind === "node") removeNode(box.node);
    else return;
    event.preventDefault();
  };
  const refocus = useRef<string | null>(null);
  useLayoutEffect(() => {
    const box = shown?.boxes.find(({ key }) => key === refocus.current);
    refocus.current = null;
    if (box) moveFocus(box, 0);
  }, [shown]);

  const onClick = (event: MouseEvent) => {
    const box = boxAt(event);
    if (box?.kind === "node" && event.shiftKey) toggleFetch(box.node.id);
    else if (box?.kind === "node" && event.detail === 2 && !picker.value) fetchNodes([box.node.id]);
    else if (box) activate(box);
    else if (!picker.value) selectedName.value = null;
  };

  const tabStop = (shown?.boxes.find((box) => box.key === focusedKey) ?? shown?.boxes[0])?.key;
  const anyClosed = shown?.boxes.some((box) => box.kind === "closed") ?? false;
  return (
    <>
      <svg
        ref={svg}
        class={picker.value ? "graph picking" : "graph"}
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: the drawing is the widget
        role="tree"
        aria-label="Computation graph. Arrow keys move between nodes, Enter selects and F fetches."
        onClick={onClick}
        onKeyDown={onKeyDown}
      >
        <g ref={viewport}>
          {shown && lastPaint.current.graph === shown.graph && (
            <Drawing scene={shown} paint={lastPaint.current} tabStop={tabStop} />
          )}
        </g>
      </svg>
      <div class="view-tools">
        {canOpenAll.value && (
          <IconButton
            icon={anyClosed ? "unfold" : "fold"}
            label={anyClosed ? "Expand all groups" : "Collapse all groups"}
            onClick={() => {
              if (!anyClosed) selectedName.value = null;
              setAllOpen(anyClosed);
            }}
          />
        )}
        <IconButton icon="minus" label="Zoom out" onClick={() => camera.current?.zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => camera.current?.zoomBy(ZOOM_STEP)} />
        <IconButton icon="fit" label="Fit the graph" onClick={() => camera.current?.fit()} />
      </div>
    </>
  );
}
