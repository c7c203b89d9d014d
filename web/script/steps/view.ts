// A pool to step through, one decision at a time.

import type { State } from "../address";
import { TimelineChart } from "../chart/timeline-chart";
import { Viewport } from "../chart/viewport";
import { CodeCard } from "../code";
import { box, button, element, figures, group } from "../dom";
import { type Cards, Panel } from "../form/panel";
import { POOL_PARAMETERS } from "../form/pool";
import { count, IN_TICKS, IN_UNITS, threads } from "../format";
import type { Answer, Counters } from "../model/records";
import { offerUndo } from "../notice";
import type { Host, View, ViewKind } from "../view";
import { Controls } from "./controls";
import { DemoPicker } from "./demos";
import { Narration } from "./narration";
import { only } from "./plans";
import { Player } from "./player";
import { isAltered, type Script, Session } from "./session";
import { Stage } from "./stage";

const TIMELINE_TASK_LENGTHS = 3;
const MOTION_SHARE = 0.65;

function glanceAt({ threads: size, active, queued }: Counters): string {
  return `${threads(size)}, ${count(active)} active, ${count(queued)} queued`;
}

class StepsView implements View {
  readonly root: HTMLElement;
  readonly viewport = new Viewport();
  readonly panel: Panel;
  private readonly session: Session;
  private readonly player: Player;
  private readonly controls: Controls;
  private readonly demos: DemoPicker;
  private readonly stage = new Stage();
  private readonly narration = new Narration();
  private readonly counters = box("counters");
  private readonly code = new CodeCard();
  private readonly timeline = new TimelineChart(this.viewport);
  /** The run that this one took the place of, until this one begins. */
  private earlier?: Script;

  constructor(private readonly host: Host) {
    const { model } = host;
    const catalogue = model.call("catalogue");
    this.session = new Session(model);
    this.player = new Player(model, this.session, () => this.update());
    this.controls = new Controls(model, this.player, {
      run: () => this.run(),
      pause: () => this.pause(),
      back: () => this.back(),
      reset: () => this.replace(() => this.session.reset()),
    });
    this.demos = new DemoPicker(catalogue.all("demos"), (demo) => this.choose(demo));
    const cards: Cards = [
      ["Pool", POOL_PARAMETERS, this.shutdownButtons()],
      ["Each task", ["duration", "priorities", "distribution"]],
    ];
    this.panel = new Panel(catalogue, cards, (name, value) => this.change(name, value));
    this.root = this.layOut();
  }

  state(): State {
    return this.session.state();
  }

  open(state: State): void {
    this.earlier = undefined;
    this.session.open(state);
    this.render(0);
  }

  stop(): void {
    this.player.stop();
  }

  private pause(): void {
    this.stop();
    this.update();
  }

  private run(): void {
    this.player.runUntilIdle();
    this.stage.root.scrollIntoView({ block: "nearest" });
  }

  private back(): void {
    this.stop();
    if (this.earlier) return this.restore(this.earlier);
    this.session.back();
    this.update();
  }

  private change(name: string, value: string): void {
    const { session } = this;
    this.pause();
    if (session.canChangeLive(name)) {
      session.changeLive(name, value);
      return this.update();
    }
    const old = this.replace(() => session.restartWith(name, value));
    if (old.moves.length === 0) return;
    offerUndo(`Changing ${name} starts the run again.`, () => this.restore(old));
  }

  private choose(demo: string): void {
    this.panel.forget();
    const old = this.replace(() => this.session.load({ demo, settings: new Map(), moves: [] }));
    if (isAltered(old)) offerUndo("Your run has been put aside.", () => this.restore(old));
    if (demo !== "") this.run();
  }

  /** Puts another run in this one's place, and returns this one. */
  private replace(action: () => void): Script {
    this.pause();
    const old = this.session.script;
    action();
    if (old.moves.length > 0) this.earlier = old;
    this.render();
    this.viewport.reset();
    this.host.replaced();
    return old;
  }

  private restore(script: Script): void {
    this.replace(() => this.session.load(script));
    this.earlier = undefined;
  }

  private shutdownButtons(): HTMLElement {
    return group(
      "Stop the pool",
      "segments wide",
      button("Shutdown", () => this.player.play(only("shutdown"))),
      button("Shutdown now", () => this.player.play(only("shutdown-now"))),
    );
  }

  private layOut(): HTMLElement {
    const parts = [this.controls.root, this.stage.root, this.narration.root, this.counters];
    const theatre = element(
      "section",
      { class: "card theatre", "aria-label": "Simulation" },
      ...parts,
    );
    const columns = box(
      "columns",
      box("column", theatre, this.timeline.root, this.narration.log, this.code.root),
      this.panel.root,
    );
    return box("column", this.demos.root, columns);
  }

  private update(): void {
    if (this.session.script.moves.length > 0) this.earlier = undefined;
    this.render();
    this.host.changed();
  }

  private render(motionMs = this.player.moveMs * MOTION_SHARE): void {
    const { script, events, latest, quietMoves } = this.session;
    const pool = this.session.snapshot();
    this.demos.show(script);
    this.controls.show();
    this.stage.show(pool, events, motionMs);
    this.narration.show(pool, events, latest, quietMoves === 0);
    this.showCounters(pool.one("counters"));
    this.panel.show(pool, glanceAt(pool.one("counters")));
    this.code.show(pool.one("about").code);
    this.showTimeline(pool);
  }

  private showTimeline(pool: Answer): void {
    const { now } = pool.one("counters");
    const { taskLength, inUnits } = pool.one("about");
    this.viewport.setExtent(0, Math.max(TIMELINE_TASK_LENGTHS * taskLength, now * 1.08));
    this.timeline.show(this.host.model.history.lanes(now), inUnits ? IN_UNITS : IN_TICKS, now);
  }

  private showCounters(counters: Counters): void {
    this.counters.replaceChildren(
      figures([
        ["Tick", counters.clock],
        ["Pool size", count(counters.threads)],
        ["Active", count(counters.active)],
        ["Queued", count(counters.queued)],
        ["Largest", count(counters.largest)],
        ["Completed", count(counters.completed)],
        ["State", counters.state],
      ]),
    );
  }
}

export const stepsView: ViewKind = {
  name: "steps",
  title: "Step through",
  example: "demo=grow",
  create: (host) => new StepsView(host),
};
