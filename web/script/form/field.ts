// The control for one of the model's parameters. What the reader has entered stays until it is used.

import { element, setText } from "../dom";
import { capitalized } from "../format";
import type { Parameter } from "../model/records";
import { Complaint } from "./complaint";
import { afterPress } from "./press";

type Control = HTMLInputElement | HTMLSelectElement;

function controlFor({ isSwitch }: Parameter, choices: string[]): Control {
  if (isSwitch) return element("input", { type: "checkbox" });
  if (choices.length > 0) return element("select", {}, ...choices.map((word) => new Option(word)));
  return element("input", { type: "text", autocomplete: "off", spellcheck: "false" });
}

function isCheckbox(control: Control): control is HTMLInputElement & { type: "checkbox" } {
  return control.type === "checkbox";
}

export class Field {
  readonly parts: HTMLElement[];
  private readonly control: Control;
  private readonly label: HTMLElement;
  private readonly complaint: Complaint;
  private readonly note = element("p", { class: "note", role: "status" });
  /** The value that the view is using. */
  private used: string;
  private cause = "";

  constructor(parameter: Parameter, choices: string[], changed: () => void) {
    const control = controlFor(parameter, choices);
    control.name = parameter.name;
    control.addEventListener("change", () =>
      afterPress(() => {
        changed();
        if (this.isRefused) this.complaint.root.scrollIntoView({ block: "nearest" });
      }),
    );
    this.control = control;
    this.label = element("span", {}, capitalized(parameter.name));
    this.complaint = new Complaint(control);
    this.parts = [
      element("label", { class: control.type, title: parameter.help }, this.label, control),
      this.complaint.root,
      this.note,
    ];
    this.used = this.entered;
  }

  get entered(): string {
    const { control } = this;
    return isCheckbox(control) ? (control.checked ? "on" : "off") : control.value.trim();
  }

  get isEdited(): boolean {
    return this.entered !== this.used;
  }

  get isRefused(): boolean {
    return this.cause !== "";
  }

  show(used: string, note: string): void {
    setText(this.note, note);
    if (!this.isEdited && used !== this.used) this.write(used);
    this.used = used;
    this.complain();
  }

  /** Drops what was entered, for the value in use. */
  revert(): void {
    this.write(this.used);
    this.refuse("");
  }

  refuse(cause: string): void {
    this.cause = cause;
    this.complain();
  }

  /** Shows a refused value that came from elsewhere, if it could have been typed here. */
  keep(value: string, cause: string): void {
    if (this.control.type !== "text" || value === this.used) return;
    this.write(value);
    this.refuse(cause);
  }

  word(label: string, whenEmpty: string): void {
    this.label.textContent = label;
    this.control.setAttribute("placeholder", whenEmpty);
  }

  private complain(): void {
    const meanwhile = this.used === "" ? "It is left out for now" : `Still using ${this.used}`;
    const cause = this.cause.replace(/[^.?]$/, "$&.");
    this.complaint.show(cause && `${capitalized(cause)} ${meanwhile}.`);
  }

  private write(value: string): void {
    if (isCheckbox(this.control)) this.control.checked = value === "on";
    else this.control.value = value;
  }
}
