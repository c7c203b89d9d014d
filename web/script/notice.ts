// A message that belongs to no one field. It lies over the page, so that nothing moves for it.

import { button, byId, type Child, element } from "./dom";

export function clearNotice(): void {
  byId("notice").replaceChildren();
}

function show(text: HTMLElement, ...actions: Child[]): void {
  byId("notice").replaceChildren(text, ...actions, button("Dismiss", clearNotice));
}

export function showFault(title: string, cause: string): void {
  show(element("p", { class: "fault" }, element("strong", {}, `${title}: `), cause));
}

export function offerUndo(what: string, undo: () => void): void {
  show(element("p", {}, what), button("Undo", undo, { class: "primary" }));
}
