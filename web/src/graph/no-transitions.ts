/** The build gives this to d3-zoom in place of d3-transition and d3-interpolate, since the camera never animates. */
import { selection } from "d3-selection";

export const interpolateZoom = null;

export function interrupt(): void {}

selection.prototype.interrupt = function (this: unknown): unknown {
  return this;
};
