// Switches between views, and keeps the URL in step with the one in sight.

import { addressOf, readAddress, type State, stateOf, take } from "./address";
import { button, byId } from "./dom";
import { AddressBar } from "./location";
import type { Model } from "./model/wasm";
import { clearNotice, showFault } from "./notice";
import { quoted, Refusal, refusalOf } from "./refusal";
import { salvage } from "./salvage";
import type { Host, View, ViewKind } from "./view";

interface Tab {
  name: string;
  example: State;
  button: HTMLElement;
  view: View;
}

function open({ view, example }: Tab, state: State): void {
  view.open(state.size > 0 ? state : example);
}

export class App {
  private readonly bar = new AddressBar(() => this.followAddress());
  private readonly host: Host;
  private readonly tabs: Tab[];
  private current: Tab;

  constructor(model: Model, kinds: ViewKind[]) {
    this.host = {
      model,
      changed: () => this.bar.replace(this.address()),
      replaced: () => {
        clearNotice();
        this.bar.push(this.address());
      },
    };
    this.tabs = kinds.map((kind) => this.tabOf(kind));
    this.current = this.tabs[0];
    byId("views").append(...this.tabs.map((tab) => tab.button));
    this.followAddress();
  }

  address(): string {
    const { name, view } = this.current;
    return addressOf(new Map([["view", name], ...view.state(), ...view.viewport.state()]));
  }

  private tabOf({ name, title, example = "", create }: ViewKind): Tab {
    const view = create(this.host);
    const choose = (): void => this.choose(tab);
    const tab: Tab = { name, view, example: stateOf(example), button: button(title, choose) };
    view.viewport.onMove = this.host.changed;
    return tab;
  }

  private choose(tab: Tab): void {
    this.current.view.stop?.();
    this.host.changed();
    open(tab, tab.view.state());
    this.show(tab);
    this.host.replaced();
  }

  /** A bad URL is left as it is, so that it can be corrected, over a page that still works. */
  private followAddress(): void {
    this.current.view.stop?.();
    clearNotice();
    const refusal = refusalOf(() => this.follow(readAddress()));
    if (!refusal) return;
    this.follow(new Map([["view", this.current.name]]));
    showFault("This link cannot be opened", refusal.message);
  }

  private follow(link: State): void {
    const tab = this.tabNamed(take(link, "view") ?? this.tabs[0].name);
    const { viewport, panel } = tab.view;
    this.show(tab);
    panel?.forget();
    const faults = salvage(link, tab.example, (state) => {
      const settings = new Map(state);
      const [zoom, rows] = [take(settings, "zoom"), take(settings, "rows")];
      open(tab, settings);
      viewport.restore(zoom, rows);
    });
    for (const fault of faults) panel?.keep(fault);
    const causes = faults.map(({ cause }) => cause).join("; ");
    if (causes) showFault("Part of this link was left out", causes);
  }

  private tabNamed(name: string): Tab {
    const found = this.tabs.find((tab) => tab.name === name);
    if (found) return found;
    const names = this.tabs.map((tab) => tab.name).join(", ");
    throw new Refusal(`there is no view ${quoted(name)}; the views are ${names}`);
  }

  private show(chosen: Tab): void {
    this.current = chosen;
    for (const tab of this.tabs) tab.button.setAttribute("aria-pressed", String(tab === chosen));
    if (!chosen.view.root.isConnected) byId("view").replaceChildren(chosen.view.root);
  }
}
