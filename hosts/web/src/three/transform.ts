import { Matrix4, Object3D, Quaternion, Vector3 } from "three";

import { TRANSFORM } from "../index.js";

export type Numbers = Float32Array | Float64Array;

/** Gives an object the position, rotation and scale that start at `at`. */
export function setTransform(object: Object3D, from: Numbers, at = 0): void {
  const { position, quaternion, scale } = object;
  position.set(from[at], from[at + 1], from[at + 2]);
  scale.set(from[at + 7], from[at + 8], from[at + 9]);
  quaternion.set(from[at + 3], from[at + 4], from[at + 5], from[at + 6]);
  if (!object.matrixAutoUpdate) object.updateMatrix();
}

export function getTransform(object: Object3D, into: Numbers, at = 0): void {
  object.position.toArray(into, at);
  object.quaternion.toArray(into, at + 3);
  object.scale.toArray(into, at + 7);
}

const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
const [matrix, identity] = [new Matrix4(), new Matrix4()];

/** `transform`, which is given in `frame`, as seen from outside that frame. */
export function transformed(frame: Matrix4, transform: Numbers): Float64Array {
  if (frame.equals(identity)) return Float64Array.from(transform);
  position.fromArray(transform);
  matrix.compose(position, rotation.fromArray(transform, 3), scale.fromArray(transform, 7));
  return decomposed(matrix.premultiply(frame));
}

export function decomposed(from: Matrix4): Float64Array {
  const parts = new Float64Array(TRANSFORM);
  from.decompose(position, rotation, scale);
  position.toArray(parts);
  rotation.toArray(parts, 3);
  scale.toArray(parts, 7);
  return parts;
}

/** Sets `into` to the frame of `object`'s parent, as seen from `root`. */
export function parentFrame(object: Object3D, root: Object3D, into: Matrix4): Matrix4 {
  const { parent } = object;
  if (!parent || parent === root) return into.identity();
  root.updateWorldMatrix(true, false);
  parent.updateWorldMatrix(true, false);
  return into.copy(root.matrixWorld).invert().multiply(parent.matrixWorld);
}

export function areEqual(a: Numbers, b: Numbers): boolean {
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
