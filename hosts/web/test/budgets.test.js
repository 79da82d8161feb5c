// The size of the download, and memory over many plays.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { load, memoryBytes, Stage } from "timeline-web";

import { launch, visit } from "./browser.js";
import { serve } from "./server.js";
import { FIXTURES, PACKAGE, SOUNDS } from "./support.js";

test("a page that plays YAML, glTF, WAV, MP3 and Ogg Vorbis downloads under 1.15 MB with Brotli", async (t) => {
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
  assert.ok(brotli < 1_150_000, `${brotli} bytes`);
});

test("memory is flat over a thousand loads and plays", async (t) => {
  setFlagsFromString("--expose-gc");
  /** @type {() => void} */
  const collect = runInNewContext("gc");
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
  /** @type {Stage | undefined} */
  let lasting;
  /** @type {{ engine: number, script: number }[]} */
  const marks = [];
  for (let round = 1; round <= 1500; round++) {
    const sequence = await load("scene.yaml", { files });
    // One stage lasts through every play, and another is made for each.
    const fresh = new Stage();
    if (!lasting) (lasting = new Stage()).mixAt(8000);
    fresh.mixAt(8000);
    for (const stage of [lasting, fresh]) {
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
    }
    fresh.dispose();
    sequence.dispose();
    if (round % 100 !== 0) continue;
    collect();
    marks.push({ engine: memoryBytes(), script: process.memoryUsage().heapUsed });
  }
  // The heap takes a few hundred rounds to settle.
  const [warm, last] = [marks[4], marks[marks.length - 1]];
  t.diagnostic(`after 500 rounds ${JSON.stringify(warm)}, and after 1,500 ${JSON.stringify(last)}`);
  // The engine's memory grows by pages of 64 KiB.
  assert.ok(last.engine - warm.engine <= 2 * 65_536, JSON.stringify(marks));
  assert.ok(last.script - warm.script < 500_000, JSON.stringify(marks));
});
