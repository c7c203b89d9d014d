// What is in sight: a stretch of the x axis, and some of a timeline's rows. Charts that share one
// pan and zoom together.

import type { State } from "../address";
import { quoted, Refusal } from "../refusal";
import { clamp } from "./scale";

const DEEPEST_ZOOM = 1e9;
/** Finer than a pixel. */
const STEPS_ACROSS = 1000;
/** The most of the whole that is left in sight by zooming to a place. */
const WIDEST_FOCUS = 1 / 4;

export class Viewport {
  from = 0;
  to = 1;
  /** Which page of a timeline's rows, from 1; or 0 for all of them. */
  rows = 0;
  /** Called when the reader moves it. */
  onMove?: () => void;
  private first = 0;
  private last = 1;
  private readonly watchers: (() => void)[] = [];

  /** With `whole`, the axis counts things, such as threads, and has no fractions. */
  constructor(readonly whole = false) {}

  get span(): number {
    return this.to - this.from;
  }

  has(value: number): boolean {
    return this.from <= value && value <= this.to;
  }

  /** Drops the digits that cannot be seen at this zoom, but keeps three. */
  round(value: number, steps = STEPS_ACROSS): number {
    const digits = (of: number): number => Math.floor(Math.log10(Math.abs(of)));
    return Number(value.toPrecision(clamp(digits(value) - digits(this.span / steps) + 1, 3, 17)));
  }

  watch(watcher: () => void): void {
    this.watchers.push(watcher);
  }

  /** Sets how far the data reaches. A reader who has zoomed in keeps their place. */
  setExtent(first: number, last: number): void {
    const span = this.zoomed ? this.span : Infinity;
    this.first = first;
    this.last = last > first ? last : first + 1;
    this.show(this.from, span);
  }

  /** The same, with room for a mark at either end. */
  setExtentAround(first: number, last: number): void {
    const margin = (last - first) / 40 || 0.5;
    this.setExtent(first - margin, last + margin);
  }

  state(): State {
    const state: State = new Map();
    const edges = [this.from, this.to].map((edge) => this.round(edge, 100 * STEPS_ACROSS));
    if (this.zoomed) state.set("zoom", edges.join());
    if (this.rows > 0) state.set("rows", String(this.rows));
    return state;
  }

  /** From the values of `state()`. With none, it shows everything. */
  restore(zoom = `${this.first},${this.last}`, rows = "0"): void {
    const [from, to, ...rest] = zoom.split(",").map(Number);
    if (!(from < to && Number.isFinite(to - from)) || rest.length > 0)
      throw new Refusal(`zoom must be two rising numbers, not ${quoted(zoom)}`, "zoom");
    if (!/^\d{1,9}$/.test(rows))
      throw new Refusal(`rows must be a whole number, not ${quoted(rows)}`, "rows");
    this.rows = Number(rows);
    this.show(from, Math.max(to - from, this.narrowest));
  }

  /** For new data, in which the reader's place would mean nothing. */
  reset(): void {
    this.rows = 0;
    this.show(this.first, Infinity);
  }

  fit(): void {
    this.move(this.first, Infinity);
  }

  pan(share: number): void {
    this.move(this.from + share * this.span, this.span);
  }

  /** Magnifies about the point `anchor` of the way across. */
  zoom(factor: number, anchor = 0.5): void {
    const span = Math.max(this.span / factor, this.narrowest);
    this.move(this.from + anchor * (this.span - span), span);
  }

  centre(at: number, span = this.span): void {
    this.move(at - span / 2, span);
  }

  /** Zooms to a place, and to as much as `reach` on each side of it. */
  focus(at: number, reach: number): void {
    const widest = (this.last - this.first) * WIDEST_FOCUS;
    this.centre(at, Math.max(Math.min(2 * reach, widest), this.narrowest));
  }

  showRows(page: number): void {
    this.rows = page;
    this.move(this.from, this.zoomed ? this.span : Infinity);
  }

  private get zoomed(): boolean {
    return this.from > this.first || this.to < this.last;
  }

  private get narrowest(): number {
    return this.whole ? 2 : (this.last - this.first) / DEEPEST_ZOOM;
  }

  private move(from: number, span: number): void {
    this.show(from, span);
    this.onMove?.();
  }

  private show(from: number, span: number): void {
    const all = span >= this.last - this.first;
    this.from = all ? this.first : Math.max(this.first, Math.min(from, this.last - span));
    this.to = all ? this.last : Math.min(this.last, this.from + span);
    for (const watcher of this.watchers) watcher();
  }
}
