// The adapter, on three.js's scene graph. Nothing is drawn, so it needs no browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { load, Loader } from "timeline-web";
import { ThreeStage } from "timeline-web/three";

import { distance, FIXTURES } from "./support.js";

const CHARACTER = readFileSync(join(FIXTURES, "assets/character.glb"));

/** @param {string} text */
const sequenceOf = (text) =>
  load("scene.yaml", { files: { "scene.yaml": text, "hero.glb": CHARACTER } });

/** @param {THREE.Object3D} root @param {string} name */
function find(root, name) {
  /** @type {THREE.Object3D[]} */
  const found = [];
  root.traverse((object) => (object.userData.name ?? object.name) === name && found.push(object));
  return found[0] ?? assert.fail(`no ${name}`);
}

/** @param {ArrayLike<number>} found @param {number[]} expected */
function assertNear(found, expected) {
  assert.ok(
    distance(found, expected) < 1e-5,
    `${Array.from(found).join()} is not ${expected.join()}`,
  );
}

/** @param {THREE.Object3D} object */
const placeOf = (object) => object.getWorldPosition(new THREE.Vector3()).toArray();

test("loaded models stand, pose and speak as the frames say", async () => {
  const stage = new ThreeStage(new THREE.Scene());
  const director = await stage.play(await load(join(FIXTURES, "dialogue.yaml")));
  stage.update(1.45);
  /** @type {Record<string, { nodes: { name: string, world_position: number[], morph?: number[] }[] }>} */
  const actors = JSON.parse(JSON.stringify(director.frame().actors));
  let moved = 0;
  for (const [actor, { nodes }] of Object.entries(actors)) {
    for (const { name, world_position, morph } of nodes) {
      const object = find(stage.object(actor) ?? assert.fail(), name);
      assertNear(placeOf(object), world_position);
      const mesh = /** @type {THREE.Mesh | undefined} */ (
        object.getObjectByProperty("isMesh", true)
      );
      if (morph) assertNear(mesh?.morphTargetInfluences ?? [], morph);
      if (morph?.some((weight) => weight > 0.05)) moved++;
    }
  }
  assert.ok(moved > 0);
  const view = stage.stage.camera ?? assert.fail();
  assertNear([...placeOf(stage.camera), stage.camera.fov], [...view.position, view.fov]);
  stage.dispose();
  assert.equal(stage.root.children.length, 0);
});

test("a model without meshes gets a bone for each joint, and nothing for its loose nodes", async () => {
  const leg = [2, 3, 4, 5, 6, 7, 8].map((to) => ({ translation: [0, -0.25, 0], children: [to] }));
  const [toe, camera] = [{ translation: [0, -0.25, 0] }, { translation: [0, 0, 400] }];
  const nodes = [{ children: [1] }, ...leg, toe, camera];
  const files = {
    "scene.yaml": "actors: { it: { model: it.gltf } }",
    "it.gltf": JSON.stringify({ asset: { version: "2.0" }, nodes }),
  };
  const stage = new ThreeStage(new THREE.Scene());
  await stage.play(await load("scene.yaml", { files }));
  const body = stage.object("it") ?? assert.fail();
  assert.equal(body.getObjectsByProperty("isMesh", true).length, 8);
  assert.ok(new THREE.Box3().setFromObject(body).getSize(new THREE.Vector3()).z < 0.2);
  stage.dispose();
});

test("a sequence blends over a mixer by its weight, and hands back to it", async () => {
  const [hero, arm, leg] = [new THREE.Object3D(), new THREE.Bone(), new THREE.Bone()];
  [arm.name, leg.name] = ["arm", "leg"];
  const scene = new THREE.Scene().add(hero.add(arm, leg));
  // The mixer moves the arm and then holds it, and never touches the leg.
  const mixer = new THREE.AnimationMixer(hero);
  const keys = new THREE.VectorKeyframeTrack(
    "arm.position",
    [0, 2, 9],
    [0, 0, 0, 2, 0, 0, 2, 0, 0],
  );
  mixer.clipAction(new THREE.AnimationClip("reach", 9, [keys])).play();
  const stage = new ThreeStage(scene);
  const sequence = await sequenceOf(`
    wrap: none
    output_weight: 0.25
    actors: { hero: { external: true, nodes: [{ name: arm }, { name: leg }] } }
    tracks:
      - { type: property, actor: hero, node: arm, property: position, clips: [{ value: [10, 0, 0], duration: 4 }] }
      - { type: property, actor: hero, node: leg, property: position, clips: [{ value: [8, 0, 0], duration: 4 }] }`);
  await stage.play(sequence, { bind: { hero } });
  for (let time = 0.5; time < 6; time += 0.5) {
    mixer.update(0.5);
    stage.update(0.5);
    const [beneath, weight] = [Math.min(time, 2), time < 4 ? 0.25 : 0];
    assertNear([arm.position.x, leg.position.x], [beneath + (10 - beneath) * weight, 8 * weight]);
  }
});

