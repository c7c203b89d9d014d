// The charts of a whole run, simulated or real, and its worst moments. Times are in seconds.

import { box, button, element } from "../dom";
import { count, IN_UNITS, seconds, tasks } from "../format";
import { Chart } from "./chart";
import type { Lane } from "./lane";
import { type Layout, Plot } from "./plot";
import { clamp, firstAbove } from "./scale";
import { Series } from "./series";
import { describeTask } from "./timeline";
import { TimelineChart } from "./timeline-chart";
import type { Viewport } from "./viewport";

export interface Activity {
  lanes: Lane[];
  queue: { times: ArrayLike<number>; lengths: ArrayLike<number> };
  /** The tasks whose waits are known, in order of start, and the bar of each. */
  started: { times: number[]; waits: number[]; lanes: number[]; bars: number[] };
}

/** Shows a little more than the wait itself. */
const CONTEXT = 1.25;

function moment(title: string, text: string, zoom: () => void): HTMLElement {
  const label = { "aria-label": `Zoom there: ${title.toLowerCase()}` };
  const line = element("p", {}, element("strong", {}, `${title}: `), text);
  return box("moment", line, button("Zoom there", zoom, label));
}

export class ActivityCharts {
  readonly worst = box("moments");
  readonly timeline: TimelineChart;
  readonly queue: Chart;
  readonly waits: Chart;

  constructor(
    private readonly viewport: Viewport,
    queueTitle: string,
  ) {
    this.timeline = new TimelineChart(viewport);
    this.queue = new Chart(queueTitle, viewport, IN_UNITS.instant);
    this.waits = new Chart("Waiting time", viewport, IN_UNITS.instant);
  }

  show(activity: Activity, turn?: Layout["turn"]): void {
    this.timeline.show(activity.lanes, IN_UNITS);
    this.worst.replaceChildren(
      ...this.showWaits(activity, turn),
      ...this.showQueue(activity, turn),
    );
  }

  /** Returns the longest wait, if any task waited. */
  private showWaits({ lanes, started }: Activity, turn: Layout["turn"]): HTMLElement[] {
    const { viewport } = this;
    const series = new Series(started.times, started.waits, { shape: "dots" });
    const describe = (index: number): string =>
      describeTask(lanes[started.lanes[index]], started.bars[index], IN_UNITS, viewport);
    const plot = new Plot([series], viewport, { y: seconds, describe, turn });
    this.waits.show(plot);

    const { peak } = series;
    if (!(started.waits[peak] > 0)) return [];
    const zoom = (): void => {
      viewport.focus(started.times[peak], started.waits[peak] * CONTEXT);
      this.waits.read(plot.readPoint(peak));
      this.timeline.reveal(started.lanes[peak], started.bars[peak]);
      this.waits.root.scrollIntoView({ block: "nearest" });
    };
    return [moment("Longest wait", describe(peak), zoom)];
  }

  /** Returns the fullest queue, if any task waited. */
  private showQueue({ queue, started }: Activity, turn: Layout["turn"]): HTMLElement[] {
    const { viewport } = this;
    const { times, lengths } = queue;
    const series = new Series(times, lengths, { shape: "steps" });
    const describe = (index: number): string =>
      `${tasks(lengths[index])} waiting at ${IN_UNITS.instant(viewport.round(times[index]))}`;
    const plot = new Plot([series], viewport, { y: count, whole: true, describe, turn });
    this.queue.show(plot);

    const { peak } = series;
    if (!started.waits.some((wait) => wait > 0) || !(lengths[peak] > 0)) return [];
    const zoom = (): void => {
      // Far enough to see as many tasks start as were waiting.
      const last = firstAbove(started.times, times[peak]) + lengths[peak] - 1;
      const drained = started.times[clamp(last, 0, started.times.length - 1)];
      viewport.focus(
        times[peak],
        drained > times[peak] ? (drained - times[peak]) * CONTEXT : Infinity,
      );
      this.queue.read(plot.readPoint(peak));
      this.queue.root.scrollIntoView({ block: "nearest" });
    };
    return [moment("Fullest queue", describe(peak), zoom)];
  }
}
