// The part of the comparison that runs in the browser.

import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const loader = new GLTFLoader()
  .setMeshoptDecoder(MeshoptDecoder)
  .setDRACOLoader(new DRACOLoader().setDecoderPath('/three/examples/jsm/libs/draco/gltf/'));

/** @type {(width: number, height: number) => THREE.WebGLRenderer} */
const makeRenderer = (width, height) => {
  const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true, preserveDrawingBuffer: true });
  renderer.setSize(width, height);
  return renderer;
};

/**
 * Draws a model unlit, two fifths of the way through its longest animation.
 * @param {string} url
 * @param {number} side
 * @returns {Promise<{ png: string, animation: number, time: number, eye: number[], target: number[], near: number }>}
 */
export async function still(url, side) {
  const { scene, animations } = await loader.loadAsync(url);
  const durations = animations.map((clip) => clip.duration);
  const animation = durations.indexOf(Math.max(...durations, 1e-3));
  const time = animation < 0 ? 0 : Number((durations[animation] * 0.4).toFixed(3));
  if (animation >= 0) {
    const mixer = new THREE.AnimationMixer(scene);
    mixer.clipAction(animations[animation]).play();
    mixer.setTime(time);
  }
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    if (!object.isMesh) return;
    const { map, color, vertexColors, transparent, opacity, alphaTest, side, depthWrite } = object.material;
    object.material = new THREE.MeshBasicMaterial({ map, color, vertexColors, transparent, opacity, alphaTest, side, depthWrite });
    object.frustumCulled = false;
  });
  const { center, radius } = new THREE.Box3().setFromObject(scene, true).getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.PerspectiveCamera(40, 1, radius, radius * 10);
  camera.position.set(0.5, 0.35, 1).setLength(radius * 2.8).add(center);
  camera.lookAt(center);
  const renderer = makeRenderer(side, side);
  renderer.render(scene, camera);
  const png = renderer.domElement.toDataURL().split(',')[1];
  renderer.forceContextLoss();
  return { png, animation, time, eye: camera.position.toArray(), target: center.toArray(), near: radius };
}

/**
 * Loads a baked run, lit by a sky and by a sun with shadows, and gives a function that draws it at some times.
 * @param {string} url
 * @returns {Promise<{ duration: number, draw: (times: number[]) => string }>}
 */
export async function film(url) {
  const { scene, animations, cameras: [camera], parser } = await loader.loadAsync(url);
  const renderer = makeRenderer(1280, 720);
  renderer.shadowMap.enabled = true;
  scene.traverse((object) => Object.assign(object, { castShadow: true, receiveShadow: true }));
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(8.4, 14.4, 11);
  sun.castShadow = true;
  sun.shadow.mapSize.set(1024, 1024);
  sun.shadow.normalBias = 0.04;
  Object.assign(sun.shadow.camera, { left: -9, right: 9, top: 9, bottom: -9 });
  scene.add(sun, new THREE.HemisphereLight(0xc0d0ff, 0x908070, 1.5));
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();

  // three.js does not read KHR_animation_pointer, so the keys of the lens are applied here.
  const { channels, samplers } = parser.json.animations[0];
  const lens = channels.find((it) => it.target.extensions?.KHR_animation_pointer.pointer.endsWith('yfov'));
  const keys = lens && (await Promise.all(['input', 'output'].map((it) => parser.getDependency('accessor', samplers[lens.sampler][it]))));
  const fov = keys && new THREE.LinearInterpolant(keys[0].array, keys[1].array, 1);

  const [gl, pixels] = [renderer.getContext(), new Uint8Array(1280 * 720 * 4)];
  /** @type {(times: number[]) => string} */
  const draw = (times) => {
    for (const time of times) {
      mixer.setTime(time);
      Object.assign(camera, { aspect: 16 / 9, fov: fov ? THREE.MathUtils.radToDeg(fov.evaluate(time)[0]) : camera.fov });
      camera.updateProjectionMatrix();
      renderer.render(scene, camera);
      gl.readPixels(0, 0, 1280, 720, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    }
    return renderer.domElement.toDataURL().split(',')[1];
  };
  return { duration: animations[0].duration, draw };
}
