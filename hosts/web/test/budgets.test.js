// The size of the download, and memory over many plays.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { init, load, memoryBytes, Stage } from "timeline-web";

import { launch, visit } from "./browser.js";
import { serve } from "./server.js";
import { FIXTURES, PACKAGE, SOUNDS } from "./support.js";

test("a page that plays YAML, glTF, WAV, MP3 and Ogg Vorbis downloads under 1 MB with Brotli", async (t) => {
  const scene = `
    actors: { héro: { model: assets/character.glb } }
    tracks:
      - { type: animation, actor: héro, clips: [{ animation: walk }] }
      - { type: audio, clips: [{ file: assets/footstep.wav }, { file: sounds/lame.mp3 }, { file: sounds/late.ogg }] }`;
  const { url, requests } = await serve(
    { "/dist/": join(PACKAGE, "dist"), "/assets/": join(FIXTURES, "assets"), "/sounds/": SOUNDS },
    { "/index.html": "<!doctype html>", "/scene.yaml": scene },
  );
  const page = await visit(await launch(), url);
  const peak = await page.evaluate(async (entry) => {
    /** @type {typeof import("timeline-web")} */
    const { load, Stage } = await import(entry);
    const [sequence, stage] = [await load("scene.yaml"), new Stage()];
    stage.mixAt(8000);
    stage.play(sequence);
    stage.advance(sequence.duration);
    return Math.max(...stage.takeSamples());
  }, "/dist/index.js");
  assert.ok(peak > 0.1);

  const paths = requests.map((line) => line.slice("GET /".length));
  const files = paths
    .filter((path) => path.startsWith("dist/"))
    .map((path) => readFileSync(join(PACKAGE, path)));
  const [brotli, gzip] = [brotliCompressSync, gzipSync].map((compress) =>
    files.reduce((sum, file) => sum + compress(file).length, 0),
  );
  t.diagnostic(`${files.length} files: ${brotli} bytes with Brotli, and ${gzip} with gzip`);
  assert.ok(paths.includes("dist/generated/engine_bg.wasm"));
  assert.ok(brotli < 1_000_000, `${brotli} bytes`);
});

async function mixingStage() {
  await init();
  const stage = new Stage();
  stage.mixAt(8000);
  return stage;
}

/** Loads a character with sound, plays it for a step, and takes it away. @param {Stage} stage */
async function playOnce(stage) {
  const files = {
    "hero.glb": readFileSync(join(FIXTURES, "assets/character.glb")),
    "step.wav": readFileSync(join(FIXTURES, "assets/footstep.wav")),
    "shot.yaml":
      "{ actors: { cam: { camera: {} } }, tracks: [{ type: camera, clips: [{ actor: cam, duration: 0.2 }] }] }",
    "scene.yaml": `
      actors: { hero: { model: hero.glb, animator: idle } }
      tracks:
        - { type: animation, actor: hero, clips: [{ animation: walk, duration: 0.2 }] }
        - { type: audio, clips: [{ file: step.wav }] }
        - { type: control, clips: [{ sequence: shot.yaml }], markers: [{ name: cue, time: 0.01 }] }`,
  };
  const sequence = await load("scene.yaml", { files });
  const director = stage.play(sequence);
  stage.advance(0.02);
  assert.ok(
    stage.takeSamples().some(Boolean) &&
      stage.takeEvents().some(({ name }) => name === "cue") &&
      stage.camera,
  );
  const hero = director.actor("hero");
  director.remove();
  hero.remove();
  sequence.dispose();
}

/**
 * Fails if some thousands of rounds take more memory.
 * @param {import("node:test").TestContext} t @param {number} thousands @param {() => Promise<void>} round
 */
async function assertFlat(t, thousands, round) {
  setFlagsFromString("--expose-gc");
  /** @type {() => void} */
  const collect = runInNewContext("gc");
  /** @param {number} rounds */
  const after = async (rounds) => {
    for (let count = 0; count < rounds; count++) await round();
    // Finalisers run between turns of the event loop, and free what a second collection then takes.
    collect();
    await setImmediate();
    collect();
    return { engine: memoryBytes(), script: process.memoryUsage().heapUsed };
  };
  // JavaScript's heap takes a few hundred rounds to settle.
  const [warm, last] = [await after(500), await after(1000 * thousands)];
  const marks = `after 500 rounds ${JSON.stringify(warm)}, and ${thousands},000 later ${JSON.stringify(last)}`;
  t.diagnostic(marks);
  // The engine's memory grows by pages of 64 KiB. One page in a thousand rounds is 65 bytes a round.
  assert.ok(last.engine - warm.engine <= 65_536 * thousands, marks);
  assert.ok(last.script - warm.script < 500_000, marks);
}

// These two are apart because a mixer needs blocks of half a megabyte. What a lasting stage holds can
// lie in the place of one that was freed, and the heap then grows by a block though nothing has leaked.
// It can also grow once by the six pages of the model's file, so the lasting stage needs a longer run.

test("memory is flat over seven thousand loads and plays on one stage", async (t) => {
  const stage = await mixingStage();
  await assertFlat(t, 7, () => playOnce(stage));
  stage.dispose();
});

test("memory is flat over a thousand loads and plays, each on a stage of its own", (t) =>
  assertFlat(t, 1, async () => {
    const stage = await mixingStage();
    await playOnce(stage);
    stage.dispose();
  }));
