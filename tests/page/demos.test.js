import assert from "node:assert/strict";
import { pageTest } from "./browser.js";

// As OpenJDK 17's ThreadPoolExecutor runs them: "task thread start end", and "thread exit".
const GROW = "1 T1 0 4, 2 T2 0 4, 6 T3 0 4, 7 T4 0 4, 3 T1 4 8, 4 T2 4 8, 5 T3 4 8";
const DEMOS = [
  ["light-load", "1 T1 0 4, 2 T2 5 9, 3 T1 10 14", ""],
  ["fill-queue", "1 T1 0 4, 2 T2 0 4, 3 T1 4 8, 4 T2 4 8, 5 T1 8 12", ""],
  ["grow", `${GROW}, T4 7, T1 11`, ""],
  ["time-out", `${GROW}, T4 7, T1 11`, ""],
  ["reject", `${GROW}, T4 7, T1 11`, "#8✕ #9✕"],
  ["caller-runs", `${GROW}, 8 main 0 4, 9 T4 4 8, T1 11, T2 11`, ""],
];

/** @param {string} entry */
function inWords(entry) {
  const [first, second, start, end] = entry.split(" ");
  return end ? `#${first} on ${second} from ${start} to ${end}` : `${first} exits at ${second}`;
}

pageTest("each demo gives its known result", async (reader) => {
  await reader.openInstant("");
  for (const [name, result, rejected] of DEMOS) {
    await reader.press(name);
    assert.deepEqual(await reader.timeline(), result.split(", ").map(inWords).sort(), name);
    assert.equal(await reader.text(".zone.rejected .task"), rejected, name);
    await reader.sees({ "Pool size": 2, Active: 0, Queued: 0 });
  }
});

pageTest("each step lights its rule and says why", async (reader) => {
  await reader.open("v=1&demo=reject");
  const lit = [];
  for (let task = 1; task <= 8; task++) {
    await reader.press("Step");
    lit.push(await reader.text(".rules [aria-current=true] b"));
    assert.match(await reader.text(".why"), new RegExp(`#${task}\\b`));
  }
  const [core, queue, grow] = ["Below core", "Room in the queue", "Full, below max"];
  assert.deepEqual(lit, [core, core, queue, queue, queue, grow, grow, "Full, at max"]);
  assert.equal(await reader.text(".zone.queue .task"), "#3 #4 #5");
  assert.equal(await reader.text(".zone.threads .task"), "#1 #2 #6 #7");
});

pageTest("an idle thread is in poll with a countdown, or in take", async (reader) => {
  await reader.open("v=1&demo=grow&do=step*15");
  assert.equal(await reader.text("[data-thread=T4]"), "T4 idle in poll 2 ticks left");
  await reader.follow("v=1&demo=light-load&do=step*5");
  assert.equal(await reader.text("[data-thread=T1]"), "T1 idle in take");
});

pageTest("the counters add up at every step of caller-runs", async (reader, page) => {
  await reader.open("v=1&demo=caller-runs");
  for (let steps = 0; steps < 26; steps++) {
    await page.keyboard.press("n");
    await reader.sees({ Completed: await page.locator(".zone.done .task").count() });
  }
  assert.equal(await reader.text(".zone.done h2"), "Done 9 (1 by main)");
});
