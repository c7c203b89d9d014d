// Light or dark: the system's choice, until the reader makes one.

import { button } from "./dom";

export const THEME_CHANGED = "bobbin-theme";
const STORED = "bobbin.v1.theme";

/** A browser may be set to deny storage. The choice then lasts only as long as the page. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function themeButton(): HTMLButtonElement {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const node = button("", choose, { class: "quiet" });
  let chosen = withStorage((storage) => storage.getItem(STORED));

  function choose(): void {
    const other = dataset.theme === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(STORED, other));
    chosen = other;
    apply();
  }

  function apply(): void {
    const dark = chosen ? chosen === "dark" : system.matches;
    dataset.theme = dark ? "dark" : "light";
    node.textContent = dark ? "Light theme" : "Dark theme";
    dispatchEvent(new Event(THEME_CHANGED));
  }
  system.onchange = apply;
  apply();
  return node;
}
