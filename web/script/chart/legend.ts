// The key under a chart of several series.

import { element } from "../dom";
import type { Look } from "./series";

export function legendEntry({ shape, tint, label = "" }: Look): HTMLElement {
  const entry = element("span", { "data-shape": shape }, label);
  entry.style.setProperty("--tint", `var(--${tint})`);
  return entry;
}
