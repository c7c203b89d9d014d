// A timeline in its card, with a menu of its pages of rows.

import { element } from "../dom";
import { type Clock, count, IN_UNITS } from "../format";
import { Chart } from "./chart";
import type { Lane } from "./lane";
import { Rows, ROWS_PER_PAGE } from "./rows";
import { Timeline } from "./timeline";
import type { Viewport } from "./viewport";

function pageNames(lanes: Lane[], { pages, sampling }: Rows): string[] {
  const ranges = Array.from({ length: pages }, (_, page) => {
    const some = lanes.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE);
    return `${some[0].name} to ${some[some.length - 1].name}`;
  });
  return [sampling > 1 ? `One thread in ${count(sampling)}` : "All threads", ...ranges];
}

export class TimelineChart {
  readonly root: HTMLElement;
  private readonly menu = element("select", { name: "rows", "aria-label": "Threads in sight" });
  private readonly chart: Chart;
  private timeline?: Timeline;
  private clock = IN_UNITS;

  constructor(private readonly viewport: Viewport) {
    this.chart = new Chart("Timeline", viewport, (at) => this.clock.instant(at), this.menu);
    this.root = this.chart.root;
    this.menu.addEventListener("change", () => {
      viewport.showRows(this.menu.selectedIndex);
      this.chart.read(undefined);
    });
    viewport.watch(() => this.showPage());
  }

  show(lanes: Lane[], clock: Clock, now?: number): void {
    const names = pageNames(lanes, new Rows(lanes.length, this.viewport));
    // Filling it again would close it under the reader.
    if (this.menu.textContent !== names.join(""))
      this.menu.replaceChildren(...names.map((name) => new Option(name)));
    this.menu.hidden = names.length === 1;
    this.showPage();
    this.clock = clock;
    this.timeline = new Timeline(lanes, this.viewport, clock, now);
    this.chart.show(this.timeline);
  }

  /** Picks out a task. */
  reveal(lane: number, bar: number): void {
    this.chart.read(this.timeline?.reveal(lane, bar));
  }

  private showPage(): void {
    this.menu.selectedIndex = Math.min(this.viewport.rows, this.menu.length - 1);
  }
}
