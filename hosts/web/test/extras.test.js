// The second module, which each of these tests' workers starts without.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";

import { CORPUS, distance, PACKAGE, rendered, scratch, SOUNDS } from "./support.js";

/** Plays half a second in an engine of its own. @param {string} file @param {string} [extras] */
async function play(file, extras) {
  const code = `import("timeline-web").then(async ({ init, load, Stage }) => {
    const { parentPort, workerData } = await import("node:worker_threads");
    await init(undefined, workerData.extras);
    const [sequence, stage] = [await load(workerData.file), new Stage()];
    stage.mixAt(48_000);
    stage.play(sequence);
    stage.advance(0.5);
    parentPort.postMessage(stage.takeSamples().slice());
  })`;
  const worker = new Worker(code, { eval: true, workerData: { file, extras } });
  return /** @type {Float32Array} */ ((await once(worker, "message"))[0]);
}

// Node has no Web Audio to decode Opus.
const sounds = [SOUNDS, join(PACKAGE, "test/sounds")].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /\.(?!opus)/.test(name))
    .map((name) => join(folder, name)),
);
assert.ok(sounds.length >= 15);
if (CORPUS) sounds.push(join(CORPUS, "audio/audacity24bit_level5.flac"));

for (const sound of sounds) {
  const isRare = /\.(m4a|aac|aiff|flac)$/.test(sound);
  test(`${sound.split("/").at(-1)} plays ${isRare ? "with" : "without"} the second module`, async () => {
    const folder = scratch();
    const [scene, missing] = [join(folder, "scene.yaml"), join(folder, "missing.wasm")];
    const clips = [{ file: relative(folder, sound), duration: 0.5 }];
    writeFileSync(scene, JSON.stringify({ tracks: [{ type: "audio", clips }] }));
    if (isRare) await assert.rejects(play(scene, missing), /cannot download .*missing\.wasm/);
    const [heard, expected] = [
      await play(scene, isRare ? undefined : missing),
      rendered(scene, 0.5),
    ];
    assert.ok(expected.some((sample) => Math.abs(sample) > 0.001));
    assert.ok(distance(heard, expected) < 1e-5, `off by ${distance(heard, expected)}`);
  });
}
