// The page's state in the URL's fragment. It is a stored format: see docs/page.md.

import { quoted, Refusal } from "./refusal";

const VERSION = "1";

/** Names and values, in order. */
export type State = Map<string, string>;

/** Later settings override earlier ones, so a name that comes again goes last. */
function lastOfEach(entries: Iterable<[string, string]>): State {
  const state: State = new Map();
  for (const [name, value] of entries) {
    state.delete(name);
    state.set(name, value);
  }
  return state;
}

export function stateOf(query: string): State {
  return lastOfEach(new URLSearchParams(query));
}

export function readAddress(): State {
  const state = stateOf(location.hash.slice(1));
  if (state.size === 0) return state;
  const version = take(state, "v");
  if (version === VERSION) return state;
  const found = version === undefined ? "no version" : `version ${quoted(version)}`;
  throw new Refusal(`it has ${found}, and this page reads v=${VERSION}`);
}

export function addressOf(state: State): string {
  const query = new URLSearchParams([["v", VERSION], ...state]);
  // Both are legal in a fragment, and far easier to read unescaped.
  return `#${String(query).replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}

/** Removes a name, and returns its value. */
export function take(state: State, name: string): string | undefined {
  const value = state.get(name);
  state.delete(name);
  return value;
}

/** For when a view has taken all the names that it knows. */
export function refuseRest(state: State): void {
  const [name] = state.keys();
  if (state.size > 0) throw new Refusal(`this view has no setting ${quoted(name)}`, name);
}

export function withSetting(settings: State, name: string, value: string): State {
  return lastOfEach([...settings, [name, value]]);
}
