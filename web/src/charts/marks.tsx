/** What is drawn inside a plot: dots, contours and the path of training. */
import { contours } from "d3-contour";
import type { JSX } from "preact";
import type { Dot, Point } from "../model/views";
import { PLOT_WIDTH, type Project, pathThrough } from "./Plot";

const CLASS_COLOURS = 6;
const MAX_MARKED_STEPS = 60;

/** Classes differ in shape as well as in colour. */
const SHAPES = [
  "m-3,0a3,3 0 1,0 6,0a3,3 0 1,0 -6,0",
  "m0,-3.7l3.5,6.2h-7z",
  "m-2.7,-2.7h5.4v5.4h-5.4z",
  "m0,-3.8l3.8,3.8l-3.8,3.8l-3.8,-3.8z",
  "m0,3.7l3.5,-6.2h-7z",
];

export const classStyle = (label: number): Record<string, string> => ({
  color: `var(--class-${label % CLASS_COLOURS})`,
});

const shapeAt = ([x, y]: Point, label: number): string =>
  `M${x.toFixed(1)},${y.toFixed(1)}${SHAPES[label % SHAPES.length]}`;

export function DotKey({ label, test = false }: { label: number; test?: boolean }): JSX.Element {
  return (
    <svg class="key" viewBox="-5 -5 10 10" aria-hidden="true">
      <path class={test ? "dots test" : "dots"} style={classStyle(label)} d={shapeAt([0, 0], label)} />
    </svg>
  );
}

/** One path for each class and split, so hundreds of dots are a handful of elements. */
export function Dots({ dots, project }: { dots: Dot[]; project: Project }): JSX.Element {
  const paths = new Map<string, { label: number; test: boolean; d: string }>();
  for (const { x, y, label, test } of dots) {
    if (!Number.isFinite(x + y)) continue;
    const path = paths.get(`${label} ${test}`) ?? { label: label ?? 0, test, d: "" };
    path.d += shapeAt(project([x, y]), path.label);
    paths.set(`${label} ${test}`, path);
  }
  return (
    <>
      {[...paths].map(([key, { label, test, d }]) => (
        <path key={key} class={test ? "dots test" : "dots"} style={classStyle(label)} d={d} />
      ))}
    </>
  );
}

/** The region of a square grid at or above `level`. */
export function regionAbove(grid: Float64Array, side: number, level: number, height: number): string {
  const { coordinates } = contours()
    .size([side, side])
    .contour(grid as unknown as number[], level);
  // d3-contour puts value i at i + 0.5, so the region's outer edge falls just out of sight.
  const share = (at: number) => (at - 0.5) / (side - 1);
  const place = ([x, y]: number[]): Point => [share(x) * PLOT_WIDTH, (1 - share(y)) * height];
  return coordinates
    .flat()
    .map((ring) => `${pathThrough(ring.map(place))}Z`)
    .join("");
}

export function TrainingPath({ path, project }: { path: Point[]; project: Project }): JSX.Element {
  const points = path.map(project).filter((point) => point.every(Number.isFinite));
  const [x, y] = points.at(-1) ?? [-10, -10];
  return (
    <g class="trail">
      <path class="stroke" d={pathThrough(points)} />
      <path
        class="stops"
        d={points
          .slice(0, MAX_MARKED_STEPS)
          .map((point) => `${pathThrough([point])}h0`)
          .join("")}
      />
      <circle cx={x} cy={y} r={4.5} />
    </g>
  );
}
