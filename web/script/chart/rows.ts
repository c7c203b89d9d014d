// Which of a timeline's lanes are drawn, and where. Many lanes are either squeezed in together or
// shown a page at a time.

import { clamp } from "./scale";
import type { Viewport } from "./viewport";

export const ROW = { tallest: 28, labelled: 16 };
const FULL_HEIGHT = 512;
export const ROWS_PER_PAGE = FULL_HEIGHT / ROW.labelled;

export class Rows {
  constructor(
    private readonly total: number,
    private readonly viewport: Viewport,
  ) {}

  /** None, if all the lanes fit with their names. */
  get pages(): number {
    return this.total > ROWS_PER_PAGE ? Math.ceil(this.total / ROWS_PER_PAGE) : 0;
  }

  /** From 1, or 0 for all the lanes. */
  get page(): number {
    return Math.min(this.viewport.rows, this.pages);
  }

  /** With more lanes than pixels, the view of them all draws one in this many. */
  get sampling(): number {
    return Math.max(Math.ceil(this.total / FULL_HEIGHT), 1);
  }

  get count(): number {
    const left = Math.ceil((this.total - this.first) / this.stride);
    return this.page > 0 ? Math.min(left, ROWS_PER_PAGE) : left;
  }

  /** Of one row. */
  get height(): number {
    if (this.page > 0) return ROW.labelled;
    return Math.min(ROW.tallest, Math.floor(FULL_HEIGHT / this.count));
  }

  lanes(): number[] {
    return Array.from({ length: this.count }, (_, row) => this.first + row * this.stride);
  }

  laneAt(y: number): number {
    return this.first + clamp(Math.floor(y / this.height), 0, this.count - 1) * this.stride;
  }

  middleOf(lane: number): number {
    return ((lane - this.first) / this.stride + 0.5) * this.height;
  }

  /** The lane above or below. It turns the page if it must. */
  step(lane: number, down: number): number {
    const next = clamp(lane + down * this.stride, 0, this.total - 1);
    if (this.page > 0) this.turnTo(next);
    return next;
  }

  turnTo(lane: number): void {
    if (this.pages > 0) this.viewport.showRows(Math.floor(lane / ROWS_PER_PAGE) + 1);
  }

  private get first(): number {
    return Math.max(this.page - 1, 0) * ROWS_PER_PAGE;
  }

  private get stride(): number {
    return this.page > 0 ? 1 : this.sampling;
  }
}
