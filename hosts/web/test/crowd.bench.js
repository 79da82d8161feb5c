// 1,000 characters of 64 joints that each blend two fully keyed clips, beside three.js's AnimationMixer.
// Both sides play the same file, take turns in one process, and must come to the same matrices.
//
// npm run bench

import assert from "node:assert/strict";

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { load, Stage } from "timeline-web";
import { ThreeStage } from "timeline-web/three";

const [CHARACTERS, JOINTS, KEYS, STEP] = [1000, 64, 121, 1 / 60];
const ROUNDS = Number(process.argv[2] ?? 21);

/** A humanoid of depth 11 with two clips of 4 s, as in the Rust benchmarks. @returns {string} */
function humanoid() {
  /** @type {{ name: string, children?: number[] }[]} */
  const nodes = [];
  /** @param {number} from @param {number} length @returns {number} */
  const chain = (from, length) => {
    if (length === 0) return from;
    if (from >= 0) (nodes[from].children ??= []).push(nodes.length);
    return chain(nodes.push({ name: `j${nodes.length}` }) - 1, length - 1);
  };
  const hips = chain(-1, 1);
  const chest = chain(hips, 3);
  const head = chain(chest, 2);
  for (let bone = 0; bone < 10; bone++) chain(head, 1);
  for (let side = 0; side < 2; side++) {
    const hand = chain(chest, 4);
    for (let finger = 0; finger < 5; finger++) chain(hand, 3);
    chain(hips, 5);
  }
  assert.equal(nodes.length, JOINTS);

  /** @type {[number[], object[]]} */
  const [floats, accessors] = [[], []];
  /** @param {string} type @param {number[]} values */
  const accessor = (type, values) => {
    const bounds = type === "SCALAR" ? { min: [0], max: [4] } : {};
    accessors.push({
      bufferView: 0,
      byteOffset: 4 * floats.length,
      componentType: 5126,
      count: KEYS,
      type,
      ...bounds,
    });
    floats.push(...values);
    return accessors.length - 1;
  };
  const times = Array.from({ length: KEYS }, (_, key) => key / 30);
  const input = accessor("SCALAR", times);
  const animations = [2, 3].map((cycles) => {
    const tracks = nodes.flatMap((_, node) => {
      const seed = node * 1.7 + cycles;
      const axis = new THREE.Vector3(Math.sin(seed), Math.cos(seed), 0.5).normalize();
      const waves = times.map((time) => Math.sin((time / 4) * cycles * 2 * Math.PI + seed));
      /** @param {number[]} from @param {number} by */
      const along = (from, by) =>
        waves.flatMap((wave) => axis.toArray().map((part, at) => from[at] + part * wave * by));
      const turns = waves.flatMap((wave) =>
        new THREE.Quaternion().setFromAxisAngle(axis, wave * 0.8).toArray(),
      );
      return [
        { node, path: "translation", output: accessor("VEC3", along([0, 0.1, 0], 0.01)) },
        { node, path: "rotation", output: accessor("VEC4", turns) },
        { node, path: "scale", output: accessor("VEC3", along([1, 1, 1], 0.02)) },
      ];
    });
    return {
      name: cycles === 2 ? "a" : "b",
      samplers: tracks.map(({ output }) => ({ input, output })),
      channels: tracks.map(({ node, path }, sampler) => ({ sampler, target: { node, path } })),
    };
  });
  const [byteLength, base64] = [
    4 * floats.length,
    Buffer.from(Float32Array.from(floats).buffer).toString("base64"),
  ];
  const buffers = [{ byteLength, uri: `data:application/octet-stream;base64,${base64}` }];
  const [asset, scenes, bufferViews] = [
    { version: "2.0" },
    [{ nodes: [0] }],
    [{ buffer: 0, byteLength }],
  ];
  return JSON.stringify({
    asset,
    scene: 0,
    scenes,
    nodes,
    animations,
    accessors,
    bufferViews,
    buffers,
  });
}