test("a page's own copy of a model is posed as a loaded one is", async () => {
  const { scene: hero } = await new GLTFLoader().parseAsync(new Uint8Array(CHARACTER).buffer, "");
  const sequence = await sequenceOf(`
    actors: { hero: { model: hero.glb } }
    tracks:
      - { type: animation, actor: hero, root_motion: root, clips: [{ animation: walk_forward, duration: 3, loop: true }] }
      - { type: ik, actor: hero, node: right_hand, clips: [{ target: [0, 1.5, 3], duration: 3 }] }
      - { type: property, actor: hero, property: morph.blink, clips: [{ value: 0.75, duration: 3 }] }`);
  const [bound, loaded] = [
    new ThreeStage(new THREE.Scene().add(hero)),
    new ThreeStage(new THREE.Scene()),
  ];
  const director = await bound.play(sequence, { bind: { hero } });
  await loaded.play(sequence);
  for (const stage of [bound, loaded]) stage.update(1.3);
  assert.deepEqual(director.warnings, []);
  assert.ok(hero.position.z > 0.5);
  for (const { name, morphs } of sequence.actors[0].nodes) {
    const [ours, theirs] = [find(hero, name), find(loaded.root, name)];
    assertNear(placeOf(ours), placeOf(theirs));
    const mesh = /** @type {THREE.Mesh | undefined} */ (ours.getObjectByProperty("isMesh", true));
    if (morphs.includes("blink"))
      assert.equal(mesh?.morphTargetInfluences?.[morphs.indexOf("blink")], 0.75);
  }
});

test("an object under a parent is placed in the world, and rides with its parent otherwise", async () => {
  const [ship, crate] = [new THREE.Group(), new THREE.Object3D()];
  ship.add(crate).position.set(10, 0, 0);
  ship.rotation.y = Math.PI / 2;
  crate.position.set(0, 0, 1);
  const stage = new ThreeStage(new THREE.Scene().add(ship));
  const sequence = await sequenceOf(`
    wrap: none
    duration: 4
    actors: { crate: { external: true } }
    tracks: [{ type: property, actor: crate, property: position, clips: [{ value: [0, 5, 0], start: 2, end: 4 }] }]`);
  await stage.play(sequence, { bind: { crate } });
  ship.position.x = 20;
  stage.update(1);
  assertNear(placeOf(crate), [21, 0, 0]);
  stage.update(2);
  assertNear(placeOf(crate), [0, 5, 0]);
  stage.update(2);
  ship.position.y = 1;
  stage.update(1);
  assertNear(placeOf(crate), [0, 6, 0]);
});

test("the camera blends from the page's, which is left alone", async () => {
  const camera = new THREE.PerspectiveCamera(40, 2);
  const stage = new ThreeStage(new THREE.Scene(), { camera });
  const sequence = await sequenceOf(`
    wrap: none
    output_weight: 0.5
    actors: { shot: { position: [0, 4, 8], camera: { fov: 80 } } }
    tracks: [{ type: camera, clips: [{ actor: shot, duration: 2 }] }]`);
  await stage.play(sequence);
  stage.update(1);
  assertNear([...placeOf(stage.camera), stage.camera.fov, stage.camera.aspect], [0, 2, 4, 60, 2]);
  stage.update(2);
  assertNear([...placeOf(stage.camera), stage.camera.fov, camera.fov], [0, 0, 0, 40, 40]);
});

test("properties drive lights, one actor's materials and a page's fields, but no prototype", async () => {
  const sign = new THREE.Mesh(undefined, new THREE.MeshBasicMaterial());
  const stage = new ThreeStage(new THREE.Scene().add(sign));
  const sequence = await sequenceOf(`
    duration: 4
    actors:
      spot: { rotation: [-90, 0, 0], light: { type: spot, color: [1, 0.5, 0], angle: 30, range: 9 } }
      red: { model: hero.glb, properties: { materials/1/pbrMetallicRoughness/baseColorFactor: [1, 0, 0, 1] } }
      plain: { model: hero.glb }
      sign: { external: true, properties: { material.opacity: 0.25, material.color: [0, 1, 0], constructor.DEFAULT_UP: [1, 0, 0] } }
    tracks:
      - { type: property, actor: spot, property: intensity, keys: [{ time: 0, value: 0 }, { time: 4, value: 40 }] }
      - { type: activation, actor: sign, clips: [{ start: 2, end: 4 }] }`);
  await stage.play(sequence, { bind: { sign } });
  stage.update(1);
  const spot = /** @type {THREE.SpotLight} */ (stage.object("spot")?.children[0]);
  assertNear(
    [...spot.color.toArray(), spot.intensity, spot.distance, spot.angle],
    [1, 0.5, 0, 10, 9, Math.PI / 6],
  );
  assertNear(placeOf(spot.target), [0, -1, 0]);
  /** @param {string} actor */
  const hasRed = (actor) =>
    /** @type {THREE.Mesh<never, THREE.MeshStandardMaterial>[]} */ (
      stage.object(actor)?.getObjectsByProperty("isMesh", true) ?? []
    ).some(({ material }) => material.color.getHex() === 0xff0000);
  assert.deepEqual([hasRed("red"), hasRed("plain")], [true, false]);
  assert.deepEqual(
    [sign.material.opacity, sign.material.color.getHex(), sign.visible],
    [0.25, 0x00ff00, false],
  );
  assert.deepEqual(THREE.Object3D.DEFAULT_UP.toArray(), [0, 1, 0]);
  stage.update(2);
  assert.equal(sign.visible, true);
});

test("a reload keeps the playhead and the objects that it does not change", async () => {
  const stage = new ThreeStage(new THREE.Scene());
  const version = (/** @type {string} */ actor) =>
    `{ duration: 9, actors: { hero: { model: hero.glb, animator: idle }, ${actor}: { scale: 2 } } }`;
  const loader = new Loader();
  loader.put("hero.glb", CHARACTER);
  loader.put("scene.yaml", version("crate"));
  const director = await stage.play(await loader.load("scene.yaml"));
  stage.update(3);
  const hero = stage.object("hero");
  loader.put("scene.yaml", version("barrel"));
  await stage.reload(director, await loader.load("scene.yaml"));
  assert.deepEqual(
    [director.time, stage.root.children.map(({ name }) => name)],
    [3, ["hero", "barrel"]],
  );
  assert.equal(stage.object("hero"), hero);
});
