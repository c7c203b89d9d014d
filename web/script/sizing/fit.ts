// Measured throughput, and the laws that `bobbin fit -o` fitted to it.

import { refuseRest, type State, stateOf, take } from "../address";
import { Chart } from "../chart/chart";
import { Plot } from "../chart/plot";
import { Series } from "../chart/series";
import { Viewport } from "../chart/viewport";
import { box, card, caveats, element } from "../dom";
import { brief, count, threads } from "../format";
import type { Answer } from "../model/records";
import type { Model } from "../model/wasm";
import { quoted, Refusal } from "../refusal";
import type { Host, View, ViewKind } from "../view";

const HOW = "Measure your throughput at four or more thread counts, save it as CSV, and run:";
const COMMAND = "bobbin fit runs.csv -o runs.html";

// What cli/fit.c appends to the page, if anything. In a link a "+" is a space, so exponents lose it.
const SAVED = stateOf(document.getElementById("fit")?.textContent?.replaceAll("+", "") ?? "");

export const hasSavedFit = SAVED.size > 0;

function split(name: string, text: string, separator: string, length: number): string[] {
  const parts = text.split(separator);
  if (parts.length === length) return parts;
  throw new Refusal(`${name} must be ${length} numbers, not ${quoted(text)}`);
}

function evaluate(model: Model, state: State): Answer {
  const rest = new Map(state);
  const [usl, amdahl, points] = ["usl", "amdahl", "points"].map((name) => take(rest, name) ?? "");
  refuseRest(rest);
  const [first, contention, coherency] = split("usl", usl, ",", 3);
  const [amdahlFirst, serial] = split("amdahl", amdahl, ",", 2);
  model.call("fit_begin");
  model.call("fit_universal", first, contention, coherency);
  model.call("fit_amdahl", amdahlFirst, serial);
  for (const point of points.split(",")) {
    const [size, throughput] = split("a point", point, ":", 2);
    model.call("fit_point", size, throughput);
  }
  return model.call("fit_answer");
}

class FitView implements View {
  readonly root: HTMLElement;
  readonly viewport = new Viewport(true);
  private fit: State = new Map();
  private readonly summary = box("summary");
  private readonly chart = new Chart("Throughput against threads", this.viewport, count);

  constructor(private readonly host: Host) {
    this.root = box("column", card("Best thread count", this.summary), this.chart.root);
  }

  state(): State {
    return this.fit;
  }

  open(given: State): void {
    const state = given.size > 0 ? given : SAVED;
    if (state.size > 0) this.show(evaluate(this.host.model, state));
    else this.summary.replaceChildren(element("p", {}, HOW), element("pre", {}, COMMAND));
    this.chart.root.hidden = state.size === 0;
    this.fit = state;
  }

  private show(result: Answer): void {
    const { best, universal, amdahl, note } = result.one("fit");
    this.summary.replaceChildren(
      element("p", { class: "lesson" }, element("strong", {}, best)),
      ...caveats(note),
      element("p", {}, element("strong", {}, "Universal Scalability Law (USL): "), universal),
      element("p", {}, element("strong", {}, "Amdahl's law: "), amdahl),
    );
    this.showChart(result);
  }

  private showChart(result: Answer): void {
    const [points, curves] = [result.all("points"), result.all("curves")];
    const sizes = points.map((point) => point.threads);
    const measured = points.map((point) => point.throughput);
    const xs = curves.map((step) => step.threads);
    const curve = (law: "universal" | "amdahl"): number[] => curves.map((step) => step[law]);
    const best = { tint: "ink", label: "Best" };
    const series = [
      new Series(sizes, measured, { shape: "dots", tint: "lit", label: "Measured" }),
      new Series(xs, curve("universal"), { label: "USL" }),
      new Series(xs, curve("amdahl"), { shape: "dashes", tint: "muted", label: "Amdahl" }),
      ...result
        .all("peaks")
        .map((at) => new Series([at.threads, at.threads], [0, at.throughput], best)),
    ];
    const describe = (index: number): string =>
      `${brief(measured[index])} measured with ${threads(sizes[index])}`;
    this.viewport.setExtent(0, xs[xs.length - 1] * 1.02);
    this.chart.show(new Plot(series, this.viewport, { y: brief, height: 280, describe }));
  }
}

export const fitView: ViewKind = {
  name: "fit",
  title: "Scaling",
  create: (host) => new FitView(host),
};
