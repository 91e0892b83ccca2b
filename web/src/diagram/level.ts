/** Lays out the boxes directly inside one frame or lane, in rows. */
import { Graph, layout } from "@dagrejs/dagre";
import type { Point } from "../model/views";
import type { Rect } from "./geometry";

/** Dagre adds a node for each row that an edge passes, and its time grows with them. */
const MAX_PASSED_ROWS = 700;
const SHORT_SPAN = 3;
const MANY_BOXES = 150;

export interface Level {
  width: number;
  height: number;
  rects: Map<string, Rect>;
  /** How far the row of a box reaches: its tallest box decides. */
  rowOf(key: string): { top: number; bottom: number };
  /** The points by which an edge passes the rows between its ends. Missing if it was too long to route. */
  route(from: string, to: string): Point[] | undefined;
}

type Edge = [from: string, to: string];

/** Leaves out the longest edges of a graph that has too many, such as one weight used at every step. */
function affordable(edges: Edge[]): Edge[] {
  const depth = new Map<string, number>();
  for (const [from, to] of edges) depth.set(to, Math.max(depth.get(to) ?? 0, (depth.get(from) ?? 0) + 1));
  // A source is drawn just above its first consumer, not in the top row.
  const firstUse = new Map<string, number>();
  for (const [from, to] of edges) {
    if (!depth.has(from))
      firstUse.set(from, Math.min(firstUse.get(from) ?? Infinity, depth.get(to) as number));
  }
  const span = ([from, to]: Edge) =>
    Math.abs((depth.get(to) as number) - (depth.get(from) ?? (firstUse.get(from) as number) - 1));
  let passed = 0;
  const kept = new Set(
    edges
      .toSorted((a, b) => span(a) - span(b))
      .filter((edge) => {
        passed += span(edge) - 1;
        return span(edge) <= SHORT_SPAN || passed <= MAX_PASSED_ROWS;
      }),
  );
  return edges.filter((edge) => kept.has(edge));
}

/**
 * Dagre may draw a level either way round. Gradients should sit next to the forward nodes that they read, with
 * updates further out; elsewhere, a node's inputs should read from left to right.
 */
function orient(graph: Graph, edges: Edge[], gradients: string[]): void {
  const { width = 0 } = graph.graph();
  const xOf = (key: string): number => graph.node(key).x;
  const leans =
    gradients.length > 0
      ? gradients.map((key) => xOf(key) - width / 2)
      : edges
          .slice(1)
          .map(([from, to], at) => (edges[at][1] === to ? Math.sign(xOf(edges[at][0]) - xOf(from)) : 0));
  if (leans.reduce((sum, lean) => sum + lean, 0) <= 0) return;
  const points = [
    ...graph.nodes().map((key) => graph.node(key)),
    ...graph.edges().flatMap((edge) => graph.edge(edge).points),
  ];
  for (const point of points) point.x = width - point.x;
}

export function layOutLevel(
  boxes: { key: string; width: number; height: number; gradient: boolean }[],
  edges: Edge[],
  direction: number,
  rowGap: number,
): Level {
  const graph = new Graph();
  const ranker = boxes.length > MANY_BOXES ? "tight-tree" : "network-simplex";
  graph.setGraph({ rankdir: direction > 0 ? "TB" : "BT", nodesep: 14, edgesep: 10, ranksep: rowGap, ranker });
  for (const { key, width, height } of boxes) graph.setNode(key, { width, height });
  for (const [from, to] of affordable(edges)) graph.setEdge(from, to, {});
  layout(graph);
  orient(
    graph,
    edges,
    boxes.filter((box) => box.gradient).map((box) => box.key),
  );

  const rects = new Map<string, Rect>();
  const rowHeights = new Map<number, number>();
  for (const { key, width, height } of boxes) {
    const { x, y } = graph.node(key);
    rects.set(key, { x: x - width / 2, y: y - height / 2, width, height });
    rowHeights.set(Math.round(y), Math.max(height, rowHeights.get(Math.round(y)) ?? 0));
  }
  const rowAt = (y: number) => {
    const half = (rowHeights.get(Math.round(y)) ?? 0) / 2;
    return { top: y - half, bottom: y + half };
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    rects,
    rowOf: (key) => rowAt(graph.node(key).y),
    route(from, to) {
      const points: { x: number; y: number }[] | undefined = graph.edge(from, to)?.points;
      return points
        ?.slice(1, -1)
        .filter(({ y }) => rowHeights.has(Math.round(y)))
        .flatMap(({ x, y }) => {
          const { top, bottom } = rowAt(y);
          return (direction > 0 ? [top, bottom] : [bottom, top]).map((edge): Point => [x, edge]);
        });
    },
  };
}
