// What a tab of the page is. To add one, write a ViewKind and list it in main.ts.

import type { State } from "./address";
import type { Viewport } from "./chart/viewport";
import type { Panel } from "./form/panel";
import type { Model } from "./model/wasm";

export interface Host {
  model: Model;
  /** Says that `state()` has gone on from what it was, so that the URL follows. */
  changed(): void;
  /** Says that `state()` has been replaced, so that Back returns to what it was. */
  replaced(): void;
}

export interface View {
  root: HTMLElement;
  /** What its charts have in sight, which links keep too. */
  viewport: Viewport;
  panel?: Panel;
  /** Shows a state, or throws a Refusal. */
  open(state: State): void;
  state(): State;
  /** Brings whatever is moving to rest. */
  stop?(): void;
}

export interface ViewKind {
  /** Its name in the URL. */
  name: string;
  title: string;
  /** What it shows when it is given no state, as a query string. */
  example?: string;
  create(host: Host): View;
}
