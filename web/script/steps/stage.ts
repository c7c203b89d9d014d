// The pool as a picture: main, the queue's places, the threads, and where tasks ended up.

import { box, type Child, element, group } from "../dom";
import { count } from "../format";
import type { Answer, PoolEvent, Thread } from "../model/records";
import { animate } from "./motion";

const MOST_EMPTY_PLACES = 12;
const MOST_EMPTY_THREADS = 6;
const MOST_IN_TRAY = 10;
const MARKS = { ran: "✓", rejected: "✕", discarded: "–" };
const ACTIVITIES = {
  ready: "ready",
  blocked: "blocked",
  running: "running",
  take: "idle in take",
  poll: "idle in poll",
};

function chip(task: number, kind: string, ...after: Child[]): HTMLElement {
  const attributes = { class: `task ${kind}`, "data-task": String(task) };
  return element("span", attributes, `#${task}`, ...after);
}

function more(hidden: number, what = "more"): Child {
  return hidden > 0 ? element("span", { class: "more" }, `+${count(hidden)} ${what}`) : "";
}

function repeat(times: number, make: () => HTMLElement): HTMLElement[] {
  return Array.from({ length: times }, make);
}

function zone(title: string, note: string, ...children: Child[]): HTMLElement {
  const heading = element("h2", {}, title, " ", element("span", {}, note));
  return group(title, `zone ${title.toLowerCase()}`, heading, box("items", ...children));
}

function threadRow({ name, doing, task, left, shareLeft }: Thread): HTMLElement {
  const fill = element("span", { "data-meter": `${name} ${doing} ${task}` });
  fill.style.width = `${100 * (doing === "running" ? 1 - shareLeft : shareLeft)}%`;
  const remaining = element("span", { class: "left" }, left && `${left} left`);
  const status = box("status", element("b", {}, name), " ", ACTIVITIES[doing], " ", remaining);
  return element(
    "div",
    { class: `thread ${doing}`, "data-thread": name },
    box("place", task ? chip(task, doing) : ""),
    box("detail", status, left && box("meter", fill)),
  );
}

function queueZone(pool: Answer): HTMLElement {
  const { queued } = pool.one("counters");
  const capacity = Number(pool.value("queue"));
  const bounded = Number.isFinite(capacity);
  const ranked = pool.value("order") === "priority";
  const tasks = pool.all("queue").map(({ task, priority }) => {
    return box("place", chip(task, "queued", ranked ? element("small", {}, `p${priority}`) : ""));
  });
  const empty = bounded ? Math.min(capacity, MOST_EMPTY_PLACES) - queued : 1;
  return zone(
    "Queue",
    bounded ? `${count(queued)} of ${count(capacity)}` : `${count(queued)}, unbounded`,
    ...tasks,
    ...repeat(empty, () => box("place")),
    more(queued - tasks.length),
    capacity === 0 ? element("span", { class: "more" }, "No places") : "",
  );
}

function threadZone(pool: Answer): HTMLElement {
  const { threads } = pool.one("counters");
  const max = Number(pool.value("max"));
  const rows = pool.all("threads").map(threadRow);
  const vacant = Math.min(max || Infinity, MOST_EMPTY_THREADS) - threads;
  return zone(
    "Threads",
    `core ${pool.value("core")}, max ${pool.value("max")}`,
    ...rows,
    ...repeat(vacant, () => box("thread vacant", "no thread")),
    more(threads - rows.length),
  );
}

function tray(title: string, ended: PoolEvent[], note = ""): HTMLElement {
  const chips = ended.slice(-MOST_IN_TRAY).map(({ task, outcome }) => {
    const mark = element(
      "small",
      { role: "img", "aria-label": outcome },
      outcome && MARKS[outcome],
    );
    return chip(task, outcome, mark);
  });
  const earlier = more(ended.length - chips.length, "earlier");
  return zone(title, count(ended.length) + note, earlier, ...chips);
}

export class Stage {
  readonly root = box("stage");
  private lastTask = 0;

  show(pool: Answer, events: PoolEvent[], ms: number): void {
    const ended = events.filter(({ outcome }) => outcome !== "");
    const { backlog, completedByMain } = pool.one("counters");
    animate(this.root, ms, this.lastTask, () =>
      this.root.replaceChildren(
        zone("Submitter", "", threadRow(pool.one("main")), more(backlog, "to submit")),
        queueZone(pool),
        threadZone(pool),
        tray(
          "Rejected",
          ended.filter(({ outcome }) => outcome !== "ran"),
        ),
        tray(
          "Done",
          ended.filter(({ outcome }) => outcome === "ran"),
          completedByMain > 0 ? ` (${count(completedByMain)} by main)` : "",
        ),
      ),
    );
    this.lastTask = events.reduce((last, { task }) => Math.max(last, task), 0);
  }
}
