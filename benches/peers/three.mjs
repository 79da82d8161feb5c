// The crowd in three.js. The first line of input describes it; each later one is "step" or "matrices".

import { createInterface } from "node:readline";
import * as THREE from "three";

/** @typedef {{ positions: number[][], rotations: number[][], scales: number[][] }} JointKeys */
/** @typedef {{ parents: (number | null)[], times: number[], clips: JointKeys[][] }} Humanoid */
/** @typedef {{ top: THREE.Object3D, bones: THREE.Bone[], mixer: THREE.AnimationMixer }} Character */

/** @param {number[]} times @param {JointKeys[]} joints @returns {THREE.AnimationClip} */
function makeClip(times, joints) {
  const tracks = joints.flatMap((keys, joint) => [
    new THREE.VectorKeyframeTrack(`j${joint}.position`, times, keys.positions.flat()),
    new THREE.QuaternionKeyframeTrack(`j${joint}.quaternion`, times, keys.rotations.flat()),
    new THREE.VectorKeyframeTrack(`j${joint}.scale`, times, keys.scales.flat()),
  ]);
  return new THREE.AnimationClip("clip", -1, tracks);
}

/** @param {{ humanoid: Humanoid, phases: number[] }} crowd @returns {Character[]} */
function makeCrowd({ humanoid, phases }) {
  const clips = humanoid.clips.map((joints) => makeClip(humanoid.times, joints));
  return phases.map((phase) => {
    const top = new THREE.Object3D();
    const bones = humanoid.parents.map((_, joint) => Object.assign(new THREE.Bone(), { name: `j${joint}` }));
    humanoid.parents.forEach((parent, joint) => (parent === null ? top : bones[parent]).add(bones[joint]));
    const mixer = new THREE.AnimationMixer(top);
    [0.3, 0.7].forEach((weight, clip) => {
      mixer.clipAction(clips[clip]).setEffectiveWeight(weight).play().time = phase;
    });
    return { top, bones, mixer };
  });
}

/** @type {Character[]} */
let crowd = [];
for await (const line of createInterface({ input: process.stdin })) {
  if (line === "matrices") {
    console.log(JSON.stringify(crowd.flatMap(({ bones }) => bones.flatMap((bone) => bone.matrixWorld.elements))));
    continue;
  }
  if (line === "step") {
    for (const { top, mixer } of crowd) {
      mixer.update(1 / 60);
      top.updateMatrixWorld();
    }
  } else {
    crowd = makeCrowd(JSON.parse(line));
  }
  console.log("done");
}
