// What all charts share: a sharp canvas, an x axis, pan and zoom, and a readout.

import { box, button, element, setText } from "../dom";
import type { Format } from "../format";
import { THEME_CHANGED } from "../theme";
import { listenForGestures, ZOOM_STEP } from "./gestures";
import { legendEntry } from "./legend";
import { MARGIN, type Painter, type Reading, type Surface } from "./painter";
import { multiples, roundStep } from "./scale";
import type { Viewport } from "./viewport";

const MARK_GAP = 24;
const HINT = "Drag, or Shift + arrow keys, to pan. Pinch, Ctrl + wheel, + or − to zoom.";
const PROMPT = "Point, tap or use the arrow keys to read a value.";

export class Chart {
  readonly root: HTMLElement;
  private readonly canvas = element("canvas", { tabindex: "0", role: "img", title: HINT });
  /** Apart from the canvas, so that the data is not drawn again as the pointer moves. */
  private readonly cursor = box("cursor");
  private readonly legend = box("legend");
  private readonly readout = element("p", { class: "readout", "aria-live": "polite" });
  private painter?: Painter;
  private reading?: Reading;
  private pending = false;

  constructor(
    private readonly title: string,
    private readonly viewport: Viewport,
    private readonly format: Format,
    ...controls: HTMLElement[]
  ) {
    const head = box("card-head", element("h2", {}, title), ...controls, this.zoomButtons());
    const parts = [head, box("drawing", this.canvas, this.cursor), this.legend, this.readout];
    this.root = element("section", { class: "card chart", "aria-label": title }, ...parts);
    listenForGestures(this.canvas, viewport, {
      locate: (event) => this.locate(event),
      anchor: () => this.anchor,
      point: (event) => this.point(event),
      leave: () => this.read(undefined),
      step: (across, down) => this.step(across, down),
    });
    viewport.watch(() => this.redraw());
    addEventListener(THEME_CHANGED, () => this.redraw());
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  show(painter: Painter): void {
    this.painter = painter;
    this.canvas.setAttribute("aria-label", `${this.title}: ${painter.summary}`);
    this.legend.replaceChildren(...(painter.looks ?? []).map(legendEntry));
    this.read(undefined);
    this.redraw();
  }

  /** Marks a place, and says what is there. */
  read(reading: Reading | undefined): void {
    this.reading = reading;
    setText(this.readout, reading?.text ?? PROMPT);
    this.readout.classList.toggle("filled", reading !== undefined);
    this.placeCursor();
  }

  private zoomButtons(): HTMLElement {
    const { viewport } = this;
    return box(
      "segments",
      button("−", () => viewport.zoom(1 / ZOOM_STEP, this.anchor), { "aria-label": "Zoom out" }),
      button("+", () => viewport.zoom(ZOOM_STEP, this.anchor), { "aria-label": "Zoom in" }),
      button("Fit", () => viewport.fit()),
    );
  }

  private get width(): number {
    return this.canvas.clientWidth - MARGIN.left - MARGIN.right;
  }

  private get readingInSight(): Reading | undefined {
    return this.reading && this.viewport.has(this.reading.at) ? this.reading : undefined;
  }

  private get anchor(): number {
    const reading = this.readingInSight;
    return reading ? (reading.at - this.viewport.from) / this.viewport.span : 0.5;
  }

  private locate(event: MouseEvent): number {
    return (event.offsetX - MARGIN.left) / this.width;
  }

  private point(event: MouseEvent): void {
    const value = this.viewport.from + this.locate(event) * this.viewport.span;
    this.read(this.painter?.read(value, event.offsetY - MARGIN.top));
  }

  /** With no reading in sight, it starts from the top left. */
  private step(across: number, down: number): boolean {
    const { viewport, painter, readingInSight } = this;
    const next = readingInSight
      ? readingInSight.next(across, down)
      : painter?.read(viewport.from, 0);
    if (!next) return false;
    if (across !== 0 && !viewport.has(next.at)) viewport.centre(next.at);
    this.read(next);
    return true;
  }

  private placeCursor(): void {
    const { cursor, readingInSight } = this;
    cursor.hidden = !readingInSight;
    if (!readingInSight) return;
    const left = MARGIN.left + this.anchor * this.width;
    cursor.style.inset = `${MARGIN.top}px auto ${MARGIN.bottom}px ${left}px`;
    cursor.style.setProperty("--y", `${readingInSight.y()}px`);
  }

  private redraw(): void {
    this.canvas.style.height = `${(this.painter?.height ?? 0) + MARGIN.top + MARGIN.bottom}px`;
    if (!this.pending) requestAnimationFrame(() => this.draw());
    this.pending = true;
  }

  private draw(): void {
    this.pending = false;
    if (!this.painter || this.width <= 0) return;
    const surface = this.blankSurface(this.painter.height);
    this.paintAxis(surface);
    surface.pen.textAlign = "right";
    this.painter.paintMargin(surface);
    surface.pen.beginPath();
    surface.pen.rect(0, -MARGIN.top, surface.width + 1, surface.height + MARGIN.top + 8);
    surface.pen.clip();
    surface.pen.textAlign = "center";
    this.painter.paint(surface);
    this.placeCursor();
  }

  private blankSurface(height: number): Surface {
    const { canvas, width } = this;
    const { from, span } = this.viewport;
    const style = getComputedStyle(canvas);
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(MARGIN.left, MARGIN.top);
    pen.font = `500 11.5px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    return {
      pen,
      width,
      height,
      x: (value) => ((value - from) / span) * width,
      valueAt: (x) => from + (x / width) * span,
      color: (name) => style.getPropertyValue(`--${name}`),
    };
  }

  private paintAxis({ pen, width, height, x, color }: Surface): void {
    const { from, to, span, whole } = this.viewport;
    const marksFor = (wanted: number): number[] =>
      multiples(roundStep(span, wanted, whole), from, to);
    const widths = marksFor(10).map((mark) => pen.measureText(this.format(mark)).width);
    pen.textAlign = "center";
    for (const mark of marksFor(width / (Math.max(...widths, 16) + 2 * MARK_GAP))) {
      const label = this.format(mark);
      const rightmost = width + MARGIN.right - pen.measureText(label).width / 2;
      pen.fillStyle = color("line");
      pen.fillRect(Math.round(x(mark)), 0, 1, height + 4);
      pen.fillStyle = color("muted");
      pen.fillText(label, Math.min(x(mark), rightmost), height + 15);
    }
  }
}
