// The settings of a simulated pool.

import { type State, withSetting } from "../address";
import type { Answer } from "../model/records";
import { refusalOf } from "../refusal";

export const POOL_PARAMETERS = [
  ...["preset", "core", "max", "queue", "keep-alive", "policy", "order", "growth", "wake"],
  ...["core-timeout", "prestart"],
];

const OTHER_SIZE = new Map([
  ["core", "max"],
  ["max", "core"],
]);

/**
 * Opens `settings` with one changed. The model works out a size that they do not give from the
 * other, so it is held at the value that is `shown`, unless it has to make way.
 */
export function openChanged(
  settings: State,
  [name, value]: [string, string],
  shown: Answer,
  open: (settings: State) => void,
): void {
  const other = OTHER_SIZE.get(name);
  const held = other && withSetting(settings, other, shown.value(other));
  if (held && !refusalOf(() => open(withSetting(held, name, value)))) return;
  open(withSetting(settings, name, value));
}
