// The row of demos, and the lesson of the chosen one.

import { box, button, element, group } from "../dom";
import type { Demo } from "../model/records";
import { isAltered, type Script } from "./session";

const OWN_POOL: Demo = { name: "", title: "Your own pool", lesson: "Set it up, and submit tasks." };
const ALTERED = "You have changed this demo. Choose it again to restore it.";

export class DemoPicker {
  readonly root: HTMLElement;
  private readonly buttons: Map<Demo, HTMLElement>;
  private readonly lesson = element("p", { class: "lesson" });

  constructor(demos: Demo[], choose: (name: string) => void) {
    const make = ({ name, title }: Demo) =>
      button(name || "sandbox", () => choose(name), { title });
    this.buttons = new Map([...demos, OWN_POOL].map((demo) => [demo, make(demo)]));
    this.root = box("demos", group("Demos", "chips", ...this.buttons.values()), this.lesson);
  }

  show(script: Script): void {
    const [chosen, altered] = [script.demo, isAltered(script)];
    for (const [{ name, title, lesson }, node] of this.buttons) {
      node.setAttribute("aria-pressed", String(name === chosen));
      if (name !== chosen) continue;
      const text = name !== "" && altered ? ALTERED : lesson;
      this.lesson.replaceChildren(element("strong", {}, title), " ", text);
    }
  }
}
