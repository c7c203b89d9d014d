// A trace's figures by task name.

import { card, caveats, element } from "../dom";
import { count, seconds } from "../format";
import type { NameFigures, Trace } from "./data";

const HEADINGS = ["Name", "Tasks", "Mean wait", "Mean length"];

function rowOf(tasks: NameFigures): HTMLElement {
  const name = element("th", { scope: "row" }, tasks.name ?? element("em", {}, "All others"));
  const values = [count(tasks.ran), seconds(tasks.mean_wait_s), seconds(tasks.mean_duration_s)];
  return element("tr", {}, name, ...values.map((value) => element("td", {}, value)));
}

/** None if all tasks have one name. */
export function nameCards({ recorded, diagnosis = "" }: Trace): HTMLElement[] {
  if (recorded.tasks.length < 2) return [];
  const headings = HEADINGS.map((heading) => element("th", { scope: "col" }, heading));
  const table = element(
    "table",
    { class: "names" },
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...recorded.tasks.map(rowOf)),
  );
  return [card("By name", table, ...caveats(diagnosis))];
}
