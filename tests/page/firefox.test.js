// One short visit in Firefox, to what browsers are likeliest to differ in. Playwright drives only
// its own build of Firefox, so this uses Puppeteer.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { FIXTURE, pageUrl, program } from "./files.js";

const browser = await puppeteer.launch({ browser: "firefox", executablePath: program("FIREFOX") });
after(() => browser.close());

test("the page works in Firefox", async () => {
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 900 });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));

  /** @param {string} label */
  const press = (label) => page.locator(`::-p-xpath(//button[.="${label}"])`).click();
  /** @param {string} selector @param {string} text */
  const sees = (selector, text) =>
    page.waitForFunction(
      (where, what) => document.querySelector(where)?.textContent === what,
      {},
      selector,
      text,
    );

  await page.goto(pageUrl("trace.html", FIXTURE));
  await press("Zoom there");
  await sees(".readout", "größe 縮小 🧵 on W0: waited 18 ms, started at 21 ms, ran for 10 ms");
  await page.waitForFunction(() => {
    const canvas = document.querySelector("canvas");
    const pixels = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
    return pixels?.some((red, at) => at % 4 === 0 && pixels[at + 1] > red + 50);
  });

  await press("Step through");
  await page.select("[name=speed]", "Infinity");
  await press("reject");
  await sees("[data-figure=Completed]", "7");

  // The field changes as the press takes its focus, and the click still lands.
  await page.locator("[name=core]").fill("3");
  await press("Shutdown");
  await sees("[data-figure=State]", "terminated");
  assert.match(await page.evaluate(() => location.hash), /,core:3,shutdown$/);

  await press("Size");
  await sees("[data-figure=Threads]", "14");
  await page.evaluate(() => history.back());
  await sees("[data-figure=State]", "terminated");

  await press("Dark theme");
  await page.reload();
  await sees("[data-figure=Completed]", "7");
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
  assert.deepEqual(faults, []);
});
