// A field reports its change when a press takes the focus from it. If the page were redrawn then,
// what is being pressed could move before the release, and the click would be lost.

let waiting: (() => void)[] | undefined;

function release(): void {
  const actions = waiting ?? [];
  waiting = undefined;
  for (const action of actions) action();
}

function press({ button, target }: MouseEvent): void {
  release();
  // A menu opens on the press, and swallows the release.
  if (button === 0 && !(target instanceof Element && target.closest("select"))) waiting = [];
}

// A tap sends these too. The click's target is settled by the release, and its handlers run later.
addEventListener("mousedown", press, { capture: true });
for (const type of ["mouseup", "dragend", "keydown"]) {
  addEventListener(type, release, { capture: true });
}

/** Runs an action now, or if a button is down, as it comes up. */
export function afterPress(action: () => void): void {
  if (waiting) waiting.push(action);
  else action();
}
