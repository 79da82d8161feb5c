import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { load, Loader, Stage, TimelineError, urlSource } from "timeline-web";

import { distance, FIXTURES } from "./support.js";

const SCENE = `
duration: 8
labels: { ask: 4 }
parameters: { name: Rhea }
actors:
  lamp: { properties: { glow: 0 }, nodes: [{ name: bulb, position: [0, 1, 0] }] }
tracks:
  - { type: property, actor: lamp, property: glow, keys: [{ time: 0, value: 0 }, { time: 8, value: 16 }] }
  - { type: subtitle, clips: [{ text: "Hello, {name}", speaker: Guard, duration: 8 }] }
  - { type: custom, kind: rumble, actor: lamp, clips: [{ duration: 8, data: { strength: 0.5 } }] }
  - type: signal
    markers:
      - { name: knock, time: 1, payload: { times: 3 } }
      - { type: wait, name: door, time: ask, choices: { in: 6, out: 0 }, default: in }`;

async function playing(text = SCENE) {
  const [sequence, stage] = [
    await load("scene.yaml", { files: { "scene.yaml": text } }),
    new Stage(),
  ];
  return { stage, director: stage.play(sequence) };
}

test("a step gives poses, properties, lines, clips and events", async () => {
  const { stage, director } = await playing();
  director.set("name", "Ada");
  stage.advance(2);
  const lamp = stage.actor("lamp");
  assert.equal(lamp, director.actor("lamp"));
  assert.deepEqual(lamp.properties, { glow: 4 });
  assert.deepEqual([...lamp.matrices().subarray(12)], [0, 1, 0, 1]);
  assert.deepEqual([...lamp.state().transforms], [0, 1, 0, 0, 0, 0, 1, 1, 1, 1]);
  assert.deepEqual(
    stage.subtitles.map(({ speaker, text }) => [speaker, text]),
    [["Guard", "Hello, Ada"]],
  );
  const [clip] = stage.customClips;
  assert.ok(clip.actor === lamp && clip.director === director);
  assert.deepEqual([clip.kind, clip.data, clip.local_time], ["rumble", { strength: 0.5 }, 2]);
  const [event, ...others] = stage.takeEvents();
  assert.deepEqual(
    [event.name, event.payload, event.clock, others],
    ["knock", { times: 3 }, 1, []],
  );
  assert.equal(event.director, director);
});

test("the transport takes seconds and the format's spellings", async () => {
  const { stage, director } = await playing();
  director.seek("ask - 30f");
  director.speed = 0.5;
  stage.advance(0.5);
  assert.equal(director.time, 3.75);
  director.pause();
  stage.advance(9);
  assert.deepEqual([director.state, director.time], ["paused", 3.75]);
  director.resume();
  stage.advance(9);
  assert.deepEqual(director.wait, { name: "door", choices: ["in", "out"], default: "in" });
  director.continue("out");
  director.setWeight(0.5);
  stage.advance(2);
  assert.deepEqual([director.time, stage.actor("lamp").properties.glow], [1, 1]);
  director.skip();
  assert.equal(director.state, "finished");
});

test("a save goes on to the bit", async () => {
  const sequence = await load(join(FIXTURES, "gate.yaml"));
  const [first, second] = [new Stage(), new Stage()];
  const directors = [first.play(sequence), second.play(sequence)];
  first.advance(3.3);
  first.takeEvents();
  await second.restore(first.save());
  for (const stage of [first, second]) stage.advance(4);
  assert.deepEqual(directors[1].frame(), directors[0].frame());
});

test("a crash says where it was, and the engine starts again", async () => {
  const loader = new Loader(urlSource(`${FIXTURES}/`));
  const [sequence, stage, other] = [await loader.load("gate.yaml"), new Stage(), new Stage()];
  const director = stage.play(sequence);
  await stage.restore(stage.save());
  // No array of over 2 GiB fits in the engine.
  const crash = { kind: "crash", message: /panicked or ran out of memory in `Stage.supply_pose`/ };
  assert.throws(() => other.addActor("a").supplyPose(new Float32Array(2 ** 29 + 8)), crash);
  assert.throws(() => stage.advance(1), crash);
  assert.equal(director.exists, false);
  for (const lost of [stage, other, sequence]) lost.dispose();

  const fresh = new Stage();
  const again = fresh.play(await loader.load("gate.yaml"));
  fresh.advance(3);
  await fresh.restore(fresh.save());
  assert.deepEqual([again.time, fresh.subtitles[0].text], [3, "Am I late?"]);
});

test("a bad call throws an error that says why, and the stage plays on", async () => {
  const { stage, director } = await playing();
  const lamp = stage.actor("lamp");
  /** @type {[() => unknown, string, RegExp][]} */
  const calls = [
    [() => stage.advance(NaN), "value", /finite/],
    [() => stage.advance(-1), "value", /from 0 to ten years/],
    [() => director.seek("aks"), "value", /did you mean `ask`/],
    [() => director.actor("lanp"), "not_found", /did you mean `lamp`/],
    [() => director.set("name", 3), "value", /name/],
    [() => lamp.setProperty("glow", Infinity), "value", /finite/],
    [() => lamp.setVisible(-1, false), "index", /has 1/],
    [() => lamp.supplyPose(new Float32Array(20)), "index", /1 nodes/],
    [() => lamp.place({ rotation: [0, 0, 0, 0] }), "value", /all zeros/],
    [() => new Stage().play(director.sequence, { bind: { lamp } }), "handle", /another/],
  ];
  for (const [call, kind, message] of calls)
    assert.throws(call, { name: "TimelineError", kind, message });
  await assert.rejects(stage.restore("{"), { kind: "value", message: /no save/ });
  stage.advance(1);
  assert.equal(director.time, 1);

  director.remove();
  assert.throws(() => director.time, { kind: "handle" });
  stage.dispose();
  assert.throws(() => lamp.state(), TimelineError);
  assert.deepEqual([lamp.exists, director.exists], [false, false]);
});

test("root motion adds up over the laps of a looping sequence", async () => {
  /** @param {string} property @param {string} to */
  const moving = (property, to) =>
    `{ channels: [{ node: root, property: ${property}, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: ${to} }] }] }`;
  const square = `
wrap: loop
animations:
  walk: ${moving("position", "[0, 0, 1]")}
  turn: ${moving("rotation", "[0, 90, 0]")}
actors:
  hero: { nodes: [{ name: root }] }
tracks:
  - { type: animation, actor: hero, root_motion: root, clips: [{ animation: walk }, { animation: turn }] }
`;
  const sequence = await load("square.yaml", { files: { "square.yaml": square } });
  const stage = new Stage();
  const director = stage.play(sequence, { standIns: true });
  const corners = [
    [0, 0, 1],
    [1, 0, 1],
    [1, 0, 0],
    [0, 0, 0],
  ];
  for (let lap = 0; lap < 12; lap++) {
    stage.advance(2);
    const position = director.actor("hero").state().placement.slice(0, 3);
    assert.ok(distance(position, corners[lap % 4]) < 1e-5, `lap ${lap} ends at ${position}`);
  }
  stage.dispose();
});
