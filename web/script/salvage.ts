// Opens as much of a link as is good.

import type { State } from "./address";
import { type Refusal, refusalOf } from "./refusal";

/** Each costs another try, so a link with more is given up. */
const MOST_FAULTS = 20;

/** A value that was left out. */
export interface Fault {
  name: string;
  value: string;
  cause: string;
}

type Open = (state: State) => void;

/** A bad value gives way to the example's, as the others may be no use without one. */
function without(state: State, name: string, example: State): State {
  const rest = new Map(state);
  const standIn = example.get(name);
  if (standIn === undefined || standIn === state.get(name)) rest.delete(name);
  else rest.set(name, standIn);
  return rest;
}

/** For values that are bad only together: the last whose loss mends them, or one that is missing. */
function culprit(state: State, example: State, open: Open): string | undefined {
  const given = state.size > 1 ? [...state.keys()].reverse() : [];
  const missing = [...example.keys()].filter((name) => !state.has(name));
  return [...given, ...missing].find((name) => {
    const refusal = refusalOf(() => open(without(state, name, example)));
    return !refusal || refusal.setting !== undefined;
  });
}

function mended(state: State, name: string, { instead }: Refusal, example: State): State {
  return instead === undefined ? without(state, name, example) : new Map(state).set(name, instead);
}

/** Returns what it left out, or throws a Refusal if it could open nothing. */
export function salvage(link: State, example: State, open: Open): Fault[] {
  const faults: Fault[] = [];
  for (let state = link; ;) {
    const refusal = refusalOf(() => open(state));
    if (!refusal) return faults;
    const name = refusal.setting ?? culprit(state, example, open);
    if (name === undefined || faults.length === MOST_FAULTS) throw refusal;
    faults.push({ name, value: state.get(name) ?? "", cause: refusal.message });
    state = mended(state, name, refusal, example);
  }
}
