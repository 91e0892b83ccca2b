import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { centreOf, type Rect } from "../diagram/geometry";

const MARGIN = 18;
const MAX_FIT_SCALE = 1.25;
/** Below this, text cannot be read, so going to a node also zooms in. */
const LEGIBLE_SCALE = 0.45;
/** Below this, the whole drawing would be dust, so it opens close up. */
const SMALLEST_OVERVIEW = 0.2;
const CLOSE_SCALE = 0.7;

/** Pan and zoom. Until the student moves the view, it follows the drawing. */
export class Camera {
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 3]);
  private readonly resizes = new ResizeObserver(() => this.follow());
  private bounds: Rect = { x: 0, y: 0, width: 0, height: 0 };
  private start: Rect | undefined;
  /** `attending` is a move made for the student, to a node; `moved` is their own. */
  private mode: "opening" | "whole" | "attending" | "moved" = "opening";

  constructor(
    private readonly svg: SVGSVGElement,
    viewport: SVGGElement,
  ) {
    this.behaviour
      .extent(() => [
        [0, 0],
        [svg.getBoundingClientRect().width, svg.getBoundingClientRect().height],
      ])
      .clickDistance(4)
      .filter((event: Event) => this.accepts(event))
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        if (sourceEvent) this.mode = "moved";
        viewport.setAttribute("transform", transform.toString());
      });
    select(svg).call(this.behaviour).on("dblclick.zoom", null);
    this.resizes.observe(svg);
  }

  /** `start` is the box to begin at when the drawing is too large to show whole. */
  frame(bounds: Rect, start: Rect | undefined): void {
    this.bounds = bounds;
    this.start = start;
    if (!this.sees(bounds)) this.mode = "opening";
    this.follow();
  }

  /** Forgets how the student moved the view. */
  reset(): void {
    this.mode = "opening";
    this.follow();
  }

  fit(): void {
    this.mode = "whole";
    this.follow();
  }

  zoomBy(factor: number): void {
    this.mode = "moved";
    this.behaviour.scaleBy(select(this.svg), factor);
  }

  /** Moves only if the box is out of sight or too small to read. */
  bringIntoView(rect: Rect): void {
    this.follow();
    const transform = zoomTransform(this.svg);
    const { width, height } = this.svg.getBoundingClientRect();
    const [x, y] = transform.apply(centreOf(rect));
    if (transform.k >= LEGIBLE_SCALE && x > MARGIN && x < width - MARGIN && y > MARGIN && y < height - MARGIN)
      return;
    if (this.mode !== "moved") this.mode = "attending";
    this.centre(rect, Math.max(transform.k, CLOSE_SCALE));
  }

  /** Goes back from a node, once nothing is selected. */
  release(): void {
    if (this.mode === "attending") this.reset();
  }

  dispose(): void {
    this.resizes.disconnect();
  }

  private sees({ x, y, width, height }: Rect): boolean {
    const view = this.svg.getBoundingClientRect();
    const transform = zoomTransform(this.svg);
    const [[left, top], [right, bottom]] = [
      transform.invert([0, 0]),
      transform.invert([view.width, view.height]),
    ];
    return x < right && left < x + width && y < bottom && top < y + height;
  }

  private follow(): void {
    if (this.mode === "moved" || this.mode === "attending") return;
    const { width, height } = this.svg.getBoundingClientRect();
    const room = (space: number, needed: number) => Math.max(1, space - 2 * MARGIN) / Math.max(1, needed);
    const scale = Math.min(MAX_FIT_SCALE, room(width, this.bounds.width), room(height, this.bounds.height));
    if (this.mode === "whole" || scale >= SMALLEST_OVERVIEW || !this.start) this.centre(this.bounds, scale);
    else this.centre({ ...this.start, y: this.start.y + height / 3 / CLOSE_SCALE }, CLOSE_SCALE);
  }

  private centre(rect: Rect, scale: number): void {
    const { width, height } = this.svg.getBoundingClientRect();
    const [x, y] = centreOf(rect);
    const transform = zoomIdentity
      .translate(width / 2, height / 2)
      .scale(scale)
      .translate(-x, -y);
    this.behaviour.transform(select(this.svg), transform);
  }

  /** Where the page itself scrolls, the wheel and one finger are left to it. */
  private accepts(event: Event): boolean {
    const pageScrolls = document.documentElement.scrollHeight > innerHeight || window !== window.top;
    if (event instanceof WheelEvent) return event.ctrlKey || !pageScrolls;
    if (event.type === "touchstart")
      return (event as TouchEvent).touches.length > 1 || this.mode === "moved" || !pageScrolls;
    return !(event as MouseEvent).button;
  }
}
