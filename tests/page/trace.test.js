import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { pageTest } from "./browser.js";
import { bobbin, FIXTURE, scratchFile } from "./files.js";

/**
 * Writes a trace of runs, and returns its path. Times are in microseconds.
 * @param {{name: string, tid: number, ts: number, dur: number, args: {wait: number}}[]} runs
 */
function traceOf(runs) {
  const trace = JSON.parse(readFileSync(FIXTURE, "utf8"));
  trace.traceEvents = runs.map((run) => ({ ph: "X", cat: "task", tdur: run.dur, ...run }));
  writeFileSync(scratchFile("runs.json"), JSON.stringify(trace));
  return scratchFile("runs.json");
}

pageTest("a trace's runs are on the timeline, and its names stay text", async (reader, page) => {
  await reader.openTrace(FIXTURE);
  assert.deepEqual(await reader.timeline(), [
    "</script><!--<script><img src=x> on W0 from 11 ms to 21 ms",
    "größe 縮小 🧵 on W0 from 21 ms to 31 ms",
    "inner on in W0 from 22 ms to 24 ms",
    'say "hi"\nagain on W0 from 1 ms to 11 ms',
  ]);
  assert.equal(await reader.text(".lesson strong"), 'web "<b>"\n</script>é');
  assert.equal(await page.locator("img, b").count(), 0);
  await reader.sees({ Tasks: 4, Refused: 1, "Mean wait": "6.75 ms", "p99 wait": "18 ms" });
  assert.match(await reader.text(".caveat"), /refused 1 submit/);
  await page.getByRole("img", { name: "Tasks waiting: the highest value is 2" }).waitFor();
});

pageTest("the trade-off agrees with bobbin tune", async (reader, page) => {
  const expected = JSON.parse(bobbin("tune", FIXTURE, "--p99", "8ms", "--json"));
  await reader.openTrace(FIXTURE, "--p99", "8ms");
  await reader.press("Tune");
  await reader.sees({ Threads: 2, "p99 wait": "8 ms" });
  assert.equal(await reader.text(".advice"), expected.advice);
  assert.equal(await reader.text("pre"), expected.code.trim());
  await page.getByRole("img", { name: /^p99 wait against threads.* 27 ms/ }).waitFor();
  assert.equal(await reader.fragment(), "v=1&view=tune");
});

pageTest("advice that is withheld has a reason, and no pool", async (reader, page) => {
  await reader.openTrace(traceOf([{ name: "late", tid: 1, ts: 1e6, dur: 9, args: { wait: 1e6 } }]));
  await reader.press("Tune");
  assert.match(await reader.text(".advice"), /^Cannot advise: the replay is far/);
  assert.equal(await page.locator("pre, [data-figure=Threads]").count(), 0);
});

pageTest("figures are given by name, with who waits behind whom", async (reader, page) => {
  await reader.openTrace(
    traceOf([
      { name: "query", tid: 1, ts: 0, dur: 50000, args: { wait: 0 } },
      { name: "render", tid: 1, ts: 50000, dur: 1000, args: { wait: 40000 } },
    ]),
  );
  await page.getByRole("row", { name: "render 1 40 ms 1 ms" }).waitFor();
  assert.match(await reader.text("[aria-label='By name'] .caveat"), /'render'.*behind 'query'/);
});

pageTest("the queue's length counts tasks that were later dropped", async (reader, page) => {
  const dropped = Array.from({ length: 20 }, (_, index) => {
    const args = { wait: 5000, status: "discarded" };
    return { ph: "i", name: "drop", tid: 0, ts: 5001 + index, dur: 0, args };
  });
  const slow = { name: "slow", tid: 1, ts: 0, dur: 9000, args: { wait: 0 } };
  await reader.openTrace(traceOf([slow, ...dropped]));
  await page.getByRole("img", { name: "Tasks waiting: the highest value is 20" }).waitFor();
});

pageTest("a link's settings are not ignored by a trace's view", async (reader) => {
  await reader.openTrace(FIXTURE);
  await reader.follow("v=1&demo=grow");
  assert.match(await reader.text("#notice"), /no setting 'demo'/);
  await reader.sees({ Tasks: 4 });
});

