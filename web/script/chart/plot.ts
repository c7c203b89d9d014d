// Series against a y axis that starts at zero. Crowded points are drawn as their range in each
// column of pixels, so that no spike is lost.

import type { Format } from "../format";
import type { Painter, Reading, Surface } from "./painter";
import { firstAbove, multiples, roundStep, stepFrom } from "./scale";
import type { Look, Series } from "./series";
import type { Viewport } from "./viewport";

export interface Layout {
  y: Format;
  /** The y axis counts things. */
  whole?: boolean;
  height?: number;
  /** The points that can be read, by default the first series. */
  stops?: Series;
  /** What the readout says of one of them. */
  describe(index: number): string;
  /** A change that explains what follows it, which is shaded. */
  turn?: { at: number; label: string };
}

const RING_RADIUS = 7.5;
const DIAMOND_RADIUS = 5.5;

type Scale = (value: number) => number;

export class Plot implements Painter {
  readonly height: number;
  readonly summary: string;
  readonly looks: Look[];
  private readonly stops: Series;
  private step = 1;
  private top = 1;

  constructor(
    private readonly series: Series[],
    private readonly viewport: Viewport,
    private readonly layout: Layout,
  ) {
    this.height = layout.height ?? 150;
    this.looks = series.map(({ look }) => look).filter(({ label }) => label);
    this.stops = layout.stops ?? series[0];
    const peak = Math.max(0, ...series.map((one) => one.range(0, one.ys.length)[1]));
    this.summary = `the highest value is ${layout.y(peak)}`;
  }

  read(value: number): Reading | undefined {
    if (this.stops.xs.length === 0) return undefined;
    return this.readPoint(Math.max(this.stops.indexAt(value), 0));
  }

  readPoint(index: number): Reading {
    const { xs, ys } = this.stops;
    return {
      at: xs[index],
      text: this.layout.describe(index),
      y: () => this.y(ys[index]),
      next: (across, down) =>
        down === 0 ? this.readPoint(stepFrom(index, across, xs, this.viewport)) : undefined,
    };
  }

  paintMargin(surface: Surface): void {
    const { pen, width, color } = surface;
    this.fitAxisTo(surface);
    for (const mark of multiples(this.step, 0, this.top)) {
      pen.fillStyle = color("line");
      pen.fillRect(0, Math.round(this.y(mark)), width, 1);
      pen.fillStyle = color("muted");
      pen.fillText(this.layout.y(mark), -8, this.y(mark), 50);
    }
  }

  paint(surface: Surface): void {
    const { pen, width, color } = surface;
    const onTop = (series: Series): number => Number(!series.joined);
    for (const series of [...this.series].sort((one, other) => onTop(one) - onTop(other))) {
      pen.fillStyle = pen.strokeStyle = color(series.look.tint);
      pen.lineWidth = 1.5;
      pen.setLineDash(series.look.shape === "dashes" ? [5, 3] : []);
      const [first, last] = inSight(surface, series);
      if (last - first > 2 * width) paintRanges(surface, series, this.y);
      else if (series.joined) paintLine(surface, series, this.y, first, last);
      else paintDots(surface, series, this.y, first, last);
    }
    if (this.layout.turn) paintTurn(surface, this.layout.turn.at, this.layout.turn.label);
  }

  /** So that a quiet stretch, once zoomed into, is not flattened by a peak elsewhere. */
  private fitAxisTo(surface: Surface): void {
    const peaks = this.series.map((one) => one.range(...inSight(surface, one))[1]);
    const peak = Math.max(0, ...peaks) || 1;
    this.step = roundStep(peak, 4, this.layout.whole ?? false);
    this.top = Math.ceil(peak / this.step) * this.step;
  }

  private readonly y: Scale = (value) => this.height * (1 - value / this.top);
}

/** With the point beyond each edge, to which a line leads. */
function inSight({ width, valueAt }: Surface, { xs }: Series): [first: number, last: number] {
  const first = Math.max(firstAbove(xs, valueAt(0)) - 1, 0);
  return [first, Math.min(firstAbove(xs, valueAt(width)) + 1, xs.length)];
}

function paintRanges({ pen, width, valueAt }: Surface, series: Series, y: Scale): void {
  // Starting just short of the edge keeps the points that lie on it.
  let first = firstAbove(series.xs, valueAt(-0.5));
  for (let column = 0; column < width; column++) {
    const last = firstAbove(series.xs, valueAt(column + 1), first);
    const [low, high] = series.range(series.joined ? Math.max(first - 1, 0) : first, last);
    if (low <= high) pen.fillRect(column, y(high) - 0.5, 1, y(low) - y(high) + 1.5);
    first = last;
  }
}

function paintDots({ pen, x }: Surface, series: Series, y: Scale, first: number, last: number) {
  const { shape } = series.look;
  const radius = shape === "rings" ? RING_RADIUS : last - first > 100 ? 1.5 : 3;
  for (let index = first; index < last; index++) {
    const [left, top] = [x(series.xs[index]), y(series.ys[index])];
    pen.beginPath();
    if (shape === "diamonds") traceDiamond(pen, left, top);
    else pen.arc(left, top, radius, 0, 2 * Math.PI);
    if (shape === "rings") pen.stroke();
    else pen.fill();
  }
}

function traceDiamond(pen: CanvasPath, x: number, y: number): void {
  pen.moveTo(x - DIAMOND_RADIUS, y);
  pen.lineTo(x, y - DIAMOND_RADIUS);
  pen.lineTo(x + DIAMOND_RADIUS, y);
  pen.lineTo(x, y + DIAMOND_RADIUS);
}

function paintTurn({ pen, x, width, height, color }: Surface, at: number, label: string): void {
  const left = Math.max(x(at), -1);
  if (left > width) return;
  pen.fillStyle = color("lit");
  pen.fillRect(left - 1, -4, 2, height + 4);
  pen.globalAlpha = 0.12;
  pen.fillRect(left, 0, width - left, height);
  pen.globalAlpha = 1;
  const room = pen.measureText(label).width + 10;
  const middle = left + (width - left > room ? 1 : -1) * (room / 2 + 2);
  pen.fillStyle = color("lit-soft");
  pen.fillRect(middle - room / 2, height - 22, room, 18);
  pen.fillStyle = color("ink");
  pen.fillText(label, middle, height - 12.5);
}

function paintLine({ pen, x }: Surface, series: Series, y: Scale, first: number, last: number) {
  const { xs, ys, look } = series;
  pen.lineJoin = "round";
  pen.beginPath();
  for (let index = first; index < last; index++) {
    if (look.shape === "steps" && index > first) pen.lineTo(x(xs[index]), y(ys[index - 1]));
    pen.lineTo(x(xs[index]), y(ys[index]));
  }
  pen.stroke();
}
