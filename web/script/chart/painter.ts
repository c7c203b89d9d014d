// What a chart asks of whatever it draws.

import type { Look } from "./series";

export const MARGIN = { left: 58, right: 14, top: 10, bottom: 24 };

/** One drawing. Its origin is the top left of the plotted area, and its unit the CSS pixel. */
export interface Surface {
  pen: CanvasRenderingContext2D;
  width: number;
  height: number;
  x(value: number): number;
  valueAt(x: number): number;
  /** The value of a custom property of the theme, such as "accent". */
  color(name: string): string;
}

/** A place in the data, picked out by the pointer or the keys. */
export interface Reading {
  at: number;
  text: string;
  /** Where it is drawn, at the present zoom. */
  y(): number;
  /** What an arrow key leads to, if that direction means anything here. */
  next(across: number, down: number): Reading | undefined;
}

export interface Painter {
  readonly height: number;
  /** What the chart shows, in words. */
  summary: string;
  /** The series that its legend explains. */
  looks?: Look[];
  /** Draws the y axis, in the left margin. */
  paintMargin(surface: Surface): void;
  /** Draws the data, in time that depends on the surface's size and not on the data's. */
  paint(surface: Surface): void;
  /** What is nearest to a place. */
  read(value: number, y: number): Reading | undefined;
}
