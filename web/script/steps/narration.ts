// What just happened and why: the rule that applied, its sentence, and the log of earlier ones.

import { box, element, setText } from "../dom";
import type { Answer, PoolEvent } from "../model/records";

const LOG_LENGTH = 200;
const PROMPT = "Nothing has happened yet. Run a demo, or submit tasks of your own.";

function logLine({ at, rule, story }: PoolEvent): HTMLElement {
  const cells = [element("time", {}, at), element("code", {}, rule), element("span", {}, story)];
  return element("li", {}, ...cells);
}

export class Narration {
  private readonly rules = element("ol", { class: "rules", "aria-label": "Rules" });
  private readonly why = element("p", { class: "why", role: "status" });
  private readonly lines = element("ol", { class: "log", tabindex: "0" });
  readonly root = box("narration", this.rules, this.why);
  readonly log = element(
    "details",
    { class: "card" },
    element("summary", {}, "Event log"),
    this.lines,
  );

  /** The rule stays lit only while it is `fresh`. */
  show(pool: Answer, events: PoolEvent[], latest: PoolEvent[], fresh: boolean): void {
    const event = latest.at(-1);
    const rules = pool.all("rules").map(({ id, condition, action }) => {
      const current = { "aria-current": String(fresh && id === event?.entry) };
      return element("li", current, element("b", {}, condition), " ", element("span", {}, action));
    });
    this.rules.replaceChildren(...rules);
    setText(this.why, event?.story ?? PROMPT);
    this.why.classList.toggle("fresh", fresh && event !== undefined);
    this.lines.replaceChildren(...events.slice(-LOG_LENGTH).map(logLine));
    this.lines.scrollTop = this.lines.scrollHeight;
  }
}
