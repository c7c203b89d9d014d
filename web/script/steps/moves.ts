// The moves made so far, as the URL holds them: "submit*7,step*4,core:3,shutdown".

import { count } from "../format";
import { quoted, Refusal } from "../refusal";

export const STEP = "step";
export const SUBMIT = "submit";

/** Stepping back replays them all, so there is a limit. */
const MOST_MOVES = 10000;

/** A submit takes no count of its own, which would escape that limit. */
const RUN_OF_MOVES = /^(?!submit:)([^*=]+)(?:\*(\d+))?$/;

export function checkMoveCount(moves: number): void {
  if (moves > MOST_MOVES) throw new Refusal(`a run holds at most ${count(MOST_MOVES)} moves`);
}

export function writeMoves(moves: string[]): string {
  const runs: { move: string; times: number }[] = [];
  for (const move of moves) {
    const last = runs.at(-1);
    if (last?.move === move) last.times++;
    else runs.push({ move, times: 1 });
  }
  return runs.map(({ move, times }) => (times > 1 ? `${move}*${times}` : move)).join(",");
}

/** One of the parts between commas. */
export function readRun(run: string, movesBefore: number): string[] {
  const [, move, times = "1"] = RUN_OF_MOVES.exec(run) ?? [];
  if (!move) throw new Refusal(`${quoted(run)} is not a move, such as step*3`);
  checkMoveCount(movesBefore + Number(times));
  return Array<string>(Number(times)).fill(move);
}

/** The model's command for any move but a step. */
export function commandOf(move: string): string {
  return move === SUBMIT ? "submit=1" : move.replace(":", "=");
}
