import assert from "node:assert/strict";
import { pageTest } from "./browser.js";

pageTest("version 1 links open, as they always must", async (reader) => {
  await reader.open("v=1&view=steps&demo=grow&queue=2&do=step*8,max:5,submit*2,step*2,shutdown");
  await reader.sees({ Tick: 3, "Pool size": 5, Queued: 2, State: "shut down" });
  assert.equal(await reader.text(".zone.rejected .task"), "#7✕ #9✕");
  await reader.follow("v=1&view=load&preset=single&burst=3&duration=10ms");
  await reader.sees({ "Mean wait": "10 ms", "Largest pool": "1" });
});

pageTest("a name that comes twice is applied in order", async (reader) => {
  await reader.open("v=1&queue=1&preset=fixed&queue=5");
  assert.equal(await reader.field("queue").inputValue(), "5");
});

pageTest("the URL brings back what was on the page", async (reader) => {
  await reader.openInstant("v=1&do=");
  await reader.set("order", "priority");
  await reader.set("distribution", "exponential");
  await reader.submit(8);
  await reader.press("Wait 1 Tick");
  await reader.set("core", "3");
  const before = [await reader.text("main"), await reader.timeline()];
  await reader.open(await reader.fragment());
  assert.deepEqual([await reader.text("main"), await reader.timeline()], before);
});

pageTest("each view keeps its state while another is in sight", async (reader) => {
  await reader.open("v=1&do=submit*5");
  await reader.press("Steady load");
  await reader.set("rate", "100");
  await reader.press("Step through", "Step");
  await reader.sees({ Tick: 1, Queued: 3 });
  await reader.press("Steady load");
  assert.match(await reader.fragment(), /^v=1&view=load&.*rate=100$/);
});

/** @type {[string, RegExp][]} */
const BAD_LINKS = [
  ["v=1&core=5&max=2", /core 5, max 2/],
  ["v=1&burst=1000000000000000000", /burst.*1000000000000000000/],
  ["v=1&view=load&rate=5&tasks=2000000", /at most 1,000,000/],
  ["v=1&view=load&preset=cached&burst=30000", /20,000 threads/],
  ["v=1&core=many", /core.*many/],
  ["v=1&core=3%00x", /NUL/],
  ["v=1&colour=red", /no parameter.*colour/],
  ["v=1&demo=shrink", /demo.*shrink/],
  ["v=1&view=pie", /no view 'pie'/],
  ["v=1&do=step*1000000000000000000", /at most 10,000 moves/],
  ["v=1&do=submit:1000000*9999", /not a move/],
  ["v=1&burst=1000000&do=shutdown", /at most 10,000/],
  ["v=1&do=step*x", /not a move/],
  ["v=1&do=dance", /dance/],
  ["v=1&view=load&zoom=2,1", /zoom.*2,1/],
  ["v=1&rows=-1", /rows.*-1/],
  ["v=2&core=3", /version '2'/],
  ["core=3", /no version/],
  ["v=1&core=<img src=x onerror=alert(1)>", /<img src=x/],
  ["v=<b>1</b>", /<b>1<\/b>/],
];

pageTest("a bad link is explained in plain text, over a page that works", async (reader, page) => {
  await reader.open("v=1&max=text");
  assert.match(await reader.text("#notice"), /max.*text/);
  for (const [fragment, cause] of BAD_LINKS) {
    await reader.follow(fragment);
    assert.match(await reader.text("#notice"), cause);
    assert.equal(await page.locator("#notice p :not(strong)").count(), 0);
  }
  await reader.press("Step");
  await reader.sees({ Active: 1 });
});

/** @type {[string, Record<string, string>, Record<string, string | number>][]} */
const PARTLY_BAD_LINKS = [
  ["core=3&queue=lots&policy=block&do=submit*4", { core: "3", queue: "lots" }, { Active: 3 }],
  ["core=5&max=2&queue=7&do=submit*6", { max: "2", queue: "7" }, { Active: 5 }],
  ["demo=shrink&colour=red&core=1&do=submit*2", { core: "1" }, {}],
  ["do=submit*3,dance,step*x,step", {}, { Tick: 1, Queued: 1 }],
  ["view=load&preset=single&burst=3&duration=10ms&zoom=x", {}, { "Mean wait": "10 ms" }],
  ["view=size&rate=fast&service=20ms", { rate: "fast", service: "20ms" }, { Threads: 27 }],
  ["view=size&rate=2000&servise=20ms", { rate: "2000" }, { Threads: 27 }],
];

pageTest("a link's good values outlive its bad ones", async (reader) => {
  for (const [link, fields, figures] of PARTLY_BAD_LINKS) {
    await reader.open(`v=1&${link}`);
    assert.match(await reader.text("#notice"), /^Part of this link was left out/, link);
    await reader.seesFields(fields);
    await reader.sees(figures);
    assert.equal(await reader.fragment(), `v=1&${link}`);
  }
});

pageTest("a link keeps the zoom", async (reader) => {
  await reader.open("v=1&view=load&preset=single&burst=8&duration=1s");
  await reader.press("Zoom in");
  assert.match(await reader.fragment(), /&zoom=2,6$/);
  await reader.reload();
  await reader.chart("Waiting time").press("ArrowUp");
  assert.match(await reader.readout("Waiting time"), /^#3 /);
  await reader.press("Fit");
  assert.doesNotMatch(await reader.fragment(), /zoom/);
});

pageTest("the URL catches up with more changes than a browser allows", async (reader, page) => {
  await reader.open("v=1&do=");
  await reader.stopClock();
  await page.getByRole("button", { name: "Step", exact: true }).evaluate((button) => {
    for (let step = 0; step < 500; step++) button.dispatchEvent(new Event("click"));
  });
  await page.clock.runFor(200);
  assert.equal(await reader.fragment(), "v=1&view=steps&do=step*500");
});
