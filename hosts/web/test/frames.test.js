// Every frame has the same bits as `timeline eval` gives on this machine's own processor.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { test } from "node:test";

import { load, Stage, starterAround, urlSource } from "timeline-web";
import { parse } from "yaml";

import {
  CORPUS,
  distance,
  FIXTURES,
  NEEDS_CORPUS,
  rendered,
  scratch,
  timeline,
} from "./support.js";

/**
 * @typedef {{ script?: string, locale?: string }} Run
 * @typedef {{ at: number | string, do: string, to: number | string, over?: number, choice?: string,
 *   actor?: string, parameter: string, value: number, position?: import("timeline-web").Vector, rotation?: number[] }} Command
 */

/** Angles in degrees as the engine reads them. @param {number[] | undefined} rotation @returns {Promise<import("timeline-web").Quaternion>} */
async function quaternion(rotation) {
  const files = { "turn.json": JSON.stringify({ actors: { turned: { rotation } } }) };
  const [, , , x, y, z, w] = (await load("turn.json", { files })).actors[0].placement;
  return [x, y, z, w];
}

/** Gives a script's command through the package's own calls. @param {import("timeline-web").Director} director @param {Command} command */
async function give(director, command) {
  const { actor, parameter, value, position, rotation } = command;
  if (command.do === "continue") director.continue(command.choice);
  else if (command.do === "skip") director.skip(command.to);
  else if (command.do === "stop") director.stop(command.over);
  else if (command.do === "set" && actor)
    director.actor(actor).setAnimatorParameter(parameter, value);
  else if (command.do === "set") director.set(parameter, value);
  else if (command.do === "place" && actor)
    director.actor(actor).place({ position, rotation: await quaternion(rotation) });
  else assert.fail(`this test cannot yet ${command.do}`);
}

/** Plays a file on both sides, and returns how many frames agreed. @param {string} file @param {Run} run */
async function compare(file, { script, locale }) {
  const options = [
    ...(script ? ["--script", script] : []),
    ...(locale ? ["--locale", locale] : []),
  ];
  const { status, stdout, stderr } = timeline(["eval", basename(file), ...options], dirname(file));
  assert.equal(status, 0, stderr);

  const [sequence, stage] = [await load(file, { locale }), new Stage()];
  const director = stage.play(sequence, { standIns: true, passesWaits: !script });
  /** @type {Command[]} */
  const commands = script ? parse(readFileSync(join(dirname(file), script), "utf8")) : [];
  const lines = stdout.trimEnd().split("\n");
  for (const line of lines) {
    const expected = JSON.parse(line);
    while (commands.length > 0) {
      const at = sequence.time(String(commands[0].at));
      if (at > expected.clock) break;
      if (at > stage.clock) stage.advance(at - stage.clock);
      await give(director, commands.splice(0, 1)[0]);
    }
    stage.advance(expected.clock - stage.clock);
    // Each float is written in the fewest digits that tell it from every other, and -0 is not 0 here.
    assert.deepEqual(director.frame(), expected);
    stage.takeEvents();
  }
  stage.dispose();

  return lines.length;
}

const sequences = readdirSync(FIXTURES, { recursive: true, encoding: "utf8" })
  .filter((path) => /(?<!\.snap|\.script)\.yaml$/.test(path))
  .map((path) => join(FIXTURES, path));
assert.ok(sequences.length >= 10);

for (const file of sequences) {
  test(`frames of ${relative(FIXTURES, file)} have the command line's bits`, async (t) => {
    /** @type {Run[]} */
    const tests = Object.values(parse(readFileSync(file, "utf8")).tests ?? {});
    const runs = [{}, ...tests.filter((run) => run.script ?? run.locale)];
    let frames = 0;
    for (const run of runs) frames += await compare(file, run);
    t.diagnostic(`${frames} frames in ${runs.length} runs`);
  });
}

test(
  "frames of the keep have the command line's bits, by either choice",
  NEEDS_CORPUS,
  async (t) => {
    const file = join(CORPUS, "keep/keep.yaml");
    const frames =
      (await compare(file, { script: "take.script.yaml" })) +
      (await compare(file, { script: "refuse.script.yaml" }));
    t.diagnostic(`${frames} frames`);
  },
);

test("frames of public models have the command line's bits", NEEDS_CORPUS, async (t) => {
  const folder = scratch();
  const models = ["gltf", "vrm"].flatMap((sort) =>
    readdirSync(join(CORPUS, sort))
      .filter((name) => /\.(glb|gltf|vrm)$/.test(name))
      .map((name) => join(CORPUS, sort, name)),
  );
  const source = urlSource(`${folder}/`);
  for (const model of models) {
    writeFileSync(join(folder, "scene.yaml"), await starterAround(relative(folder, model), source));
    await compare(join(folder, "scene.yaml"), {});
  }
  assert.ok(models.length >= 10);
  t.diagnostic(`${models.length} models`);
});

/** @param {string} file @param {number} seconds */
async function assertSoundsAlike(file, seconds) {
  const expected = rendered(file, seconds);
  const [sequence, stage, heard] = [
    await load(file),
    new Stage(),
    new Float32Array(expected.length),
  ];
  stage.mixAt(48_000);
  stage.play(sequence, { standIns: true, passesWaits: true });
  for (let step = 0; step < 60 * seconds; step++) {
    stage.advance(1 / 60);
    heard.set(stage.takeSamples(), step * 1600);
  }
  assert.ok(expected.some((sample) => Math.abs(sample) > 0.05));
  // Decoders and effects use the platform's own sines and powers.
  assert.ok(distance(heard, expected) < 1e-5, `off by ${distance(heard, expected)}`);
}

test("sound is what the command line renders", () =>
  assertSoundsAlike(join(FIXTURES, "dialogue.yaml"), 4));

test("so is the keep's, with its MP3, ducking and reverb", NEEDS_CORPUS, () =>
  assertSoundsAlike(join(CORPUS, "keep/keep.yaml"), 11),
);
