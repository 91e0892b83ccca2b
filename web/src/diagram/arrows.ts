/** Routes the links between boxes that have been placed. */
import type { Point } from "../model/views";
import { type Arrow, centreOf, crossingArrow, type Rect, sidewaysArrow, verticalArrow } from "./geometry";

const PORT_SPACING = 14;
/** How far a link to the other lane keeps from the boxes that it passes. */
const CLEARANCE = 11;
const CHANNEL = 7;
const DETOUR_TURN = 26;

/** The way through the rows of one lane. `direction` is 1 for down and -1 for up. */
export interface Passage {
  direction: number;
  /** Where it is clear of its first row, and where it reaches its last. */
  leaves: number;
  enters: number;
  via: Point[];
  /** The boxes of that level that hold its two ends: the ends themselves, or frames around them. */
  first: Rect;
  last: Rect;
}

interface Connection {
  from: Rect;
  to: Rect;
  passage: Passage | null;
}

interface Port {
  point: Point;
  /** Where across the page the link goes next. */
  towards: number;
}

/** Spreads the ends that meet one side of a box, in the order they come from, so that they do not cross. */
function spreadPorts(rect: Rect, ports: Port[]): void {
  const spacing = Math.min(PORT_SPACING, (rect.width - 24) / ports.length);
  ports.sort((a, b) => a.towards - b.towards);
  ports.forEach(({ point }, index) => {
    point[0] = centreOf(rect)[0] + (index - (ports.length - 1) / 2) * spacing;
  });
}

/**
 * The height at which a link passes under the boxes between `rect` and `x`, or null if none is in its way.
 * A line that ran behind them would seem to join them.
 */
function underpass(rect: Rect, x: number, boxes: Rect[]): number | null {
  const [middleX, middleY] = centreOf(rect);
  const between = boxes.filter(
    (box) => box !== rect && box.x > Math.min(middleX, x) - 1 && box.x < Math.max(middleX, x),
  );
  const blocking = between.filter((box) => Math.abs(centreOf(box)[1] - middleY) < box.height / 2 + 4);
  if (blocking.length === 0) return null;
  return Math.max(...[rect, ...blocking].map((box) => box.y + box.height)) + CLEARANCE;
}

/** The nearest clear way through a frame, where the straight way from `end` to the frame's row is blocked. */
function detour(end: Point, rowEdge: number, frame: Rect, boxes: Rect[]): Point[] {
  const [x, y] = end;
  const [top, bottom] = [Math.min(y, rowEdge), Math.max(y, rowEdge)];
  const passed = boxes.filter((box) => box.y < bottom - 1 && box.y + box.height > top + 1);
  const blocker = (at: number) => passed.find((box) => at > box.x - 4 && at < box.x + box.width + 4);
  if (!blocker(x)) return bottom - top > 8 ? [[x, rowEdge]] : [];
  let [left, right] = [x, x];
  for (let box = blocker(left); box; box = blocker(left)) left = box.x - CHANNEL;
  for (let box = blocker(right); box; box = blocker(right)) right = box.x + box.width + CHANNEL;
  const nearer = x - left < right - x ? left : right;
  const side = Math.min(Math.max(nearer, frame.x + CHANNEL), frame.x + frame.width - CHANNEL);
  return [
    [side, y + Math.sign(rowEdge - y) * DETOUR_TURN],
    [side, rowEdge],
  ];
}

/** `gap` is the empty strip between the two lanes. */
export function drawArrows(
  connections: Connection[],
  boxes: Rect[],
  gap: [left: number, right: number],
): Arrow[] {
  const [outgoing, incoming] = [new Map<Rect, Port[]>(), new Map<Rect, Port[]>()];
  const addPort = (ports: Map<Rect, Port[]>, rect: Rect, y: number, [towards]: Point): Point => {
    const point: Point = [0, y];
    ports.set(rect, [...(ports.get(rect) ?? []), { point, towards }]);
    return point;
  };
  const ends = connections.map(({ from, to, passage }) => {
    if (!passage) return null;
    const { direction, via } = passage;
    const [startY, endY] = direction > 0 ? [from.y + from.height, to.y] : [from.y, to.y + to.height];
    // Folding nodes into groups can make a link that runs against its lane.
    if ((endY - startY) * direction <= 0) return null;
    return [
      addPort(outgoing, from, startY, via[0] ?? centreOf(to)),
      addPort(incoming, to, endY, via.at(-1) ?? centreOf(from)),
    ];
  });
  for (const [rect, ports] of [...outgoing, ...incoming]) spreadPorts(rect, ports);

  return connections.map(({ from, to, passage }, index) => {
    const [start, end] = ends[index] ?? [];
    if (passage && start && end) {
      const departure = detour(start, passage.leaves, passage.first, boxes);
      const approach = detour(end, passage.enters, passage.last, boxes).reverse();
      return verticalArrow([start, ...departure, ...passage.via, ...approach, end], passage.direction);
    }
    if (from.x >= gap[0] || to.x < gap[1]) return sidewaysArrow(from, to);
    return crossingArrow(from, underpass(from, gap[0], boxes), gap, to, underpass(to, gap[1], boxes));
  });
}
