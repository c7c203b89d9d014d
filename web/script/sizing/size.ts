// How many threads a load needs, by queueing theory.

import { type State, withSetting } from "../address";
import { Chart } from "../chart/chart";
import { Plot } from "../chart/plot";
import { Series } from "../chart/series";
import { Viewport } from "../chart/viewport";
import { box, card, caveats, element, figures } from "../dom";
import { type Cards, Panel } from "../form/panel";
import { approximate, count, type Format, percent, seconds, threads } from "../format";
import type { Forecast, Sizing } from "../model/records";
import type { Host, View, ViewKind } from "../view";

const TARGETS = ["utilization", "p99"];
const BLOCKING = ["cores", "compute", "wait"];
const CARDS: Cards = [
  ["Load", ["rate", "service", "variation", "queue"]],
  ["Target, or a size to try", [...TARGETS, "threads"]],
  ["Tasks that block", BLOCKING],
];
/** Giving one of these clears the others, which it cannot go with. */
const RIVALS = new Map([
  ["threads", TARGETS],
  ["utilization", ["threads"]],
  ["p99", ["threads"]],
  ["service", ["wait"]],
]);

function wording(settings: State): [name: string, label: string, whenEmpty: string][] {
  const hasTarget = settings.has("p99") || settings.has("threads");
  return [
    ["rate", "Tasks a second", "e.g. 1000"],
    ["service", "Service time", "e.g. 10ms"],
    ["variation", "Variation", "1"],
    ["queue", "Queue places", "unbounded"],
    ["utilization", "Utilization", hasTarget ? "any" : "75%"],
    ["p99", "p99 wait", "e.g. 1ms"],
    ["threads", "Threads", "the fewest"],
    ["cores", "Cores", "e.g. 8"],
    ["compute", "Compute time", "e.g. 2ms"],
    ["wait", "Wait time", "e.g. 8ms"],
  ];
}

const endless = (format: Format, value: number): string => (value < Infinity ? format(value) : "∞");

/** An empty value is one not given. */
function changed(settings: State, name: string, value: string): State {
  const rivals = RIVALS.get(name) ?? [];
  const entries = [...withSetting(settings, name, value)];
  return new Map(entries.filter(([other, text]) => text && !(value && rivals.includes(other))));
}

/** Fields are filled in one at a time, so those for blocking wait until they are enough. */
function complete(settings: State): { question: State; hint: string } {
  const hasAny = BLOCKING.some((name) => settings.has(name));
  const isPartial = hasAny && !(settings.has("cores") && settings.has("compute"));
  const unused = isPartial ? BLOCKING : settings.has("wait") ? ["service"] : [];
  const question = new Map([...settings].filter(([name]) => !unused.includes(name)));
  if (isPartial) return { question, hint: "For tasks that block, give both cores and compute." };
  const isReplaced = question.size < settings.size;
  return { question, hint: isReplaced ? "Wait and compute are used in place of service." : "" };
}

function figuresOf(pool: Forecast): HTMLElement {
  return figures([
    ["Threads", count(pool.threads)],
    ["Utilization", percent(pool.utilization)],
    ["Mean wait", endless(seconds, pool.meanWait)],
    ["p99 wait", endless(seconds, pool.p99Wait)],
    ["Mean queue", endless(approximate, pool.meanQueueLength)],
    ["Turned away", percent(pool.rejectProbability)],
  ]);
}

function waitsOf(pool: Forecast): string {
  const [mean, tail] = [pool.meanWait, pool.p99Wait].map((wait) => endless(seconds, wait));
  return `${threads(pool.threads)}: mean wait ${mean}, p99 ${tail}`;
}

class SizeView implements View {
  readonly root: HTMLElement;
  readonly viewport = new Viewport(true);
  readonly panel: Panel;
  private settings: State = new Map();
  private readonly summary = box("summary");
  private readonly chart = new Chart("Wait against threads", this.viewport, count);

  constructor(private readonly host: Host) {
    this.panel = new Panel(host.model.call("size_catalogue"), CARDS, (name, value) => {
      this.open(changed(this.settings, name, value));
      this.viewport.reset();
      host.replaced();
    });
    const results = box("column", card("Result", this.summary), this.chart.root);
    this.root = box("columns", results, this.panel.root);
  }

  state(): State {
    return this.settings;
  }

  open(settings: State): void {
    const { model } = this.host;
    model.ask(settings); // checks even those that are not used yet
    const { question, hint } = complete(settings);
    model.ask(question);
    const result = model.call("size_answer");
    const pool = result.one("sizing");
    this.settings = settings;
    for (const [name, value] of settings) result.add("values", { name, value });
    const answer = pool.load ? waitsOf(pool) : pool.choice;
    this.panel.show(result, [answer, hint].filter(Boolean).join(". "));
    for (const words of wording(settings)) this.panel.word(...words);
    this.showSummary(pool, hint);
    this.showChart(result.all("sizes"), pool);
  }

  private showSummary(pool: Sizing, hint: string): void {
    const details = [pool.little, pool.cores].filter(Boolean);
    this.summary.replaceChildren(
      element("p", { class: "lesson" }, element("strong", {}, pool.choice), pool.load),
      ...caveats(pool.warning, pool.note, hint),
      pool.load && figuresOf(pool),
      ...details.map((text) => element("p", { class: "lesson" }, text)),
    );
  }

  private showChart(sizes: Forecast[], chosen: Forecast): void {
    const stable = sizes.filter((pool) => pool.p99Wait < Infinity);
    this.chart.root.hidden = stable.length === 0;
    if (stable.length === 0) return;
    const xs = stable.map((pool) => pool.threads);
    const tails = stable.map((pool) => pool.p99Wait);
    const means = stable.map((pool) => pool.meanWait);
    const series = [
      new Series(xs, tails, { label: "p99 wait" }),
      new Series(xs, means, { shape: "dashes", tint: "muted", label: "Mean wait" }),
    ];
    if (chosen.p99Wait < Infinity) {
      const look = { shape: "dots", tint: "lit", label: "This pool" } as const;
      series.push(new Series([chosen.threads], [chosen.p99Wait], look));
    }
    const describe = (index: number): string => waitsOf(stable[index]);
    this.viewport.setExtentAround(xs[0], xs[xs.length - 1]);
    this.chart.show(new Plot(series, this.viewport, { y: seconds, height: 240, describe }));
  }
}

export const sizeView: ViewKind = {
  name: "size",
  title: "Size",
  example: "rate=1000&service=10ms",
  create: (host) => new SizeView(host),
};
