// Chromium, drawing on the CPU.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

import { PACKAGE } from "./support.js";

export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = {
  viewport: { width: 390, height: 750 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

/** Starts a browser that stops with the file's tests. @param {{ needsGesture?: boolean }} options */
export async function launch({ needsGesture = false } = {}) {
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      `--autoplay-policy=${needsGesture ? "document-user-activation-required" : "no-user-gesture-required"}`,
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-first-run",
    ],
  });
  after(() => browser.close());
  return browser;
}

/**
 * Opens a page. The test fails if it throws, logs an error, or asks any other site for anything.
 *
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(browser, url, options = { viewport: { width: 640, height: 360 } }) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const faults = [];
  await context.route(
    ({ origin }) => origin !== new URL(url).origin,
    (route) => (faults.push(`asked for ${route.request().url()}`), route.abort()),
  );
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (line) => {
    if (line.type() === "error") faults.push(`${line.text()} at ${line.location().url}`);
  });
  after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Waits for the page to be drawn, and keeps its picture in screenshots/. @param {import("playwright-core").Page} page @param {string} name */
export async function screenshot(page, name) {
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
  return PNG.sync.read(
    await page.screenshot({
      path: join(PACKAGE, "screenshots", `${name}.png`),
      animations: "disabled",
    }),
  );
}

/** The share of pixels that differ by more than `tolerance` of 255 in any colour. @param {PNG} a @param {PNG} b @param {number} tolerance */
export function difference(a, b, tolerance) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2].some((part) => Math.abs(a.data[at + part] - b.data[at + part]) > tolerance))
      count++;
  }
  return count / (a.width * a.height);
}

/** The page's player, once it shows a sequence. @param {import("playwright-core").Page} page */
export function playerOf(page) {
  const handle = page.waitForFunction(() => {
    const player = document.querySelector("timeline-player");
    return player?.director && player;
  });
  return /** @type {Promise<import("playwright-core").JSHandle<import("timeline-web/player").TimelinePlayer>>} */ (
    handle
  );
}
