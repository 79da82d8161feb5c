/** Blocks and bones for an actor that has no meshes, by the rules of `timeline render`. */

import {
  Box3,
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  type Material,
  Matrix4,
  Mesh,
  Object3D,
  Quaternion,
  Vector3,
} from "three";

import type { ActorInfo } from "../index.js";
import { setTransform } from "./transform.js";

/** The colours that such actors get in turn, in sRGB. */
export const COLOURS = [0x2199ab, 0xed6b4a, 0x8f73d9, 0xf2b838, 0x66b359, 0xde669e];
/** The side of the block that stands for an actor or a node with no size of its own, in metres. */
const TOKEN = 0.2;

/** An object for each of an actor's nodes, at rest, under `root`. */
export function hierarchy({ nodes }: ActorInfo, root: Object3D): Object3D[] {
  const objects = nodes.map(({ name }) => Object.assign(new Object3D(), { name }));
  nodes.forEach(({ parent, rest }, node) => {
    setTransform(objects[node], Float32Array.from(rest));
    (parent === null ? root : objects[parent]).add(objects[node]);
  });
  return objects;
}

/**
 * The skins' joints, or else a model's chains of three nodes or more. That leaves out the cameras,
 * lights and handles that motion capture holds beside the body. If it is empty, every node counts.
 */
function skeleton({ joints, model, nodes }: ActorInfo): Set<number> {
  if (joints.length > 0 || !model) return new Set(joints);
  const chains = nodes.flatMap(({ parent }, node) => {
    const above = parent === null ? null : nodes[parent].parent;
    return parent === null || above === null ? [] : [node, parent, above];
  });
  return new Set(chains);
}

/** Hangs meshes on a `hierarchy` whose root is at the origin. */
export function addShapes(
  info: ActorInfo,
  root: Object3D,
  objects: Object3D[],
  paint: Material,
): void {
  const add = (parent: Object3D, shape: BufferGeometry): void => {
    parent.add(Object.assign(new Mesh(shape, paint), { castShadow: true, receiveShadow: true }));
  };
  const block = (side: number): BufferGeometry => new BoxGeometry(side, side, side);
  const isScaled = (transform: readonly number[]): boolean =>
    transform.slice(7).some((by) => by !== 1);
  const { nodes, model } = info;
  if (nodes.length === 0) add(root, block(isScaled(info.placement) ? 1 : TOKEN));

  root.updateMatrixWorld();
  const places = objects.map((object) => new Vector3().setFromMatrixPosition(object.matrixWorld));
  const [parents, joints] = [new Set(nodes.map((node) => node.parent)), skeleton(info)];
  const isJoint = (node: number): boolean => joints.size === 0 || joints.has(node);
  const body = new Box3().setFromPoints(places.filter((_, node) => isJoint(node)));
  const size = body.getSize(new Vector3()).length();
  // Motion capture often has its hips at the origin, and its legs below that.
  const standsOnOrigin = nodes.length >= 8 && body.min.y > -0.2 * size;
  const isSized = (node: number): boolean =>
    !model && !parents.has(node) && isScaled(nodes[node].rest);
  const isSet = nodes.some((_, node) => isSized(node));
  let hasBones = false;
  for (const [node, { parent }] of nodes.entries()) {
    if (isSet || parent === null || !isJoint(node) || !isJoint(parent)) continue;
    const [from, to, frame] = [places[parent], places[node], objects[parent].matrixWorld];
    const length = from.distanceTo(to);
    // A creature's root lies on the ground and is no part of its body.
    const isRoot = standsOnOrigin && from.length() < size * 0.01;
    if (length === 0 || isRoot || frame.determinant() === 0) continue;
    const radius = Math.min(Math.max(length * 0.11, size * 0.004), size * 0.02);
    const turn = new Quaternion().setFromUnitVectors(
      Object3D.DEFAULT_UP,
      to.clone().sub(from).normalize(),
    );
    const place = new Matrix4().compose(from.clone().lerp(to, 0.5), turn, new Vector3(1, 1, 1));
    const bone = new CapsuleGeometry(radius, length, 3, 10);
    add(objects[parent], bone.applyMatrix4(place.premultiply(frame.clone().invert())));
    hasBones = true;
  }
  for (const [node, object] of objects.entries()) {
    if (isSized(node)) add(object, block(1));
    else if (!parents.has(node) && !(model && hasBones))
      add(object, block(Math.max(TOKEN, size * 0.05)));
  }
}
