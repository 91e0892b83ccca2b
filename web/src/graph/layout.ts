/** Places the boxes in two lanes: the forward pass runs down on the left, and gradients climb back on the right. */
import type { Point } from "../model/views";
import { type Arrow, centreOf, type Rect, sidewaysArrow, verticalArrow } from "./geometry";
import { type Level, layOutLevel } from "./level";

export const LANES = ["forward", "backward"] as const;
export type Lane = (typeof LANES)[number];

export interface Slot {
  key: string;
  /** The key of the frame around it, or its lane. */
  parent: string;
  lane: Lane;
  width: number;
  height: number;
}

export interface LayoutRequest {
  /** A frame comes before what it holds. */
  slots: Slot[];
  /** In the order of their targets' creation. */
  links: { from: string; to: string }[];
  /** A forward box and the box where its gradient starts, to be set level with each other. */
  turn: [forward: string, backward: string] | null;
}

export interface Layout {
  bounds: Rect;
  rects: Map<string, Rect>;
  arrows: Arrow[];
}

const FRAME_PADDING = 10;
const FRAME_HEADER = 28;
const LANE_GAP = 44;
const LANE_HEADER = 30;
const PORT_SPACING = 14;

const directionOf = (lane: Lane): number => (lane === "forward" ? 1 : -1);

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Where a link is laid out: the innermost frame that holds both ends, and its children that hold each. */
function meetingOf(slots: Map<string, Slot>, from: string, to: string) {
  for (let start = slots.get(from); start; start = slots.get(start.parent)) {
    for (let end = slots.get(to); end; end = slots.get(end.parent)) {
      if (start.parent === end.parent)
        return { parent: start.parent, lane: start.lane, from: start.key, to: end.key };
    }
  }
  return null;
}

/** Spreads the ends that meet one side of a box, in the order they come from, so that they do not cross. */
function spreadPorts(rect: Rect, ends: { point: Point; towards: number }[]): void {
  const spacing = Math.min(PORT_SPACING, (rect.width - 24) / ends.length);
  ends
    .toSorted((a, b) => a.towards - b.towards)
    .forEach(({ point }, index) => {
      point[0] = centreOf(rect)[0] + (index - (ends.length - 1) / 2) * spacing;
    });
}

export function layOut({ slots: slotList, links, turn }: LayoutRequest): Layout {
  const slots = new Map(slotList.map((slot) => [slot.key, { ...slot }]));
  const children = new Map<string, Slot[]>();
  for (const slot of slots.values()) append(children, slot.parent, slot);
  const meetings = links.map(({ from, to }) => meetingOf(slots, from, to));
  const edges = new Map<string, [string, string][]>();
  for (const meeting of meetings) if (meeting) append(edges, meeting.parent, [meeting.from, meeting.to]);

  // Inner frames first, since their sizes are the outer ones' input.
  const levels = new Map<string, Level>();
  for (const [parent, inside] of [...children].reverse()) {
    const level = layOutLevel(inside, edges.get(parent) ?? [], directionOf(inside[0].lane));
    levels.set(parent, level);
    const frame = slots.get(parent);
    if (!frame) continue;
    frame.width = Math.max(frame.width, level.width + 2 * FRAME_PADDING);
    frame.height = level.height + FRAME_HEADER + FRAME_PADDING;
  }

  const rects = new Map<string, Rect>();
  const origins = new Map<string, Point>();
  const place = (parent: string, [left, top]: Point) => {
    origins.set(parent, [left, top]);
    for (const [key, rect] of levels.get(parent)?.rects ?? []) {
      const [x, y] = [rect.x + left, rect.y + top];
      rects.set(key, { ...rect, x, y });
      const inner = levels.get(key);
      if (inner) place(key, [x + (rect.width - inner.width) / 2, y + FRAME_HEADER]);
    }
  };
  const [forward, backward] = LANES.map((lane) => levels.get(lane));
  const backwardLeft = (forward?.width ?? 0) + LANE_GAP;
  place("forward", [0, 0]);
  place("backward", [backwardLeft, 0]);
  // Level with the loss if it fits beside the forward lane; a taller lane hangs no higher than it must.
  const [forwardY, backwardY] = (turn ?? []).map((key) => centreOf(rects.get(key) as Rect)[1]);
  const slack = (forward?.height ?? 0) - (backward?.height ?? 0);
  const backwardTop = Math.max(
    Math.min(0, slack),
    Math.min(Math.max(0, slack), turn ? forwardY - backwardY : 0),
  );
  place("backward", [backwardLeft, backwardTop]);

  const top = Math.min(0, backwardTop) - (backward ? LANE_HEADER : 0);
  const height = Math.max(forward?.height ?? 0, backwardTop + (backward?.height ?? 0)) - top;
  rects.set("forward", { x: 0, y: top, width: forward?.width ?? 0, height });
  if (backward) rects.set("backward", { x: backwardLeft, y: top, width: backward.width, height });

  const ports = new Map<string, { point: Point; towards: number }[]>();
  const routes = links.map(({ from, to }, index) => {
    const meeting = meetings[index];
    const level = meeting && levels.get(meeting.parent);
    const via = meeting && level?.route(meeting.from, meeting.to);
    if (!meeting || !level || !via) return null;
    const direction = directionOf(meeting.lane);
    const [left, levelTop] = origins.get(meeting.parent) as Point;
    const passed = via.map(([x, y]): Point => [x + left, y + levelTop]);
    const [source, target] = [rects.get(from) as Rect, rects.get(to) as Rect];
    const start: Point = [0, direction > 0 ? source.y + source.height : source.y];
    const end: Point = [0, direction > 0 ? target.y : target.y + target.height];
    if ((end[1] - start[1]) * direction <= 0) return null;
    append(ports, `>${from}`, { point: start, towards: (passed[0] ?? centreOf(target))[0] });
    append(ports, `<${to}`, { point: end, towards: (passed.at(-1) ?? centreOf(source))[0] });
    const [fromRow, toRow] = [meeting.from, meeting.to].map(
      (key) => level.rows.get(key) ?? { top: 0, bottom: 0 },
    );
    const leaves = levelTop + (direction > 0 ? fromRow.bottom : fromRow.top);
    const enters = levelTop + (direction > 0 ? toRow.top : toRow.bottom);
    return { start, end, passed, leaves, enters, direction };
  });
  for (const [side, ends] of ports) spreadPorts(rects.get(side.slice(1)) as Rect, ends);

  const arrows = routes.map((route, index) => {
    if (!route)
      return sidewaysArrow(rects.get(links[index].from) as Rect, rects.get(links[index].to) as Rect);
    const { start, end, passed, leaves, enters, direction } = route;
    const approach: Point[] = Math.abs(end[1] - enters) > 8 ? [[end[0], enters]] : [];
    return verticalArrow([start, [start[0], leaves], ...passed, ...approach, end], direction);
  });
  const width = backward ? backwardLeft + backward.width : (forward?.width ?? 0);
  return { bounds: { x: 0, y: top, width, height }, rects, arrows };
}
