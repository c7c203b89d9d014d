import assert from "node:assert/strict";
import axe from "axe-core";
import { pageTest, PHONE } from "./browser.js";
import { FIXTURE } from "./files.js";

pageTest("the keyboard alone drives a run", async (reader, page) => {
  await reader.openInstant("v=1&do=");
  await page.getByRole("button", { name: "sandbox" }).focus();
  for (const key of ["Tab", "5", "Enter", "r", "Tab"]) await page.keyboard.press(key);
  await reader.sees({ Tick: 0, Queued: 3 });
  await page.keyboard.type("swnb");
  await reader.sees({ Tick: 1, "Pool size": 2 });
  await page.keyboard.press("r");
  await reader.sees({ Completed: 5 });
  await page.keyboard.press("x");
  await reader.sees({ Completed: 0 });
});

pageTest("tasks move, unless motion is reduced", async (reader, page) => {
  const movesOnStep = () =>
    page.getByRole("button", { name: "Step", exact: true }).evaluate((button) => {
      button.dispatchEvent(new Event("click"));
      return document.querySelector(".stage")?.getAnimations({ subtree: true }).length ?? 0;
    });
  await reader.open("v=1&demo=grow&do=step*2");
  assert.ok((await movesOnStep()) > 0);
  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.equal(await movesOnStep(), 0);
});

pageTest("the theme follows the system, and then the reader", async (reader, page) => {
  const scheme = () => page.evaluate(() => getComputedStyle(document.body).colorScheme);
  await page.emulateMedia({ colorScheme: "dark" });
  await reader.open("");
  assert.equal(await scheme(), "dark");
  await reader.press("Light theme");
  assert.equal(await scheme(), "light");
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  assert.equal(await scheme(), "light");
  await reader.reload();
  assert.equal(await scheme(), "light");
});

pageTest("the theme can be chosen where storage is denied", async (reader, page) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  });
  await reader.open("");
  await reader.press("Dark theme", "Light theme");
});

pageTest("nothing is wider than a small phone", async (reader, page) => {
  await page.setViewportSize({ width: 320, height: 640 });
  for (const fragment of [
    "v=1&queue=40&max=30&do=submit*90",
    "v=1&view=load&rate=x",
    "v=1&view=load&preset=cached&burst=200",
  ]) {
    await reader.open(fragment);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, fragment);
  }
});

pageTest(
  "on a phone, a demo plays in sight",
  async (reader) => {
    for (const button of ["reject", "Run Until Idle"]) {
      await reader.open("");
      await reader.press(button);
      await reader.hasInSight(".stage");
      await reader.hasInSight(".why");
    }
  },
  PHONE,
);

pageTest(
  "on a phone, a field's effect is in sight",
  async (reader, page) => {
    for (const [link, name, value, effect] of [
      [
        "view=size&rate=1000&service=10ms&cores=8",
        "compute",
        "1ms",
        "14 threads: mean wait 435 µs",
      ],
      ["view=load", "core", "1", "p99 wait"],
      ["do=submit*5", "core", "4", "4 threads, 4 active, 1 queued"],
    ]) {
      await reader.open(`v=1&${link}`);
      await reader.set(name, value);
      await page.locator(".side .card").last().scrollIntoViewIfNeeded();
      await reader.hasInSight(".glance");
      assert.ok((await reader.text(".glance")).startsWith(effect), effect);
    }
  },
  PHONE,
);

/** Between them they have every view, and every kind of message. */
const AUDITED = [
  "view=trace",
  "view=tune",
  "view=steps&demo=reject&do=step*18",
  "view=load&preset=fixed&core=40&queue=5&rate=9000&service=10ms&tasks=500&seed=x",
  "view=size",
  "view=fit",
  "view=fit&usl=9,0.1,0.01&amdahl=9,0.2&points=1:9,2:16,4:26,8:32",
];

for (const [colorScheme, device] of /** @type {const} */ ([
  ["light", {}],
  ["dark", PHONE],
])) {
  pageTest(
    `axe-core finds no fault in the ${colorScheme} theme`,
    async (reader, page) => {
      await reader.openTrace(FIXTURE);
      await page.evaluate(axe.source);
      for (const link of AUDITED) {
        await reader.follow(`v=1&${link}`);
        await page
          .locator("details")
          .evaluateAll((all) => all.forEach((one) => one.setAttribute("open", "")));
        /** @type {axe.AxeResults} */
        const { violations, passes } = await page.evaluate("axe.run()");
        const faults = violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html }) => `${id}: ${html}`),
        );
        assert.deepEqual(faults, [], link);
        assert.ok(passes.some(({ id }) => id === "color-contrast"));
      }
    },
    { ...device, colorScheme, reducedMotion: "reduce" },
  );
}
