// A real run: what its threads did, and what other pools would have done with its tasks.

import { refuseRest } from "../address";
import { ActivityCharts } from "../chart/activity";
import { Chart } from "../chart/chart";
import { Plot } from "../chart/plot";
import { type Look, Series } from "../chart/series";
import { Viewport } from "../chart/viewport";
import { CodeCard } from "../code";
import { box, card, caveats, element, figures } from "../dom";
import { count, type Format, percent, seconds, threads } from "../format";
import type { View, ViewKind } from "../view";
import { type AdvisedTrace, embeddedTrace, type Trace, type Trial } from "./data";
import { nameCards } from "./names";
import { activityOf } from "./runs";

function fixedView(viewport: Viewport, ...cards: HTMLElement[]): View {
  return { root: box("column", ...cards), viewport, open: refuseRest, state: () => new Map() };
}

function recording(trace: Trace): View {
  const { recorded } = trace;
  const time = new Viewport();
  time.setExtent(0, recorded.elapsed_s);
  const charts = new ActivityCharts(time, "Tasks waiting");
  charts.show(activityOf(trace));
  const story = `${recorded.summary}. The pool had ${recorded.configuration}.`;
  const summary = box(
    "summary",
    element("p", { class: "lesson" }, element("strong", {}, recorded.pool), story),
    figures([
      ["Tasks", count(recorded.ran)],
      ["Mean wait", seconds(recorded.mean_wait_s)],
      ["p99 wait", seconds(recorded.p99_wait_s)],
      ["Refused", count(recorded.refused)],
      ["Dropped", count(recorded.dropped)],
      ["Lost events", count(recorded.lost_events)],
    ]),
    charts.worst,
    ...caveats(...trace.notes),
  );
  const { timeline, queue, waits } = charts;
  return fixedView(
    time,
    card("Recorded", summary),
    timeline.root,
    queue.root,
    waits.root,
    ...nameCards(trace),
  );
}

/** The recorded pool. Its waits are as measured, and the rest as replayed. */
function recordedPool({ recorded, as_recorded }: Trace): Trial {
  return { ...as_recorded, mean_wait_s: recorded.mean_wait_s, p99_wait_s: recorded.p99_wait_s };
}

function tradeOff(trace: AdvisedTrace, size: Viewport): HTMLElement[] {
  const [trials, recorded] = [trace.trade_off, recordedPool(trace)];
  const pools = [recorded, ...trials].sort((one, other) => one.threads - other.threads);
  const noteOn = (pool: Trial): string =>
    pool === recorded ? ", as recorded" : pool.threads === trace.threads ? ", as advised" : "";
  size.setExtentAround(pools[0].threads, pools[pools.length - 1].threads);

  const plot = (title: string, figure: keyof Trial, y: Format): HTMLElement => {
    const seriesOf = (some: Trial[], look?: Partial<Look>): Series => {
      const sizes = some.map((pool) => pool.threads);
      const values = some.map((pool) => pool[figure]);
      return new Series(sizes, values, look);
    };
    const series = [
      seriesOf(trials, { label: "Predicted" }),
      seriesOf(trials, { shape: "dots" }),
      seriesOf([trace], { shape: "rings", tint: "lit", label: "Advised" }),
      seriesOf([recorded], { shape: "diamonds", tint: "ink", label: "Recorded" }),
    ];
    const describe = (index: number): string =>
      `${y(pools[index][figure])} with ${threads(pools[index].threads)}${noteOn(pools[index])}`;
    const chart = new Chart(`${title} against threads`, size, count);
    chart.show(new Plot(series, size, { y, stops: seriesOf(pools), describe }));
    return chart.root;
  };
  return [
    plot("p99 wait", "p99_wait_s", seconds),
    plot("Mean response", "mean_response_s", seconds),
    plot("Utilization", "utilization", percent),
  ];
}

function comparison(trace: Trace): string {
  const pool = recordedPool(trace);
  const waits = `${seconds(pool.mean_wait_s)} and ${seconds(pool.p99_wait_s)}`;
  return (
    `The recorded pool had up to ${threads(pool.threads)}, and its mean and p99 waits were ` +
    `${waits}. Its response and utilization, below, come from a replay.`
  );
}

function tuning(trace: Trace): View {
  const size = new Viewport(true);
  if (trace.withheld) {
    const reason = element("p", { class: "advice caveat" }, trace.advice);
    return fixedView(size, card("Advice", box("summary", reason, ...caveats(...trace.notes))));
  }
  const code = new CodeCard();
  code.show(trace.code);
  const summary = box(
    "summary",
    element("p", { class: trace.meets_target ? "advice" : "advice caveat" }, trace.advice),
    figures([
      ["Threads", count(trace.threads)],
      ["CPUs", count(trace.cpus)],
      ["Utilization", percent(trace.utilization)],
      ["Mean wait", seconds(trace.mean_wait_s)],
      ["p99 wait", seconds(trace.p99_wait_s)],
      ["Mean response", seconds(trace.mean_response_s)],
    ]),
    element("p", { class: "lesson" }, comparison(trace)),
    ...caveats(...trace.notes),
  );
  return fixedView(size, card("Advice", summary), ...tradeOff(trace, size), code.root);
}

/** None, unless the page was written with a trace. */
export function traceViews(): ViewKind[] {
  const trace = embeddedTrace();
  if (!trace) return [];
  return [
    { name: "trace", title: "Trace", create: () => recording(trace) },
    { name: "tune", title: "Tune", create: () => tuning(trace) },
  ];
}