pageTest("a long name does not widen a phone's page", async (reader, page) => {
  const trace = JSON.parse(readFileSync(FIXTURE, "utf8"));
  trace.otherData.pool = "x".repeat(300);
  writeFileSync(scratchFile("wide.json"), JSON.stringify(trace));
  await page.setViewportSize({ width: 390, height: 800 });
  await reader.openTrace(scratchFile("wide.json"));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

pageTest("every tab is in sight on a small phone", async (reader, page) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await reader.openTrace(FIXTURE);
  const edges = await page
    .locator("#views button")
    .evaluateAll((tabs) => tabs.map((tab) => tab.getBoundingClientRect().right));
  assert.ok(Math.max(...edges) <= 320);
});

pageTest("a long trace keeps each task in its place", async (reader, page) => {
  const runs = Array.from({ length: 200000 }, (_, index) => {
    return { name: `#${index}`, tid: 1, ts: index * 1000, dur: 1000, args: { wait: 0 } };
  });
  await reader.openTrace(traceOf(runs));
  const canvas = page.getByRole("img", { name: "Timeline: 200,000 tasks" });
  const width = await canvas.evaluate((node) => node.clientWidth);
  await canvas.hover({ position: { x: 58 + (width - 72) / 4, y: 24 } });
  const task = Number(/#(\d+)/.exec(await reader.readout("Timeline"))?.[1]);
  assert.ok(Math.abs(task - 50000) < 500, `#${task} is not a quarter of the way along`);
});

pageTest("the plots of the trade-off have the recorded pool", async (reader) => {
  await reader.openTrace(FIXTURE, "--p99", "8ms");
  await reader.press("Tune");
  assert.match(await reader.text(".legend"), /^(Predicted ?Advised ?Recorded ?){3}$/);
  await reader.chart("p99 wait against threads").press("ArrowUp");
  assert.equal(
    await reader.readout("p99 wait against threads"),
    "18 ms with 1 thread, as recorded",
  );
});

/**
 * A task on each thread, the last but one of which waits longest.
 * @param {number} threads
 */
function crowd(threads) {
  return traceOf(
    Array.from({ length: threads }, (_, index) => {
      const args = { wait: index === threads - 2 ? 5500 : 10 };
      return { name: `job ${index}`, tid: index + 1, ts: 1000 * (index + 1), dur: 900, args };
    }),
  );
}

pageTest("the longest wait and the fullest queue are named, and zoomed to", async (reader) => {
  await reader.openTrace(crowd(200));
  const longest = "job 198 on W198: waited 5.5 ms, started at 199 ms, ran for 900 µs";
  const fullest = "2 tasks waiting at 194 ms";
  assert.equal(
    await reader.text(".moment p"),
    `Longest wait: ${longest} Fullest queue: ${fullest}`,
  );
  await reader.press("Zoom there: longest wait");
  assert.equal(await reader.readout("Waiting time"), longest);
  assert.equal(await reader.readout("Timeline"), longest);
  assert.match(await reader.fragment(), /zoom=0\.18\d+,0\.20\d+&rows=7$/);
  await reader.hasInSight("[aria-label='Waiting time']");
  await reader.press("Fit", "Zoom there: fullest queue");
  assert.equal(await reader.readout("Tasks waiting"), "2 tasks waiting at 193.99 ms");
  assert.match(await reader.fragment(), /zoom=0\.19\d+,0\.19\d+/);
});

pageTest("every one of 200 threads has a row", async (reader, page) => {
  await reader.openTrace(crowd(200));
  await reader.chart("Timeline").focus();
  for (let thread = 0; thread < 200; thread++) {
    assert.match(await reader.readout("Timeline"), new RegExp(`\\bW${thread}\\b`));
    await page.keyboard.press("ArrowDown");
  }
});

pageTest("with more threads than pixels, any is on a page, which links keep", async (reader) => {
  await reader.openTrace(crowd(2000));
  assert.equal(await reader.field("rows").inputValue(), "One thread in 4");
  await reader.set("rows", "W1984 to W1999");
  await reader.reload();
  await reader.chart("Timeline").press("ArrowUp");
  assert.match(await reader.readout("Timeline"), /^W1983 /);
  assert.equal(await reader.field("rows").inputValue(), "W1952 to W1983");
});
