import assert from "node:assert/strict";
import { pageTest, PHONE } from "./browser.js";
import { bobbin } from "./files.js";

/**
 * For each column of a chart's pixels, whether it has the colour of data.
 * @param {import("playwright-core").Locator} chart
 */
function tintedColumns(chart) {
  return chart.evaluate(async (/** @type {HTMLCanvasElement} */ node) => {
    await new Promise(requestAnimationFrame);
    const pixels = node.getContext("2d")?.getImageData(0, 0, node.width, node.height).data ?? [];
    const columns = Array(node.width).fill(false);
    for (let at = 0; at < pixels.length; at += 4) {
      if (pixels[at + 1] > pixels[at] + 50) columns[(at / 4) % node.width] = true;
    }
    return columns;
  });
}

pageTest("steady load agrees with the command", async (reader) => {
  const settings = ["core=3", "max=3", "queue=8", "rate=280", "service=10ms", "tasks=20000"];
  const expected = JSON.parse(bobbin("sim", "--json", ...settings.map((one) => `--${one}`)));
  const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
  await reader.open(`v=1&view=load&${settings.join("&")}`);
  await reader.sees({
    "Mean wait": `${rounded(expected.mean_wait_s * 1000)} ms`,
    "Mean queue": rounded(expected.mean_queue_length),
    "Turned away": `${rounded(expected.reject_probability * 100)}%`,
  });
  await reader.set("queue", "unbounded");
  await reader.set("rate", "900");
  assert.match(await reader.text(".caveat"), /for ever/);
});

pageTest("no wait is drawn between bursts, where no task starts", async (reader, page) => {
  await reader.open("v=1&view=load&preset=single&burst=5000&every=100s&tasks=10000&duration=1ms");
  const columns = await tintedColumns(page.getByRole("img", { name: /^Waiting time/ }));
  assert.ok(columns.includes(true));
  assert.equal(columns[columns.length >> 1], false);
});

pageTest("the readout gives the point nearest the pointer", async (reader, page) => {
  await reader.open("v=1&view=load&preset=single&burst=4&duration=1s");
  const canvas = page.getByRole("img", { name: /^Waiting time/ });
  const width = await canvas.evaluate((node) => node.clientWidth);
  for (const aside of [-3, 3]) {
    await canvas.hover({ position: { x: 58 + (width - 72) / 2 + aside, y: 50 } });
    assert.equal(
      await reader.readout("Waiting time"),
      "#3 on T1: waited 2 s, started at 2 s, ran for 1 s",
    );
  }
});

pageTest("the timeline of a run in milliseconds is to scale", async (reader, page) => {
  await reader.open("v=1&duration=10ms&do=submit,step");
  await page.getByRole("img", { name: /^Timeline/ }).hover({ position: { x: 200, y: 52 } });
  assert.equal(await reader.text(".readout"), "#1 on T1: no wait, started at 0, ran for 10 ms");
});

pageTest("a million tasks are drawn, panned and zoomed", async (reader, page) => {
  // Task N runs from N - 1 to N seconds, so the readout tells where the chart is.
  await reader.open("v=1&view=load&preset=single&burst=1000000&duration=1s");
  assert.deepEqual(await reader.timeline(), ["1,000,000 tasks"]);
  const canvas = page.getByRole("img", { name: /^Timeline/ });
  const width = await canvas.evaluate((node) => node.clientWidth);
  const middle = { x: 58 + (width - 72) / 2, y: 52 };
  const seesNear = async (/** @type {number} */ expected) => {
    await canvas.hover({ position: { ...middle, y: middle.y + 1 } });
    await canvas.hover({ position: middle });
    const task = Number(/#(\d+)/.exec(await reader.readout("Timeline"))?.[1]);
    assert.ok(Math.abs(task - expected) < 3000, `#${task} is not near #${expected}`);
  };

  await seesNear(500000);
  await reader.press("Zoom in");
  await canvas.press("Shift+ArrowRight");
  await seesNear(600000);
  await page.mouse.down();
  await canvas.hover({ position: { ...middle, x: middle.x + (width - 72) / 2 } });
  await page.mouse.up();
  await seesNear(350000);
  await reader.press("Fit");
  await seesNear(500000);

  for (const chart of await page.locator("canvas:visible").all()) {
    const tinted = (await tintedColumns(chart)).filter(Boolean).length;
    assert.ok(tinted > width / 2, "the data is not drawn");
  }
});

pageTest("the keyboard reads a plot, and follows it out of sight", async (reader, page) => {
  await reader.open("v=1&view=load&preset=single&burst=4&duration=1s&zoom=0,1.5");
  await reader.chart("Waiting time").focus();
  assert.match(await reader.readout("Waiting time"), /^#1 on T1: no wait/);
  for (const task of [2, 3, 4, 4]) {
    await page.keyboard.press("ArrowRight");
    assert.match(await reader.readout("Waiting time"), new RegExp(`^#${task} on T1: waited`));
  }
  assert.match(await reader.fragment(), /zoom=2.25,3.75$/);
});

pageTest("the keyboard reads a timeline", async (reader, page) => {
  await reader.open("v=1&demo=grow&do=step*21");
  await reader.chart("Timeline").focus();
  assert.equal(await reader.readout("Timeline"), "main has no task at 0");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  const expected = "#4 on T2: waited 4 ticks, started at 4, ran for 4 ticks";
  assert.equal(await reader.readout("Timeline"), expected);
  await reader.follow("v=1&do=submit,step");
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  assert.match(await reader.readout("Timeline"), /^#1 on T1: .* has run for 1 tick$/);
});

pageTest(
  "a tap reads a chart, in full and with few digits",
  async (reader, page) => {
    await reader.open("v=1&view=load");
    await reader.chart("Waiting time").tap();
    const text = /^#\d+ on T\d: .*, started at \d\.\d{1,3} s, ran for [\d.]{1,4} [mµ]s$/;
    assert.match(await reader.readout("Waiting time"), text);
    await reader.hasInSight(".readout.filled");
    const overflow = (/** @type {Element} */ node) => node.scrollWidth - node.clientWidth;
    assert.equal(await page.locator(".readout.filled").evaluate(overflow), 0);
  },
  PHONE,
);

pageTest("an overload says when arrivals stop, and what was lost", async (reader, page) => {
  const load = "v=1&view=load&preset=single&queue=2&every=1s&tasks=10&duration=100s";
  await reader.open(load);
  assert.match(
    await reader.text(".summary"),
    /Of 10 tasks, the pool rejected 7. Arrivals stop at 9 s/,
  );
  await page.getByRole("img", { name: "Turned away: the highest value is 7" }).waitFor();
  await reader.set("policy", "discard-oldest");
  assert.match(await reader.text(".summary"), /the pool discarded 7\./);
  await reader.set("policy", "block");
  assert.match(await reader.text(".summary"), /Arrivals stop at 9 s/);
  assert.equal(await reader.chart("Turned away").isVisible(), false);
});
