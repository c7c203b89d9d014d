// Makes a series of moves at a pace that can be followed.

import type { Model } from "../model/wasm";
import { showFault } from "../notice";
import { refusalOf } from "../refusal";
import { type Plan, untilIdle } from "./plans";
import type { Session } from "./session";

const MOVE_MS = 900;

export class Player {
  /** Infinity makes all the moves at once. */
  speed = 1;
  private plan?: Plan;
  private untilIdle?: Plan;
  private timer?: number;

  constructor(
    private readonly model: Model,
    private readonly session: Session,
    private readonly moved: () => void,
  ) {}

  get runsUntilIdle(): boolean {
    return this.plan !== undefined && this.plan === this.untilIdle;
  }

  /** Ticks in which nothing happens go by faster and faster. */
  get moveMs(): number {
    return MOVE_MS / this.speed / (1 + this.session.quietMoves);
  }

  play(plan: Plan): void {
    this.stop();
    this.plan = plan;
    this.advance();
  }

  runUntilIdle(): void {
    this.untilIdle = untilIdle(this.model);
    this.play(this.untilIdle);
  }

  /** A run until idle just stops. Any other plan is finished at once, so that no click is lost. */
  stop(): void {
    clearTimeout(this.timer);
    if (this.runsUntilIdle) this.plan = undefined;
    this.finish();
  }

  private finish(): void {
    while (this.plan) this.makeMove(this.plan);
  }

  private makeMove(plan: Plan): void {
    const next = plan.next();
    const refusal = next.done ? undefined : refusalOf(() => this.session.make(next.value));
    if (refusal) showFault("The run cannot go on", refusal.message);
    if (next.done || refusal) this.plan = undefined;
  }

  private advance(): void {
    if (this.speed === Infinity) this.finish();
    if (this.plan) this.makeMove(this.plan);
    if (this.plan) this.timer = setTimeout(() => this.advance(), this.moveMs);
    this.moved();
  }
}
