/** Tells the camera what the student is attending to. */
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Rect } from "../diagram/geometry";
import type { Box } from "../diagram/outline";
import { focus } from "../state/reveal";
import type { Scene } from "../state/scene";
import { imported, opening, selected } from "../state/store";
import { Camera, camera } from "./camera";
import type { Paint } from "./paint";

/** A node is known by its name, which outlasts a rebuild, and a group by its key. */
type Subject = { name: string } | { key: string };

function rectOf(subject: Subject | null, { graph, keyOf, rects }: Scene): Rect | undefined {
  if (!subject) return undefined;
  return rects.get(
    "key" in subject ? subject.key : keyOf[graph.nodes.findIndex(({ name }) => name === subject.name)],
  );
}

/** Returns a function that takes the camera to a box. `paint` is null until the graph's layout is in. */
export function useCamera(
  svg: RefObject<SVGSVGElement | null>,
  viewport: RefObject<SVGGElement | null>,
  scene: Scene | null,
  paint: Paint | null,
): (box: Box) => void {
  const subject = useRef<Subject | null>(null);
  const goTo = (next: Subject) => {
    const rect = scene && rectOf(next, scene);
    subject.current = next;
    if (rect) camera.current?.attend(rect);
  };

  useLayoutEffect(() => {
    camera.current = new Camera(svg.current as SVGSVGElement, viewport.current as SVGGElement);
    return () => camera.current?.dispose();
  }, []);
  useLayoutEffect(() => {
    subject.current = null;
    camera.current?.reset();
  }, [opening.value, imported.value?.files]);
  useLayoutEffect(() => {
    if (scene) camera.current?.frame(scene.bounds, rectOf(subject.current, scene));
  }, [scene]);

  const nameOf = (id: number | undefined) => (paint ? scene?.graph.nodes[id ?? -1]?.name : undefined);
  const fetched = nameOf([...(paint?.fetched ?? [])].at(-1));
  const attended = nameOf(focus.value ?? selected.value?.id);
  useLayoutEffect(() => {
    if (camera.current && scene) camera.current.result = rectOf(fetched ? { name: fetched } : null, scene);
  }, [scene, fetched]);
  useLayoutEffect(() => {
    if (fetched && !attended && camera.current?.following) goTo({ name: fetched });
  }, [fetched]);
  useLayoutEffect(() => {
    if (attended) goTo({ name: attended });
  }, [attended]);

  return (box) => goTo(box.kind === "node" ? { name: box.node.name } : { key: box.key });
}
