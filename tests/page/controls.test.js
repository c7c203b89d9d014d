import assert from "node:assert/strict";
import { pageTest } from "./browser.js";

const SANDBOX = "v=1&do=";

pageTest("submit, wait, step back, run and reset", async (reader) => {
  await reader.openInstant(SANDBOX);
  await reader.submit(6);
  await reader.sees({ Tick: 0, "Pool size": 3, Active: 3, Queued: 3 });
  await reader.press("Wait 1 Tick", "Wait 1 Tick");
  await reader.sees({ Tick: 2 });
  await reader.press("Step back", "Step back", "Step back");
  await reader.sees({ Tick: 0, "Pool size": 2 });
  await reader.press("Run Until Idle");
  await reader.sees({ Tick: 12, Completed: 5, Largest: 2 });
  await reader.press("Reset");
  await reader.sees({ Tick: 0, "Pool size": 0, Completed: 0 });
});

pageTest("a run keeps its pace, pauses, and loses no click", async (reader, page) => {
  await reader.open(SANDBOX);
  await reader.stopClock();
  await reader.set("speed", "2×");
  await reader.submit(5);
  await page.clock.runFor(500);
  await reader.sees({ Active: 2, Queued: 0 });
  await reader.press("Run Until Idle");
  await reader.sees({ Queued: 3, Tick: 1 });
  await reader.press("Pause");
  await page.clock.runFor(5000);
  await reader.sees({ Tick: 1 });
});

pageTest("a button pressed during a run acts at that moment", async (reader, page) => {
  await reader.open("v=1&do=submit*5");
  await reader.stopClock();
  await reader.press("Run Until Idle", "Shutdown now");
  await page.clock.runFor(5000);
  await reader.sees({ Tick: 1, Active: 2, Queued: 0, State: "stopping" });
});

pageTest("each setting reaches the pool and its code", async (reader) => {
  await reader.open(SANDBOX);
  for (const [name, value, code] of [
    ["max", "9", "max_threads = 9;"],
    ["core", "5", "core_threads = 5;"],
    ["queue", "unbounded", "BOBBIN_UNBOUNDED"],
    ["keep-alive", "7", "BOBBIN_SEC(7)"],
    ["policy", "discard-oldest", "BOBBIN_POLICY_DISCARD_OLDEST"],
    ["order", "lifo", "BOBBIN_LIFO"],
    ["growth", "threads-first", "BOBBIN_THREADS_FIRST"],
  ]) {
    await reader.set(name, value);
    assert.ok((await reader.text("pre")).includes(code), code);
  }
  await reader.field("prestart").check();
  await reader.sees({ "Pool size": 5 });
});

pageTest("the presets", async (reader) => {
  await reader.openInstant(SANDBOX);
  for (const [preset, threads] of Object.entries({ Fixed: 2, Cached: 10, Single: 1 })) {
    await reader.press(preset);
    await reader.submit(10);
    await reader.sees({ "Pool size": threads, Queued: 10 - threads });
  }
});

pageTest("a running pool is resized, and a reset keeps the size", async (reader) => {
  await reader.open("v=1&do=submit*5,step");
  await reader.set("core", "4");
  await reader.sees({ Tick: 1, "Pool size": 4, Queued: 1 });
  await reader.press("Reset");
  assert.equal(await reader.field("core").inputValue(), "4");

  await reader.follow("v=1&preset=fixed&core=4&do=submit,core:2");
  await reader.press("Reset");
  assert.equal(await reader.field("max").inputValue(), "4");
});

pageTest("shutdown finishes the queue, and shutdown now drops it", async (reader) => {
  for (const [button, completed] of Object.entries({ Shutdown: 5, "Shutdown now": 2 })) {
    await reader.openInstant("v=1&do=submit*5");
    await reader.press(button, "Submit", "Run Until Idle");
    await reader.sees({ State: "terminated", Completed: completed, "Pool size": 0 });
    assert.match(await reader.text(".zone.rejected .task"), /#6✕$/);
  }
});

pageTest("the code says which idle thread a real pool wakes", async (reader) => {
  await reader.open(SANDBOX);
  assert.match(await reader.text("pre"), /wakes its newest idle thread/);
  await reader.set("wake", "most-recent");
  assert.doesNotMatch(await reader.text("pre"), /wakes/);
});

pageTest("the code and the link are copied", async (reader, page) => {
  await reader.open("v=1&view=steps&core=3&do=submit");
  for (const [button, expected] of [
    ["Copy code", await reader.text("pre")],
    ["Copy link", page.url()],
  ]) {
    const node = await page.getByRole("button", { name: button }).elementHandle();
    await node?.click();
    await page.waitForFunction((pressed) => pressed?.textContent === "Copied", node);
    assert.equal((await page.evaluate(() => navigator.clipboard.readText())).trim(), expected);
  }
});

pageTest("any order is offered, explained and copied", async (reader) => {
  for (const view of ["steps", "load"]) {
    await reader.open(`v=1&view=${view}`);
    await reader.press("Stealing");
    await reader.seesFields({ order: "any" });
    assert.match(await reader.text(".note"), /steal.*promises no order/);
    assert.match(await reader.text("pre"), /order = BOBBIN_ANY_ORDER;/);
    await reader.set("order", "fifo");
    assert.equal(await reader.text(".note"), "");
  }
});
