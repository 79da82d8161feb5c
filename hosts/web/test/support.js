// Where things are, and the command line that the package is compared with.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const FIXTURES = join(PACKAGE, "../../fixtures");
export const SOUNDS = join(PACKAGE, "../../tests/sounds");
/** The third-party files. Tests that need them are skipped without them. */
export const CORPUS = process.env.TIMELINE_SHARED
  ? join(process.env.TIMELINE_SHARED, "corpus")
  : "";
export const NEEDS_CORPUS = { skip: CORPUS ? false : "TIMELINE_SHARED is not set" };
export const COMMAND = process.env.TIMELINE ?? "timeline";

/** Runs `timeline`. @param {string[]} words @param {string} [cwd] */
export function timeline(words, cwd) {
  const env = { ...process.env, TIMELINE_ROOT: CORPUS, NO_COLOR: "1" };
  const run = spawnSync(COMMAND, words, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 29 });
  if (run.error) throw run.error;
  return run;
}

/** A folder that is removed when the test that asks for it ends. @returns {string} */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "timeline-web-"));
  after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The largest difference between two lists of numbers. @param {ArrayLike<number>} a @param {ArrayLike<number>} b */
export function distance(a, b) {
  let most = a.length === b.length ? 0 : Infinity;
  for (let at = 0; at < a.length; at++) most = Math.max(most, Math.abs(a[at] - b[at]));
  return most;
}

/** The samples of a sequence's first seconds, as the command line renders them. @param {string} file @param {number} seconds */
export function rendered(file, seconds) {
  const path = join(scratch(), "sound.wav");
  const words = ["render", file, "--to", String(seconds), "-o", path, "--root", "/"];
  const { status, stderr } = timeline(words, dirname(file));
  assert.equal(status, 0, stderr);
  const wav = readFileSync(path);
  return new Float32Array(new Uint8Array(wav.subarray(wav.indexOf("data") + 8)).buffer);
}
