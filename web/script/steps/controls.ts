// The buttons that drive a run, and their keys.

import { box, button, element, group } from "../dom";
import { Complaint } from "../form/complaint";
import { afterPress } from "../form/press";
import { capitalized } from "../format";
import type { Model } from "../model/wasm";
import { refusalOf } from "../refusal";
import { STEP } from "./moves";
import { only, submit, waitOneTick } from "./plans";
import type { Player } from "./player";

const SPEEDS = { "0.5×": 0.5, "1×": 1, "2×": 2, "4×": 4, Instant: Infinity };

/** What the buttons do, besides playing moves. */
export type Actions = Record<"run" | "pause" | "back" | "reset", () => void>;

export class Controls {
  readonly root: HTMLElement;
  private readonly keys = new Map<string, HTMLElement>();
  private readonly tasks = element("input", { type: "text", inputmode: "numeric", value: "1" });
  private readonly complaint = new Complaint(this.tasks);
  private readonly run: HTMLElement;

  constructor(
    private readonly model: Model,
    private readonly player: Player,
    actions: Actions,
  ) {
    const toggle = () => (player.runsUntilIdle ? actions.pause() : actions.run());
    this.run = this.keyed("Run Until Idle", "r", toggle);
    this.run.className = "primary run";
    this.root = group(
      "Controls",
      "toolbar",
      this.submitForm(),
      box(
        "cluster",
        this.keyed("Wait 1 Tick", "w", () => player.play(waitOneTick(model))),
        this.run,
      ),
      box(
        "segments",
        this.keyed("Step back", "b", actions.back),
        this.keyed("Step", "n", () => player.play(only(STEP))),
        this.keyed("Reset", "x", actions.reset),
      ),
      this.speedMenu(),
      this.complaint.root,
    );
    addEventListener("keydown", (event) => this.press(event));
  }

  show(): void {
    this.run.textContent = this.player.runsUntilIdle ? "Pause" : "Run Until Idle";
  }

  private keyed(label: string, key: string, action: () => void): HTMLElement {
    const hint = { "aria-keyshortcuts": key, title: `Key: ${key.toUpperCase()}` };
    const node = button(label, action, hint);
    this.keys.set(key, node);
    return node;
  }

  private press(event: KeyboardEvent): void {
    const typing = event.target instanceof Element && event.target.matches("[type=text], select");
    if (typing || !this.root.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
    this.keys.get(event.key.toLowerCase())?.click();
  }

  private submitForm(): HTMLElement {
    const send = this.keyed("Submit", "s", () => this.submitTasks());
    this.tasks.addEventListener("keydown", ({ key }) => key === "Enter" && send.click());
    this.tasks.addEventListener("change", () => afterPress(() => this.countTasks()));
    return box("cluster", element("label", { class: "inline" }, "Tasks", this.tasks), send);
  }

  /** 0, with a complaint, if what was typed is refused. */
  private countTasks(): number {
    let tasks = 0;
    const refusal = refusalOf(() => {
      tasks = this.model.call("count_tasks", this.tasks.value.trim()).one("submission").tasks;
    });
    this.complaint.show(refusal ? `${capitalized(refusal.message)}.` : "");
    return tasks;
  }

  private submitTasks(): void {
    const tasks = this.countTasks();
    if (tasks > 0) this.player.play(submit(this.model, tasks));
  }

  private speedMenu(): HTMLElement {
    const options = Object.entries(SPEEDS).map(
      ([label, speed]) => new Option(label, String(speed)),
    );
    const menu = element("select", { name: "speed" }, ...options);
    menu.value = String(this.player.speed);
    menu.addEventListener("change", () => (this.player.speed = Number(menu.value)));
    return element("label", { class: "inline" }, "Speed", menu);
  }
}
