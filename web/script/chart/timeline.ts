// Threads against time. Tasks too small to tell apart become shading: the stronger, the busier.

import { type Clock, tasks } from "../format";
import type { Lane } from "./lane";
import { MARGIN, type Painter, type Reading, type Surface } from "./painter";
import { ROW, Rows } from "./rows";
import { clamp, firstAbove, stepFrom } from "./scale";
import type { Viewport } from "./viewport";

const NARROWEST_BAR = 4;
const SHADES = 8;
/** In square pixels. Thin rows are shaded in wider steps, so that many cost no more than few. */
const SMALLEST_PATCH = 4;
const SUMMARY_LIMIT = 100;
/** How far the pointer may miss a task, as a share of the width. */
const POINTER_REACH = 0.01;

export function describeTask({ name, bars }: Lane, bar: number, clock: Clock, viewport: Viewport) {
  const [start, wait] = [bars.starts[bar], bars.waits[bar]];
  const waited = wait < 0 ? "" : wait === 0 ? "no wait, " : `waited ${clock.length(wait)}, `;
  const started = `started at ${clock.instant(viewport.round(start))}`;
  const ran = `${bars.running === bar ? "has run" : "ran"} for ${clock.length(bars.ends[bar] - start)}`;
  return `${bars.label(bar)} on ${name}: ${waited}${started}, ${ran}`;
}

export class Timeline implements Painter {
  readonly summary: string;
  private readonly rows: Rows;

  /** A run that is still going has a `now`, which is marked. */
  constructor(
    private readonly lanes: Lane[],
    private readonly viewport: Viewport,
    private readonly clock: Clock,
    private readonly now = Infinity,
  ) {
    this.rows = new Rows(lanes.length, viewport);
    this.summary = this.summarize();
  }

  get height(): number {
    return this.rows.height * this.rows.count;
  }

  read(time: number, y: number): Reading | undefined {
    return this.lanes.length > 0 ? this.readTime(this.rows.laneAt(y), time) : undefined;
  }

  /** Also turns to the page of rows that has the task. */
  reveal(lane: number, bar: number): Reading {
    this.rows.turnTo(lane);
    return this.readBar(lane, bar, this.lanes[lane].bars.starts[bar]);
  }

  paintMargin({ pen, color }: Surface): void {
    const every = Math.ceil(ROW.labelled / this.rows.height);
    pen.fillStyle = color("ink");
    this.rows.lanes().forEach((lane, row) => {
      if (row % every > 0) return;
      pen.fillText(this.lanes[lane].name, -10, this.rows.middleOf(lane), MARGIN.left - 12);
    });
  }

  paint(surface: Surface): void {
    const { pen } = surface;
    for (const index of this.rows.lanes()) {
      const lane = this.lanes[index];
      const first = firstAbove(lane.bars.ends, surface.valueAt(0));
      const last = firstAbove(lane.bars.starts, surface.valueAt(surface.width));
      pen.save();
      pen.translate(0, this.rows.middleOf(index));
      this.paintLife(surface, lane);
      if ((last - first) * NARROWEST_BAR > surface.width) this.paintShading(surface, lane);
      else this.paintBars(surface, lane, first, last);
      pen.restore();
    }
    if (Number.isFinite(this.now)) this.paintNow(surface);
  }

  private get thickness(): number {
    return Math.ceil(this.rows.height * 0.75);
  }

  private instant(time: number): string {
    return this.clock.instant(this.viewport.round(time));
  }

  private readTime(lane: number, time: number): Reading {
    const { name, bars } = this.lanes[lane];
    const bar = this.lanes[lane].barNear(time, this.viewport.span * POINTER_REACH);
    if (bar !== undefined) return this.readBar(lane, bar, time);
    const following = firstAbove(bars.starts, time);
    const text = `${name} has no task at ${this.instant(time)}`;
    return this.reading(lane, time, text, (across) => (across > 0 ? following : following - 1));
  }

  private readBar(lane: number, bar: number, time: number): Reading {
    const { starts, ends } = this.lanes[lane].bars;
    const text = describeTask(this.lanes[lane], bar, this.clock, this.viewport);
    const beside = (across: number): number => stepFrom(bar, across, starts, this.viewport);
    return this.reading(lane, clamp(time, starts[bar], ends[bar]), text, beside);
  }

