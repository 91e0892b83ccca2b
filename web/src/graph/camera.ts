import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Rect } from "../diagram/geometry";

const MARGIN = 12;
const MAX_FIT_SCALE = 1.25;
/** A drawing that would be smaller than this cannot be read, so a part of it is shown at `CLOSE_SCALE`. */
const LEGIBLE_SCALE = 0.6;
const CLOSE_SCALE = 0.75;
/** How much is shown around the subject, where there is room. */
const SURROUNDINGS = 70;
export const ZOOM_STEP = 1.3;

/** Along one axis, the least change to `offset` after which a span is within the view, or else fills it. */
function settle(offset: number, start: number, length: number, view: number, margin: number): number {
  const [flushStart, flushEnd] = [margin - start, view - margin - start - length];
  return Math.min(Math.max(offset, Math.min(flushStart, flushEnd)), Math.max(flushStart, flushEnd));
}

/** Pan and zoom. It shows the whole drawing if that can be read, and otherwise keeps its subject in sight. */
export class Camera {
  /** The fetched box. A change of size keeps it in sight too, where there is room. */
  result: Rect | undefined;
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 3]);
  private readonly resizes = new ResizeObserver(() => this.follow(this.result));
  private bounds: Rect = { x: 0, y: 0, width: 0, height: 0 };
  /** The box that the student attended to last. Moving the view by hand lets go of it. */
  private subject: Rect | undefined;
  /** `whole` and `moved` are the student's own choices. */
  private mode: "following" | "whole" | "moved" = "following";

  constructor(
    private readonly svg: SVGSVGElement,
    viewport: SVGGElement,
  ) {
    this.behaviour
      .extent(() => [
        [0, 0],
        [this.view.width, this.view.height],
      ])
      .clickDistance(4)
      .filter((event: Event) => this.accepts(event))
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        if (sourceEvent) this.letGo();
        viewport.setAttribute("transform", transform.toString());
      });
    select(svg).call(this.behaviour).on("dblclick.zoom", null);
    this.resizes.observe(svg);
  }

  /** Takes a new layout. The subject stays at its place on the screen, wherever the layout has put it. */
  frame(bounds: Rect, subject: Rect | undefined): void {
    const before = this.subject;
    this.bounds = bounds;
    if (before && subject) {
      const across = before.x + before.width / 2 - subject.x - subject.width / 2;
      this.apply(this.transform.translate(across, before.y - subject.y));
    }
    this.subject = before && subject;
    if (!this.subject && !this.sees(bounds)) this.mode = "following";
    this.follow();
  }

  /** Goes to a box. It moves no more than it must for the box to be seen and read. */
  attend(subject: Rect): void {
    this.subject = subject;
    if (this.transform.k < LEGIBLE_SCALE) this.mode = "following";
    this.follow();
  }

  /** False once the student has chosen a view. */
  get following(): boolean {
    return this.mode === "following";
  }

  /** Forgets how the student moved the view. */
  reset(): void {
    this.mode = "following";
    this.subject = undefined;
    this.apply(zoomIdentity.scale(CLOSE_SCALE));
    this.follow();
  }

  fit(): void {
    this.mode = "whole";
    this.follow();
  }

  zoomBy(factor: number): void {
    this.letGo();
    this.behaviour.scaleBy(select(this.svg), factor);
  }

  dispose(): void {
    this.resizes.disconnect();
  }

  private get view(): DOMRect {
    return this.svg.getBoundingClientRect();
  }

  private get transform(): ZoomTransform {
    return zoomTransform(this.svg);
  }

  private get fitScale(): number {
    const { view, bounds } = this;
    const room = (space: number, needed: number) => Math.max(1, space - 2 * MARGIN) / Math.max(1, needed);
    return Math.min(MAX_FIT_SCALE, room(view.width, bounds.width), room(view.height, bounds.height));
  }

  private get showsWhole(): boolean {
    return this.mode === "whole" || (this.mode === "following" && this.fitScale >= LEGIBLE_SCALE);
  }

  private apply(transform: ZoomTransform): void {
    this.behaviour.transform(select(this.svg), transform);
  }

  private letGo(): void {
    this.mode = "moved";
    this.subject = undefined;
  }

  private sees({ x, y, width, height }: Rect): boolean {
    const [left, top] = this.transform.invert([0, 0]);
    const [right, bottom] = this.transform.invert([this.view.width, this.view.height]);
    return x < right && left < x + width && y < bottom && top < y + height;
  }

  private follow(also?: Rect): void {
    const { transform, view, bounds, subject, mode } = this;
    const scale = this.showsWhole ? this.fitScale : mode === "moved" ? transform.k : CLOSE_SCALE;
    const offsetAlong = (axis: "x" | "y", size: "width" | "height") => {
      const [start, length] = [scale * bounds[axis], scale * bounds[size]];
      if (mode !== "moved" && length <= view[size] - 2 * MARGIN + 1) return (view[size] - length) / 2 - start;
      let offset = transform[axis];
      if (also && mode !== "moved")
        offset = settle(offset, scale * also[axis], scale * also[size], view[size], MARGIN);
      if (subject) {
        // Zooming is about the subject, so that it stays under the pointer.
        offset += (transform.k - scale) * (subject[axis] + subject[size] / 2);
        const spare = (view[size] - scale * subject[size]) / 2;
        const margin = mode === "moved" ? 0 : Math.max(MARGIN, Math.min(SURROUNDINGS, spare));
        offset = settle(offset, scale * subject[axis], scale * subject[size], view[size], margin);
      }
      return mode === "moved" ? offset : settle(offset, start, length, view[size], MARGIN);
    };
    this.apply(zoomIdentity.translate(offsetAlong("x", "width"), offsetAlong("y", "height")).scale(scale));
  }

  /** Where the graph scrolls with the page, the wheel is left to the page, and so is a finger with nothing to pan. */
  private accepts(event: Event): boolean {
    const pinned = getComputedStyle(this.svg).touchAction === "none";
    if (event instanceof WheelEvent) return event.ctrlKey || pinned;
    if (event.type === "touchstart")
      return (event as TouchEvent).touches.length > 1 || pinned || !this.showsWhole;
    return !(event as MouseEvent).button;
  }
}

/** Set while the graph is on the page. */
export const camera: { current: Camera | null } = { current: null };
