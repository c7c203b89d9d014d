// A run that is stepped through: its settings and the moves made, from which all else is replayed.

import { type State, take, withSetting } from "../address";
import { openChanged } from "../form/pool";
import type { Answer, PoolEvent } from "../model/records";
import type { Model } from "../model/wasm";
import { Refusal, refusalOf } from "../refusal";
import { checkMoveCount, commandOf, readRun, STEP, writeMoves } from "./moves";

export interface Script {
  /** Empty for the sandbox. */
  demo: string;
  settings: State;
  moves: string[];
}

/** Whether the reader has done more than watch. */
export function isAltered({ settings, moves }: Script): boolean {
  return settings.size > 0 || moves.some((move) => move !== STEP);
}

export class Session {
  script: Script = { demo: "", settings: new Map(), moves: [] };
  events: PoolEvent[] = [];
  /** The events of the last move that had any. */
  latest: PoolEvent[] = [];
  /** How many moves have been made since then. */
  quietMoves = 0;
  /** Until then it has no state, so that its view starts at the example. */
  private isOpen = false;

  constructor(private readonly model: Model) {}

  state(): State {
    if (!this.isOpen) return new Map();
    const { demo, settings, moves } = this.script;
    const state = new Map([["demo", demo], ...settings, ["do", writeMoves(moves)]]);
    if (demo === "") state.delete("demo");
    return state;
  }

  open(state: State): void {
    const settings = new Map(state);
    const demo = take(settings, "demo")?.toLowerCase() ?? "";
    const moves = take(settings, "do");
    const runs = moves ? moves.split(",") : [];
    this.load({ demo, settings, moves: [] });
    this.isOpen = true;
    runs.forEach((run, index) => {
      const refusal = refusalOf(() => {
        for (const move of readRun(run, this.script.moves.length)) this.make(move);
      });
      if (!refusal) return;
      throw new Refusal(refusal.message, "do", runs.filter((_, other) => other !== index).join());
    });
  }

  load(script: Script): void {
    this.orRestore(() => this.replay(script));
  }

  make(move: string): void {
    checkMoveCount(this.script.moves.length + 1);
    this.orRestore(() => this.play(move));
    this.script.moves.push(move);
  }

  back(): void {
    this.load({ ...this.script, moves: this.script.moves.slice(0, -1) });
  }

  /** Returns to the start, with the pool as it is now set. */
  reset(): void {
    this.load({ ...this.script, settings: this.presentSettings(), moves: [] });
  }

  /** Whether the pool is running, and a real one could change this as it ran. */
  canChangeLive(name: string): boolean {
    const parameters = this.model.call("catalogue").all("parameters");
    const isLive = parameters.some((one) => one.name === name && one.isLive);
    return isLive && this.script.moves.length > 0;
  }

  changeLive(name: string, value: string): void {
    this.make(`${name}:${this.model.call("spell", name, value).value(name)}`);
  }

  restartWith(name: string, value: string): void {
    openChanged(this.presentSettings(), [name, value], this.snapshot(), (settings) =>
      this.load({ ...this.script, settings, moves: [] }),
    );
  }

  snapshot(): Answer {
    return this.model.call("snapshot");
  }

  private presentSettings(): State {
    const values = this.snapshot();
    const changed = this.script.moves
      .map((move) => move.split(":")[0])
      .filter((name) => values.value(name) !== "");
    // Unless both are given, one may follow the other.
    if (changed.length > 0) changed.push("core", "max");
    return changed.reduce(
      (all, name) => withSetting(all, name, values.value(name)),
      this.script.settings,
    );
  }

  /** A refusal leaves the run as it was. */
  private orRestore(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.replay(this.script);
      throw error;
    }
  }

  private replay(script: Script): void {
    this.model.prepare(script.demo, script.settings);
    this.events = [];
    this.latest = [];
    this.note(this.model.call("start_stepping"));
    for (const move of script.moves) this.play(move);
    this.script = script;
  }

  private play(move: string): void {
    this.note(
      move === STEP ? this.model.call("step") : this.model.call("command", commandOf(move)),
    );
  }

  private note(answer: Answer): void {
    const events = answer.all("events");
    this.events.push(...events);
    this.quietMoves = events.length > 0 ? 0 : this.quietMoves + 1;
    if (events.length > 0) this.latest = events;
  }
}
