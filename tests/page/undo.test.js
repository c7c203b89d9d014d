// Nothing that a reader has built is lost.

import assert from "node:assert/strict";
import { pageTest } from "./browser.js";

/** @typedef {import("./browser.js").Reader} Reader */

const BUILT = { Tick: 1, Active: 3, Queued: 2 };

/** @param {Reader} reader */
async function build(reader) {
  await reader.openInstant("v=1&do=");
  await reader.set("core", "3");
  await reader.submit(5);
  await reader.press("Wait 1 Tick");
}

/** @type {Record<string, (reader: Reader) => Promise<void>>} */
const RESTARTS = {
  duration: (reader) => reader.set("duration", "9"),
  order: (reader) => reader.set("order", "lifo"),
  preset: (reader) => reader.press("Cached"),
  sandbox: (reader) => reader.press("sandbox"),
  demo: (reader) => reader.press("reject"),
};

pageTest("Back returns to a run from whatever took its place", async (reader) => {
  await build(reader);
  const reset = () => reader.press("Reset");
  for (const leave of [...Object.values(RESTARTS), reset, () => reader.press("Size")]) {
    await leave(reader);
    assert.doesNotMatch(await reader.fragment(), /submit/);
    await reader.back();
    await reader.sees(BUILT);
  }
});

pageTest("a restart offers to be undone", async (reader) => {
  await build(reader);
  for (const restart of Object.values(RESTARTS)) {
    await restart(reader);
    await reader.press("Undo");
    await reader.sees(BUILT);
    await reader.seesFields({ core: "3", duration: "4", order: "fifo" });
    assert.equal(await reader.text("#notice"), "");
  }
});

pageTest("Step back at the start returns to the run before", async (reader) => {
  await build(reader);
  await reader.set("duration", "9");
  await reader.set("order", "lifo");
  await reader.press("Step back");
  await reader.sees(BUILT);
});

pageTest("Back undoes a setting", async (reader) => {
  await reader.open("v=1&view=size");
  await reader.set("rate", "2000");
  await reader.back();
  await reader.seesFields({ rate: "1000" });
  await reader.sees({ Threads: 14 });
});

pageTest("Back is not overwritten by a run that is playing", async (reader, page) => {
  await build(reader);
  await reader.set("speed", "1×");
  await reader.stopClock();
  const link = await reader.fragment();
  await reader.press("reject");
  await reader.back();
  await page.clock.runFor(5000);
  assert.equal(await reader.fragment(), link);
  await reader.sees(BUILT);
});

pageTest("a Submit is finished by whatever interrupts it", async (reader) => {
  await reader.stopClock();
  for (const interrupt of [
    () => reader.set("keep-alive", "5"),
    () => reader.set("keep-alive", "never"),
    () => reader.press("Steady load", "Step through"),
    () => reader.press("Size").then(() => reader.back()),
    () => reader.set("order", "lifo").then(() => reader.press("Undo")),
  ]) {
    await reader.open("v=1&queue=20");
    await reader.submit(11);
    await reader.sees({ Active: 1, Queued: 0 });
    await interrupt();
    await reader.sees({ Active: 2, Queued: 9 });
  }
});

pageTest("a reload at 4× brings back what was on screen", async (reader, page) => {
  await reader.stopClock();
  await reader.open("v=1&queue=20");
  await reader.set("speed", "4×");
  await reader.submit(11);
  await page.clock.runFor(1000);
  await reader.sees({ Queued: 3 });
  await reader.reload();
  await reader.sees({ Queued: 3 });
});
