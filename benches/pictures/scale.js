// How cost follows what is in view, and memory the length of a film, on one mesh of a million triangles.

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { timedRender } from './timed.js';

const out = fs.mkdtempSync(path.join(os.tmpdir(), 'timeline-scale-'));

// Rolling ground, 200 m across.
const side = 709;
const positions = new Float32Array(side * side * 3);
const indices = new Uint32Array((side - 1) ** 2 * 6);
for (let vertex = 0, next = 0; vertex < side * side; vertex += 1) {
  const [column, row] = [vertex % side, Math.floor(vertex / side)];
  const [x, z] = [column, row].map((step) => (step / (side - 1) - 0.5) * 200);
  positions.set([x, Math.sin(x * 0.9) * Math.cos(z * 0.7), z], vertex * 3);
  if (column > 0 && row > 0) indices.set([vertex - side - 1, vertex - 1, vertex, vertex - side - 1, vertex, vertex - side], 6 * next++);
}
fs.writeFileSync(path.join(out, 'ground.bin'), Buffer.concat([positions, indices].map((it) => Buffer.from(it.buffer))));
fs.writeFileSync(path.join(out, 'ground.gltf'), JSON.stringify({
  asset: { version: '2.0' },
  nodes: [{ mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
  accessors: [
    { bufferView: 0, componentType: 5126, count: side * side, type: 'VEC3' },
    { bufferView: 0, byteOffset: positions.byteLength, componentType: 5125, count: indices.length, type: 'SCALAR' },
  ],
  bufferViews: [{ buffer: 0, byteLength: positions.byteLength + indices.byteLength }],
  buffers: [{ uri: 'ground.bin', byteLength: positions.byteLength + indices.byteLength }],
}));

/** @type {(position: number[], target: number[], frames: number) => ReturnType<typeof timedRender>} */
const film = (position, target, frames) => {
  const actors = { ground: { model: 'ground.gltf' }, eye: { position, camera: { fov: 45, look_at: target } } };
  fs.writeFileSync(path.join(out, 's.json'), JSON.stringify({ fps: 10, actors, tracks: [{ type: 'camera', clips: [{ actor: 'eye', end: frames / 10 }] }] }));
  return timedRender(out, [path.join(out, 's.json'), '-o', path.join(out, 's.mp4')]);
};

console.log('| in view | CPU time a frame | memory for 10 frames | for 100 |\n| --- | --- | --- | --- |');
for (const [name, position, target] of [
  ['all of it', [0, 230, 120], [0, 0, 0]],
  ['a few metres', [0, 6, 3], [0, 0, 0]],
  ['none of it', [0, 6, 3], [0, 12, 0]],
]) {
  const [short, long] = [10, 100].map((frames) => film(position, target, frames));
  console.log(`| ${name} | ${((long.cpu - short.cpu) / 0.09).toFixed(0)} ms | ${short.megabytes.toFixed(0)} MB | ${long.megabytes.toFixed(0)} MB |`);
}
fs.rmSync(out, { recursive: true });
