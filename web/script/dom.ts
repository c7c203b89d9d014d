// Builds elements. Strings only ever become text nodes, so nobody's text can turn into markup.

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function box(className: string, ...children: Child[]): HTMLElement {
  return element("div", { class: className }, ...children);
}

export function button(
  label: string,
  action: () => void,
  attributes: Record<string, string> = {},
): HTMLButtonElement {
  const node = element("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", action);
  return node;
}

export function group(label: string, className: string, ...children: Child[]): HTMLElement {
  return element("div", { role: "group", "aria-label": label, class: className }, ...children);
}

export function card(title: string, ...children: Child[]): HTMLElement {
  const heading = element("h2", {}, title);
  return element("section", { class: "card", "aria-label": title }, heading, ...children);
}

/** Those that are not empty. */
export function caveats(...texts: string[]): HTMLElement[] {
  return texts
    .filter(Boolean)
    .map((text) => element("p", { class: "caveat", role: "status" }, text));
}

/** A row of labelled figures. */
export function figures(entries: [label: string, value: string][]): HTMLElement {
  const items = entries.map(([label, value]) =>
    element("div", {}, element("dt", {}, label), element("dd", { "data-figure": label }, value)),
  );
  return element("dl", { class: "figures" }, ...items);
}

/** Writing the same text again would drop a selection, and have a screen reader repeat it. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function byId(id: string): HTMLElement {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page has no #${id}`);
  return node;
}
