// The message beside a control whose value was refused.

import { element, setText } from "../dom";

let made = 0;

export class Complaint {
  readonly root = element("p", { class: "complaint", role: "alert", id: `complaint-${++made}` });

  constructor(private readonly control: HTMLElement) {
    control.setAttribute("aria-describedby", this.root.id);
  }

  /** An empty text withdraws it. */
  show(text: string): void {
    setText(this.root, text);
    this.control.setAttribute("aria-invalid", String(text !== ""));
  }
}
