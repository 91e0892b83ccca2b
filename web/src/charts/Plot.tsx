import { ticks } from "d3-array";
import type { ComponentChildren, JSX } from "preact";
import { formatNumber, shorten } from "../model/format";
import type { Frame, Point } from "../model/views";

export const PLOT_WIDTH = 288;
const MARGIN = { left: 32, right: 1, top: 6, bottom: 18 };
const TICK_GAP = 5;
/** At the size of a tick's text, in the widest of common fonts. */
const WIDEST_DIGIT = 7;
/** Far beyond the frame, and well within what a renderer can draw. */
const FAR = 1e5;

/** From the frame's units to the plot's pixels. */
export type Project = (point: Point) => Point;

export const pathThrough = (points: Point[]): string =>
  points
    .filter((point) => point.every(Number.isFinite))
    .map(([x, y], index) => `${index === 0 ? "M" : "L"}${x.toFixed(1)},${y.toFixed(1)}`)
    .join("");

const tickText = (tick: number): string =>
  Math.abs(tick) >= 1e4 ? tick.toExponential(1).replace(/(\.0)?e\+/, "e") : formatNumber(tick);

interface Props {
  frame: Frame;
  height: number;
  description: string;
  /** Null leaves a tick out. */
  yTickText?(tick: number): string | null;
  children(project: Project): ComponentChildren;
}

/** Axes around a clipped area. */
export function Plot({
  frame: { x, y, xLabel, yLabel },
  height,
  description,
  yTickText = tickText,
  children,
}: Props): JSX.Element {
  const project: Project = ([across, up]) => {
    const point: Point = [
      ((across - x[0]) / (x[1] - x[0])) * PLOT_WIDTH,
      ((y[1] - up) / (y[1] - y[0])) * height,
    ];
    const excess = Math.max(1, ...point.map((length) => Math.abs(length) / FAR));
    return [point[0] / excess, point[1] / excess];
  };
  const longest = Math.max(0, ...ticks(...y, 4).map((tick) => yTickText(tick)?.length ?? 0));
  const left = Math.max(MARGIN.left, TICK_GAP + longest * WIDEST_DIGIT);
  const { right, top, bottom } = MARGIN;
  return (
    <svg
      class="plot"
      viewBox={`${-left} ${-top} ${PLOT_WIDTH + left + right} ${height + top + bottom}`}
      role="img"
      aria-label={description}
    >
      <rect class="ground" width={PLOT_WIDTH} height={height} />
      <path
        class="rules"
        d={ticks(...y, 4)
          .map((tick) => `M0,${project([x[0], tick])[1].toFixed(1)}h${PLOT_WIDTH}`)
          .join("")}
      />
      <svg width={PLOT_WIDTH} height={height} aria-hidden="true">
        {children(project)}
      </svg>
      <rect class="border" width={PLOT_WIDTH} height={height} />
      {ticks(...x, 4)
        .filter(
          (tick) => project([tick, y[0]])[0] < PLOT_WIDTH - (formatNumber(tick).length * WIDEST_DIGIT) / 2,
        )
        .map((tick) => (
          <text key={tick} class="tick" x={project([tick, y[0]])[0]} y={height + 14} text-anchor="middle">
            {formatNumber(tick)}
          </text>
        ))}
      {ticks(...y, 4).map((tick) => (
        <text key={tick} class="tick" x={-TICK_GAP} y={project([x[0], tick])[1] + 3.5} text-anchor="end">
          {yTickText(tick)}
        </text>
      ))}
      <text class="axis-name" x={PLOT_WIDTH - 6} y={height - 6} text-anchor="end">
        {shorten(xLabel, 24)}
      </text>
      <text class="axis-name" x={6} y={14}>
        {shorten(yLabel, 24)}
      </text>
    </svg>
  );
}
