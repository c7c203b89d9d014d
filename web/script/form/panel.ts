// A view's settings, as cards of fields. Their help, choices and limits all come from the model.

import { box, button, card, element, group, setText } from "../dom";
import { capitalized } from "../format";
import type { Answer } from "../model/records";
import { showFault } from "../notice";
import { refusalOf } from "../refusal";
import type { Fault } from "../salvage";
import { Field } from "./field";

const SET_BY_PRESETS = ["core", "max", "queue", "keep-alive"];

export type Cards = [title: string, names: string[], ...extras: HTMLElement[]][];

/** Uses a value and shows the result, or throws a Refusal. */
export type Apply = (name: string, value: string) => void;

export class Panel {
  readonly root: HTMLElement;
  private readonly fields = new Map<string, Field>();
  /** The result in a line, for screen readers and for screens too narrow to have it alongside. */
  private readonly glance = element("p", { class: "glance", role: "status" });

  constructor(
    private readonly catalogue: Answer,
    cards: Cards,
    private readonly apply: Apply,
  ) {
    const made = cards.map(([title, names, ...extras]) =>
      card(title, box("fields", ...names.flatMap((name) => this.partsFor(name))), ...extras),
    );
    this.root = box("column side", this.glance, ...made);
  }

  show(values: Answer, glance: string): void {
    for (const [name, field] of this.fields) field.show(values.value(name), values.note(name));
    setText(this.glance, glance);
  }

  /** Drops whatever has been entered and is not in use. */
  forget(): void {
    for (const field of this.fields.values()) field.revert();
  }

  /** Puts a link's bad value in its field, to be corrected. */
  keep({ name, value, cause }: Fault): void {
    this.fields.get(name)?.keep(value, cause);
  }

  word(name: string, label: string, whenEmpty: string): void {
    this.fields.get(name)?.word(label, whenEmpty);
  }

  private partsFor(name: string): HTMLElement[] {
    const parameter = this.catalogue.all("parameters").find((one) => one.name === name);
    if (!parameter) throw new Error(`the model has no parameter ${name}`);
    const choices = this.catalogue
      .all("choices")
      .filter((choice) => choice.parameter === name)
      .map(({ word }) => word);
    if (name === "preset") return [this.presets(choices)];
    const field = new Field(parameter, choices, () => {
      if (this.use(name, field)) this.retry();
    });
    this.fields.set(name, field);
    return field.parts;
  }

  private presets(words: string[]): HTMLElement {
    const choose = (word: string): void => {
      const refusal = refusalOf(() => this.apply("preset", word));
      if (refusal) showFault(`The ${word} preset does not work here`, refusal.message);
      else for (const name of SET_BY_PRESETS) this.fields.get(name)?.revert();
    };
    const buttons = words.map((word) => button(capitalized(word), () => choose(word)));
    return group("Presets", "segments wide", ...buttons);
  }

  /** False if the field's value is refused. */
  private use(name: string, field: Field): boolean {
    const refusal = field.isEdited ? refusalOf(() => this.apply(name, field.entered)) : undefined;
    if (refusal) field.refuse(refusal.message);
    else field.revert();
    return !refusal;
  }

  /** Each value that is accepted may be the one that a refused value was waiting for. */
  private retry(): void {
    const refused = [...this.fields].filter(([, field]) => field.isRefused);
    if (refused.some(([name, field]) => this.use(name, field))) this.retry();
  }
}
