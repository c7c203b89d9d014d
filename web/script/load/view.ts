// A pool under steady random load: its figures, its queue, its waits and its threads.

import type { State } from "../address";
import { ActivityCharts } from "../chart/activity";
import { Chart } from "../chart/chart";
import { type Layout, Plot } from "../chart/plot";
import { Series } from "../chart/series";
import { Viewport } from "../chart/viewport";
import { CodeCard } from "../code";
import { box, card, caveats, element, figures } from "../dom";
import { type Cards, Panel } from "../form/panel";
import { openChanged, POOL_PARAMETERS } from "../form/pool";
import { approximate, count, IN_UNITS, percent, seconds, tasks } from "../format";
import { Answer, type Measured } from "../model/records";
import type { Host, View, ViewKind } from "../view";

const LOAD_PARAMETERS = ["rate", "service", "tasks", "seed", "distribution"];
const CARDS: Cards = [
  ["Load", LOAD_PARAMETERS],
  ["Pool", POOL_PARAMETERS],
];

/** Without it, a queue that drains at the end would pass for a pool that has caught up. */
function storyOfEnd({ lastArrival, submitted, rejected, discarded }: Measured): string {
  const losses = [
    rejected > 0 ? `rejected ${count(rejected)}` : "",
    discarded > 0 ? `discarded ${count(discarded)}` : "",
  ].filter(Boolean);
  const lost =
    losses.length > 0 ? `Of ${tasks(submitted)}, the pool ${losses.join(" and ")}. ` : "";
  if (lastArrival === 0) return lost;
  return `${lost}Arrivals stop at ${seconds(lastArrival)}. After that, the pool only works off what is left.`;
}

function glanceAt({ p99Wait, utilization, rejectProbability }: Measured): string {
  const away = percent(rejectProbability);
  return `p99 wait ${seconds(p99Wait)}, ${percent(utilization)} busy, ${away} turned away`;
}

class LoadView implements View {
  readonly root: HTMLElement;
  readonly viewport = new Viewport();
  readonly panel: Panel;
  private settings: State = new Map();
  private result = new Answer();
  private readonly summary = box("summary");
  private readonly code = new CodeCard();
  private readonly charts = new ActivityCharts(this.viewport, "Queue length");
  private readonly losses = new Chart("Turned away", this.viewport, IN_UNITS.instant);

  constructor(private readonly host: Host) {
    this.panel = new Panel(host.model.call("catalogue"), CARDS, (...edit) => this.change(...edit));
    const { queue, waits, timeline } = this.charts;
    const cards = [queue, this.losses, waits, timeline, this.code].map(({ root }) => root);
    const results = box("column", card("Result", this.summary), ...cards);
    this.root = box("columns", results, this.panel.root);
  }

  state(): State {
    return this.settings;
  }

  open(settings: State): void {
    const { model } = this.host;
    model.prepare("", settings);
    this.result = model.call("run_to_end");
    this.settings = settings;
    const measured = this.result.one("figures");
    this.panel.show(this.result, glanceAt(measured));
    this.code.show(this.result.one("about").code);
    this.showSummary(measured);
    this.showCharts(measured);
  }

  private change(name: string, value: string): void {
    openChanged(this.settings, [name, value], this.result, (settings) => this.open(settings));
    // Another pool meets the same arrivals, so the reader's place is still worth keeping.
    if (LOAD_PARAMETERS.includes(name)) this.viewport.reset();
    this.host.replaced();
  }

  private showSummary(measured: Measured): void {
    const { load, caveat } = this.result.one("about");
    this.summary.replaceChildren(
      element("p", { class: "lesson" }, load),
      figures([
        ["Utilization", percent(measured.utilization)],
        ["Mean wait", seconds(measured.meanWait)],
        ["p99 wait", seconds(measured.p99Wait)],
        ["Mean queue", approximate(measured.meanQueueLength)],
        ["Turned away", percent(measured.rejectProbability)],
        ["Largest pool", count(measured.largest)],
      ]),
      ...caveats(caveat),
      element("p", {}, storyOfEnd(measured)),
      this.charts.worst,
    );
  }

  private showCharts({ elapsed, lastArrival }: Measured): void {
    const { history } = this.host.model;
    const turn = lastArrival > 0 ? { at: lastArrival, label: "Arrivals stop" } : undefined;
    this.viewport.setExtent(0, elapsed);
    this.charts.show(history.activity(), turn);
    this.showLosses([0, ...history.turnedAway, elapsed], turn);
  }

  /** `times` has the run's start and end too. */
  private showLosses(times: number[], turn: Layout["turn"]): void {
    const { viewport } = this;
    const totals = times.map((_, index) => Math.min(index, times.length - 2));
    const describe = (index: number): string =>
      `${tasks(totals[index])} turned away by ${IN_UNITS.instant(viewport.round(times[index]))}`;
    const series = new Series(times, totals, { shape: "steps", tint: "bad" });
    this.losses.show(new Plot([series], viewport, { y: count, whole: true, describe, turn }));
    this.losses.root.hidden = times.length === 2;
  }
}

export const loadView: ViewKind = {
  name: "load",
  title: "Steady load",
  example: "preset=fixed&core=4&queue=50&rate=320&service=10ms&tasks=2000&seed=1",
  create: (host) => new LoadView(host),
};
