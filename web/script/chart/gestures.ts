// Reading, panning and zooming by mouse, touch and keyboard. A bare wheel is left to scroll the page.

import type { Viewport } from "./viewport";

export const ZOOM_STEP = 2;
const PAN_STEP = 0.2;
const WHEEL_PIXELS_PER_DOUBLING = 160;

/** The chart's side of each gesture. Places are shares of the way across the plotted area. */
export interface Handle {
  locate(event: MouseEvent): number;
  /** The place that a zoom with no pointer holds still. */
  anchor(): number;
  point(event: MouseEvent): void;
  leave(): void;
  /** Moves the reading; false if it cannot. */
  step(across: number, down: number): boolean;
}

const ARROWS = new Map<string, [across: number, down: number]>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

function listenToPointers(canvas: HTMLElement, viewport: Viewport, { locate }: Handle): void {
  const held = new Map<number, number>();
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, locate(event));
  });
  canvas.addEventListener("lostpointercapture", (event) => held.delete(event.pointerId));
  canvas.addEventListener("pointermove", (event) => {
    const before = held.get(event.pointerId);
    if (before === undefined) return;
    const now = locate(event);
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    held.set(event.pointerId, now);
    if (other === undefined) viewport.pan(before - now);
    else if (before !== other) viewport.zoom(Math.abs((now - other) / (before - other)), other);
  });
}

function listenToWheel(canvas: HTMLElement, viewport: Viewport, { locate }: Handle): void {
  const turn = (event: WheelEvent): void => {
    if (event.ctrlKey || event.metaKey) {
      viewport.zoom(2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING), locate(event));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      viewport.pan(event.deltaX / canvas.clientWidth);
    } else {
      return;
    }
    event.preventDefault();
  };
  canvas.addEventListener("wheel", turn, { passive: false });
}

function listenToKeys(canvas: HTMLElement, viewport: Viewport, { anchor, step }: Handle): void {
  const zooms = new Map([
    ["+", () => viewport.zoom(ZOOM_STEP, anchor())],
    ["=", () => viewport.zoom(ZOOM_STEP, anchor())],
    ["-", () => viewport.zoom(1 / ZOOM_STEP, anchor())],
    ["0", () => viewport.fit()],
  ]);
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [zoom, arrow] = [zooms.get(event.key), ARROWS.get(event.key)];
    if (zoom) zoom();
    else if (arrow && event.shiftKey) viewport.pan(arrow[0] * PAN_STEP);
    else if (!arrow || !step(...arrow)) return;
    event.preventDefault();
  });
}

function listenForReading(canvas: HTMLElement, { point, leave, step }: Handle): void {
  canvas.addEventListener("pointerdown", point);
  canvas.addEventListener("pointermove", point);
  // A finger leaves as soon as it has tapped.
  canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && leave());
  canvas.addEventListener("focus", () => canvas.matches(":focus-visible") && step(0, 0));
}

export function listenForGestures(canvas: HTMLElement, viewport: Viewport, handle: Handle): void {
  listenToPointers(canvas, viewport, handle);
  listenToWheel(canvas, viewport, handle);
  listenToKeys(canvas, viewport, handle);
  listenForReading(canvas, handle);
  canvas.addEventListener("dblclick", (event) => viewport.zoom(ZOOM_STEP, handle.locate(event)));
}
