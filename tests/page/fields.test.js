// What a reader enters is used, or stays in its field with the reason.

import assert from "node:assert/strict";
import { pageTest, PHONE } from "./browser.js";

pageTest("a refused value stays, with its message, and the run goes on", async (reader) => {
  await reader.open("v=1&do=submit*5");
  await reader.set("max", "1");
  await reader.press("Step");
  await reader.set("queue", "9");
  await reader.sees({ Tick: 1, Active: 2, Queued: 3 });
  await reader.seesFields({ max: "1", queue: "9" });
  assert.match(await reader.complaint("max"), /^Core must not be above max.* Still using 4\.$/);
  assert.equal(await reader.field("max").getAttribute("aria-invalid"), "true");
  await reader.set("max", "4");
  assert.equal(await reader.text(".complaint"), "");
});

pageTest("a refused value is tried again", async (reader) => {
  for (const link of ["max=1", "do=submit", "view=load&max=1&burst=9"]) {
    await reader.open(`v=1&${link}`);
    await reader.set("queue", "lots");
    await reader.set("core", "8");
    assert.notEqual(await reader.complaint("core"), "", link);
    await reader.set("max", "10");
    assert.match(await reader.text("pre"), /core_threads = 8;\n.*max_threads = 10;/, link);
    assert.equal(await reader.complaint("core"), "");
    await reader.seesFields({ queue: "lots" });
  }
});

pageTest("so is a switch", async (reader) => {
  await reader.open("v=1&keep-alive=0");
  await reader.field("core-timeout").check();
  assert.match(await reader.complaint("core-timeout"), /Still using off/);
  await reader.set("keep-alive", "2");
  assert.match(await reader.text("pre"), /core_timeout = true/);
});

pageTest("a preset or a demo replaces a refused size", async (reader) => {
  for (const [button, core] of Object.entries({ Single: "1", grow: "2" })) {
    await reader.open("v=1&max=3");
    await reader.set("core", "8");
    await reader.press(button);
    await reader.seesFields({ core });
    assert.equal(await reader.text(".complaint"), "");
  }
});

pageTest("cores, compute and wait can be filled in any order", async (reader) => {
  const fields = Object.entries({ cores: "8", compute: "50ms", wait: "150ms" });
  for (const order of ["012", "021", "102", "120", "201", "210"]) {
    await reader.open("v=1&view=size");
    for (const index of order) await reader.set(...fields[Number(index)]);
    assert.match(await reader.text(".summary"), /= 32 threads/, order);
    assert.equal(await reader.text(".complaint"), "");
  }
});

for (const [how, device] of /** @type {const} */ ([
  ["click", {}],
  ["tap", PHONE],
])) {
  pageTest(
    `the ${how} that leaves a corrected field is not lost`,
    async (reader, page) => {
      await reader.open("v=1&do=");
      // Shutdown is below the message, so it moves when that goes.
      for (const [name, value] of Object.entries({ Submit: "5", Shutdown: "6" })) {
        await reader.set("queue", "x".repeat(40));
        await reader.field("queue").fill(value);
        await page.getByRole("button", { name, exact: true })[how]();
      }
      assert.match(await reader.fragment(), /queue=5&do=submit,queue:6,shutdown$/);
    },
    device,
  );
}

pageTest("Core and Max change each other only to make way", async (reader) => {
  for (const [name, value, core, max] of [
    ["core", "0", "0", "4"],
    ["core", "2", "2", "4"],
    ["core", "8", "8", "8"],
    ["max", "8", "4", "8"],
  ]) {
    await reader.open("v=1&view=load");
    await reader.set(name, value);
    await reader.reload();
    await reader.seesFields({ core, max });
  }
});

pageTest("numbers can be typed as the page prints them", async (reader) => {
  await reader.open("v=1&view=size");
  await reader.set("rate", "2,000");
  await reader.set("service", "5 ms");
  await reader.set("p99", "435 µs");
  await reader.sees({ Threads: 18 });

  await reader.openInstant("v=1&do=submit");
  await reader.set("queue", "1,000");
  await reader.set("keep-alive", "500 ms");
  await reader.submit("1,000");
  await reader.reload();
  await reader.sees({ Queued: 999 });
  assert.match(await reader.text("pre"), /BOBBIN_MS\(500\)/);
});

pageTest("a bad count of tasks is named", async (reader) => {
  await reader.open("v=1&do=");
  await reader.submit("1e18");
  assert.match(await reader.text(".toolbar .complaint"), /^Tasks .*1e18/);
  await reader.submit(1);
  await reader.sees({ Active: 1 });
  assert.equal(await reader.text(".complaint"), "");
});
