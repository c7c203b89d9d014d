// Drives the page that `bobbin view` writes, from file://, as a reader would.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { pageUrl, program } from "./files.js";

/** @typedef {import("playwright-core").Page} Page */

const PLAIN_PAGE = pageUrl("page.html");

const browser = await chromium.launch({
  executablePath: program("CHROMIUM"),
  chromiumSandbox: process.getuid?.() !== 0,
});

after(() => browser.close());

export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

export class Reader {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * Loads the page afresh.
   * @param {string} fragment
   */
  async open(fragment) {
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto(`${PLAIN_PAGE}#${fragment}`);
    await this.page.locator("main > *").waitFor();
  }

  /**
   * Loads the page that `bobbin view` writes for a trace.
   * @param {string[]} words
   */
  async openTrace(...words) {
    await this.page.goto(pageUrl("trace.html", ...words));
    await this.page.locator("main > *").waitFor();
  }

  /**
   * Opens the page with no waiting between moves.
   * @param {string} fragment
   */
  async openInstant(fragment) {
    await this.open(fragment);
    await this.set("speed", "Instant");
  }

  /**
   * Edits the URL of the open page.
   * @param {string} fragment
   */
  async follow(fragment) {
    await this.page.evaluate(
      (hash) =>
        new Promise((done) => {
          addEventListener("hashchange", () => done(null), { once: true });
          location.hash = hash;
        }),
      fragment,
    );
  }

  async reload() {
    await this.page.reload();
    await this.page.locator("main > *").waitFor();
  }

  /** The browser's Back button, which must not leave the page. */
  async back() {
    await this.page.evaluate(
      () =>
        new Promise((done) => {
          addEventListener("popstate", () => done(null), { once: true });
          history.back();
        }),
    );
  }

  /** From here on, time passes only by `page.clock.runFor`. */
  async stopClock() {
    await this.page.clock.install({ time: 0 });
    await this.page.clock.pauseAt(3600000);
  }

  /** @param {string[]} names */
  async press(...names) {
    for (const name of names) {
      await this.page.getByRole("button", { name, exact: true }).first().click();
    }
  }

  /** @param {string} name */
  field(name) {
    return this.page.locator(`[name="${name}"]`);
  }

  /** @param {string} name @param {string} value */
  async set(name, value) {
    const field = this.field(name);
    if ((await field.getAttribute("type")) === "text") {
      await field.fill(value);
      await field.press("Enter");
    } else {
      await field.selectOption({ label: value });
    }
  }

  /** @param {Record<string, string>} expected */
  async seesFields(expected) {
    for (const [name, value] of Object.entries(expected)) {
      assert.equal(await this.field(name).inputValue(), value, name);
    }
  }

  /**
   * The message that belongs to a field.
   * @param {string} name
   */
  async complaint(name) {
    return this.text(`#${await this.field(name).getAttribute("aria-describedby")}`);
  }

  /** @param {string} title */
  chart(title) {
    return this.page.locator(`[aria-label="${title}"] canvas`);
  }

  /** @param {string} title */
  readout(title) {
    return this.text(`[aria-label="${title}"] .readout`);
  }

  /**
   * Checks that all of an element is in the window.
   * @param {string} selector
   */
  async hasInSight(selector) {
    const place = await this.page.locator(selector).boundingBox();
    const height = this.page.viewportSize()?.height ?? 0;
    assert.ok(place && place.y > -1 && place.y + place.height < height + 1, selector);
  }

  /** @param {number | string} tasks */
  async submit(tasks) {
    await this.page.getByRole("textbox", { name: "Tasks" }).fill(String(tasks));
    await this.press("Submit");
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.page.locator(selector).allTextContents()).join(" ").trim();
  }

  /** @param {Record<string, string | number>} expected */
  async sees(expected) {
    for (const [label, value] of Object.entries(expected)) {
      assert.equal(await this.text(`[data-figure="${label}"]`), String(value), label);
    }
  }

  /** The timeline, as a screen reader is told it. */
  async timeline() {
    const label = await this.page
      .getByRole("img", { name: /^Timeline/ })
      .getAttribute("aria-label");
    return (label ?? "").replace("Timeline: ", "").split("; ").sort();
  }

  fragment() {
    return this.page.evaluate(() => location.hash.slice(1));
  }
}

/**
 * A test that also fails on any console message, uncaught error or request beyond the file.
 * @param {string} name
 * @param {(reader: Reader, page: Page) => Promise<void>} body
 * @param {import("playwright-core").BrowserContextOptions} device
 */
export function pageTest(name, body, device = {}) {
  test(name, async () => {
    // In a context of its own, because a fake clock stops every page of its context.
    const page = await browser.newPage({
      ...device,
      permissions: ["clipboard-read", "clipboard-write"],
    });
    /** @type {string[]} */
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("request", (request) => {
      if (!request.isNavigationRequest() || !request.url().startsWith("file:"))
        faults.push(request.url());
    });
    try {
      await body(new Reader(page), page);
    } finally {
      await page.close();
    }
    assert.deepEqual(faults, []);
  });
}