// three.js reports its progress with a class that Node lacks.
Object.assign(globalThis, { ProgressEvent: Event });

const model = humanoid();
const phases = Array.from({ length: CHARACTERS }, (_, index) => ((index * 0.618034) % 1) * 4);
const text = `
  wrap: loop
  actors: { hero: { model: hero.gltf } }
  tracks:
    - { type: animation, actor: hero, clips: [{ animation: a }], layers: [{ weight: 0.7, clips: [{ animation: b }] }] }`;
const sequence = await load("crowd.yaml", { files: { "crowd.yaml": text, "hero.gltf": model } });

const stage = new Stage();
const actors = phases.map((phase) => {
  const hero = stage.spawn(sequence, "hero");
  stage.play(sequence, { bind: { hero } }).seek(phase);
  return hero;
});

const gltf = await new GLTFLoader().parseAsync(model, "");
const mixers = phases.map((phase) => {
  const top = gltf.scene.clone();
  const mixer = new THREE.AnimationMixer(top);
  [0.3, 0.7].forEach(
    (weight, clip) =>
      (mixer.clipAction(gltf.animations[clip]).setEffectiveWeight(weight).play().time = phase),
  );
  return { top, mixer };
});

const adapter = new ThreeStage(new THREE.Scene(), { sound: false });
for (const phase of phases)
  (await adapter.play(sequence, { bind: { hero: gltf.scene.clone() } })).seek(phase);

let sum = 0;
const sides = {
  engine: () => {
    stage.advance(STEP);
    stage.takeEvents();
    for (const actor of actors) sum += actor.matrices()[16 * JOINTS - 2];
  },
  mixer: () => mixers.forEach(({ mixer }) => mixer.update(STEP)),
  matrices: () => mixers.forEach(({ top }) => top.updateMatrixWorld()),
  adapter: () => adapter.update(STEP),
};

/** Each side's CPU time for a step, in milliseconds. */
function round() {
  const times = Object.values(sides).map((step) => {
    const before = process.cpuUsage();
    for (let count = 0; count < 3; count++) step();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 3000;
  });
  const [engine, mixer, matrices, adapter] = times;
  return { engine, mixer, matrices, adapter };
}

const rounds = Array.from({ length: 5 + ROUNDS }, round).slice(5);
/** @param {(times: ReturnType<typeof round>) => number} of */
const median = (of) => rounds.map(of).sort((a, b) => a - b)[rounds.length >> 1];

assert.ok(Number.isFinite(sum));
actors.forEach((actor, index) => {
  const ours = actor.matrices();
  mixers[index].top.children[0].traverse(({ name, matrixWorld }) => {
    const at = 16 * Number(name.slice(1));
    assert.ok(
      matrixWorld.elements.every((theirs, part) => Math.abs(theirs - ours[at + part]) < 1e-3),
      "the matrices differ",
    );
  });
});

/** @type {[string, (times: ReturnType<typeof round>) => number, (times: ReturnType<typeof round>) => number][]} */
const rows = [
  [
    "Stage, with matrices, beside the mixers and updateMatrixWorld",
    (it) => it.engine,
    (it) => it.mixer + it.matrices,
  ],
  ["Stage, with matrices, beside the mixers alone", (it) => it.engine, (it) => it.mixer],
  ["ThreeStage on a page's objects, beside the mixers alone", (it) => it.adapter, (it) => it.mixer],
];
console.log(
  "| a step of 1,000 characters | ours | three.js | times as fast |\n| --- | ---: | ---: | ---: |",
);
for (const [work, ours, theirs] of rows) {
  const ratio = median((times) => theirs(times) / ours(times));
  console.log(
    `| ${work} | ${median(ours).toFixed(1)} ms | ${median(theirs).toFixed(1)} ms | ${ratio.toFixed(1)} |`,
  );
}
