// C code to copy.

import { copyButton } from "./copy";
import { box, element, setText } from "./dom";

const TITLE = "This pool in C";

export class CodeCard {
  private readonly code = element("pre");
  readonly root = element(
    "section",
    { class: "card", "aria-label": TITLE },
    box(
      "card-head",
      element("h2", {}, TITLE),
      copyButton("Copy code", () => this.code.textContent ?? ""),
    ),
    this.code,
  );

  show(code: string): void {
    setText(this.code, code);
  }
}
