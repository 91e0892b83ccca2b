import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { centreOf, type Rect } from "./geometry";

const MARGIN = 18;
const MAX_FIT_SCALE = 1.25;
/** Below this, text cannot be read, so going to a node also zooms in. */
const LEGIBLE_SCALE = 0.45;

/** Pan and zoom. Until the student moves the view, it keeps the whole drawing in sight. */
export class Camera {
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 3]);
  private readonly resizes = new ResizeObserver(() => this.frame(this.bounds));
  private bounds: Rect = { x: 0, y: 0, width: 0, height: 0 };
  private moved = false;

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
        if (sourceEvent) this.moved = true;
        viewport.setAttribute("transform", transform.toString());
      });
    select(svg).call(this.behaviour).on("dblclick.zoom", null);
    this.resizes.observe(svg);
  }

  frame(bounds: Rect): void {
    this.bounds = bounds;
    if (!this.moved) this.fit();
  }

  fit(): void {
    this.moved = false;
    const { width, height } = this.svg.getBoundingClientRect();
    const room = (space: number, needed: number) => Math.max(1, space - 2 * MARGIN) / Math.max(1, needed);
    this.centre(
      this.bounds,
      Math.min(MAX_FIT_SCALE, room(width, this.bounds.width), room(height, this.bounds.height)),
    );
  }

  zoomBy(factor: number): void {
    this.moved = true;
    this.behaviour.scaleBy(select(this.svg), factor);
  }

  /** Moves only if the box is out of sight or too small to read. */
  bringIntoView(rect: Rect): void {
    this.frame(this.bounds);
    const transform = zoomTransform(this.svg);
    const { width, height } = this.svg.getBoundingClientRect();
    const [x, y] = transform.apply(centreOf(rect));
    if (transform.k >= LEGIBLE_SCALE && x > MARGIN && x < width - MARGIN && y > MARGIN && y < height - MARGIN)
      return;
    this.moved = true;
    this.centre(rect, Math.max(transform.k, 0.8));
  }

  dispose(): void {
    this.resizes.disconnect();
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
      return (event as TouchEvent).touches.length > 1 || this.moved || !pageScrolls;
    return !(event as MouseEvent).button;
  }
}