  /** `beside` gives the bar to the left or right, which may not be there. */
  private reading(lane: number, at: number, text: string, beside: (across: number) => number) {
    const { starts, ends } = this.lanes[lane].bars;
    const next = (across: number, down: number): Reading => {
      if (down !== 0) return this.readTime(this.rows.step(lane, down), at);
      const bar = beside(across);
      if (across === 0 || bar < 0 || bar >= starts.length) return reading;
      return this.readBar(lane, bar, (starts[bar] + ends[bar]) / 2);
    };
    const reading: Reading = { at, text, y: () => this.rows.middleOf(lane), next };
    return reading;
  }

  private summarize(): string {
    const total = this.lanes.reduce((sum, lane) => sum + lane.bars.starts.length, 0);
    if (total === 0 || total > SUMMARY_LIMIT) return tasks(total);
    const sentences = this.lanes.flatMap(({ name, bars, life }) => [
      ...Array.from(bars.starts, (start, bar) => {
        const times = `from ${this.instant(start)} to ${this.instant(bars.ends[bar])}`;
        return `${bars.label(bar)} on ${name} ${times}`;
      }),
      ...(life?.to === undefined ? [] : [`${name} exits at ${this.instant(life.to)}`]),
    ]);
    return sentences.join("; ");
  }

  private paintLife({ pen, x, width, color }: Surface, { life }: Lane): void {
    if (!life || this.rows.height < ROW.labelled) return;
    const left = Math.max(x(life.from), 0);
    const right = Math.min(x(life.to ?? this.now), width + 20);
    pen.fillStyle = color("muted");
    if (right > left) pen.fillRect(left, -0.5, right - left, 1);
    if (life.to === undefined) return;
    pen.fillRect(right - 1, -5, 2, 10);
    pen.fillText("exit", right + 16, 0);
  }

  private paintBars(
    { pen, x, width, color }: Surface,
    { bars }: Lane,
    first: number,
    last: number,
  ) {
    const [fill, ink] = [color("accent"), color("on-accent")];
    for (let index = first; index < last; index++) {
      const left = Math.max(x(bars.starts[index]), -8);
      const length = Math.max(Math.min(x(bars.ends[index]), width + 8) - left - 1, 1);
      pen.fillStyle = fill;
      if (length < 16 || this.rows.height < ROW.labelled) {
        pen.fillRect(left + 1, -this.thickness / 2, length, this.thickness);
        continue;
      }
      pen.beginPath();
      pen.roundRect(left + 1, -this.thickness / 2, length, this.thickness, 4);
      pen.fill();
      const label = bars.label(index);
      const room = pen.measureText(label).width + 12;
      const from = Math.max(left + 1, 0);
      const visible = left + 1 + length - from;
      pen.fillStyle = ink;
      if (room < visible + 6) pen.fillText(label, from + Math.min(room, visible) / 2, 0.5);
    }
  }

  private paintShading({ pen, width, valueAt, color }: Surface, lane: Lane): void {
    const step = Math.ceil(SMALLEST_PATCH / this.rows.height);
    const perStep = valueAt(step) - valueAt(0);
    const busyUntil = lane.sweep();
    let before = busyUntil(valueAt(0));
    let run = { left: 0, shade: 0 };
    pen.fillStyle = color("accent");
    for (let column = 0; column < width + step; column += step) {
      const after = busyUntil(valueAt(column + step));
      const shade = Math.min(Math.ceil(((after - before) / perStep) * SHADES), SHADES);
      before = after;
      if (shade === run.shade && column < width) continue;
      pen.globalAlpha = run.shade / SHADES;
      pen.fillRect(run.left, -this.thickness / 2, column - run.left, this.thickness);
      run = { left: column, shade };
    }
  }

  private paintNow({ pen, x, height, color }: Surface): void {
    const at = Math.round(x(this.now));
    pen.fillStyle = color("lit");
    pen.fillRect(Math.max(at - 1, 0), -4, 2, height + 4);
  }
}
