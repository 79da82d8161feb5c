import { Matrix4, type Mesh, Object3D, type SkinnedMesh } from "three";

import {
  type Actor,
  type ActorInfo,
  type ActorState,
  type NodeSpec,
  type Stage,
  TRANSFORM,
} from "../index.js";
import { Figure, type Part } from "./figure.js";
import { objectSetter } from "./properties.js";
import * as transform from "./transform.js";

/**
 * Numbers that both the page and the stage write. One that differs from what the stage last wrote
 * is the page's, and goes beneath the sequence. Any other keeps what the page last gave it, because
 * an `AnimationMixer` writes neither values that stand still nor nodes that it has no track for.
 */
class Shared {
  readonly beneath: Float64Array;
  readonly written: Float64Array;

  constructor(
    readonly now: Float64Array,
    /** How many of them are transforms. The rest are morph weights. */
    private readonly transforms: number,
  ) {
    [this.beneath, this.written] = [now.slice(), now.slice()];
  }

  /** Takes what the page has changed in `now`, and tells whether there was any. */
  merge(): boolean {
    const { now, beneath, written } = this;
    let hasChanged = false;
    for (let at = 0; at < now.length; at++) {
      if (now[at] === written[at]) continue;
      // A position, a rotation or a scale is taken whole.
      const part = at % TRANSFORM;
      const start = at >= this.transforms ? at : at - part + (part < 3 ? 0 : part < 7 ? 3 : 7);
      const end = start + (at >= this.transforms ? 1 : part >= 3 && part < 7 ? 4 : 3);
      for (let each = start; each < end; each++) beneath[each] = written[each] = now[each];
      hasChanged = true;
    }
    return hasChanged;
  }
}

/** An object of the page's that plays an actor. Its descendants are the actor's nodes. */
export class Binding extends Figure {
  readonly #stageRoot: Object3D;
  readonly #pose: Shared;
  readonly #placement: Shared;
  /** The frame of the object's parent, and the base placement that was worked out in it. */
  readonly #frame = new Matrix4();
  readonly #placed = new Float32Array(TRANSFORM);

  constructor(
    stage: Stage,
    name: string,
    part: ActorInfo | undefined,
    object: Object3D,
    stageRoot: Object3D,
  ) {
    const { parts, nodes } = skeleton(object);
    super(addActor(stage, name, nodes, part), object, parts, (property) =>
      objectSetter(object, property),
    );
    this.#stageRoot = stageRoot;

    const size = parts.length * TRANSFORM;
    const morphs = parts.reduce((sum, part) => sum + part.morphCount, 0);
    this.#pose = new Shared(this.#readPose(new Float64Array(size + morphs)), size);

    const placement = new Float64Array(TRANSFORM);
    transform.getTransform(object, placement);
    this.#placement = new Shared(placement, TRANSFORM);
    transform.parentFrame(object, stageRoot, this.#frame);
    this.#sendPlacement();
    this.actor.setActive(object.visible);
    for (const [node, { name }] of nodes.entries()) {
      if (!parts[node].object.visible || part?.hidden.includes(name))
        this.actor.setVisible(node, false);
    }
    if (this.#pose.beneath.subarray(size).some((weight) => weight !== 0)) this.#sendPose();
  }

  /** Tells the stage what the page has done to the object since the last step. */
  supply(): void {
    this.#readPose(this.#pose.now);
    if (this.#pose.merge()) this.#sendPose();
    transform.getTransform(this.root, this.#placement.now);
    const hasMoved = this.#placement.merge();
    transform.parentFrame(this.root, this.#stageRoot, frame);
    if (hasMoved || !frame.equals(this.#frame)) {
      this.#frame.copy(frame);
      this.#sendPlacement();
    }
    if (this.root.visible !== this.isActive) {
      this.actor.setActive((this.isActive = this.root.visible));
    }
  }

  protected override place({ placement, basePlacement, transforms, morphs }: ActorState): void {
    this.#pose.written.set(transforms);
    this.#pose.written.set(morphs, transforms.length);
    const { beneath, written } = this.#placement;
    frame.copy(this.#frame).invert();
    // A sequence that ends may leave the actor somewhere else.
    if (!transform.areEqual(basePlacement, this.#placed)) {
      this.#placed.set(basePlacement);
      beneath.set(transform.transformed(frame, basePlacement));
    }
    const isAtBase = transform.areEqual(placement, basePlacement);
    written.set(isAtBase ? beneath : transform.transformed(frame, placement));
    transform.setTransform(this.root, written);
  }

  #sendPose(): void {
    const [beneath, size] = [new Float32Array(this.#pose.beneath), this.parts.length * TRANSFORM];
    this.actor.supplyPose(beneath.subarray(0, size), beneath.subarray(size));
  }

  #sendPlacement(): void {
    const [x, y, z, i, j, k, w, ...scale] = transform.transformed(
      this.#frame,
      this.#placement.beneath,
    );
    this.actor.place({
      position: [x, y, z],
      rotation: [i, j, k, w],
      scale: [scale[0], scale[1], scale[2]],
    });
    this.#placed.set(this.actor.state().basePlacement);
  }

  #readPose(into: Float64Array): Float64Array {
    let morph = this.parts.length * TRANSFORM;
    for (let node = 0; node < this.parts.length; node++) {
      const { object, morphed, morphCount } = this.parts[node];
      transform.getTransform(object, into, node * TRANSFORM);
      if (morphCount > 0) into.set(morphed[0].morphTargetInfluences ?? [], morph);
      morph += morphCount;
    }
    return into;
  }
}

const frame = new Matrix4();

/** The skeleton takes the part's `retarget`, and as much of its `node_map` and `roles` as it has the nodes for. */
function addActor(
  stage: Stage,
  name: string,
  nodes: NodeSpec[],
  part: ActorInfo | undefined,
): Actor {
  const named = (wanted: string): NodeSpec | undefined =>
    nodes.find((node) => node.name === wanted);
  for (const [role, node] of Object.entries(part?.roles ?? {})) {
    if (node) Object.assign(named(node) ?? {}, { role });
  }
  const nodeMap = Object.entries(part?.nodeMap ?? {}).filter(([, node]) => named(node));
  return stage.addActor(name, nodes, {
    retarget: part?.retarget,
    nodeMap: Object.fromEntries(nodeMap),
  });
}

function hasMorphs(object: Object3D): object is Mesh {
  return Boolean((object as Mesh).morphTargetInfluences?.length);
}

/** The name in the model's file. `GLTFLoader` strips dots and spaces from `name`, and numbers repeats. */
function nameOf(object: Object3D): string {
  const { name } = object.userData;
  return typeof name === "string" ? name : object.name;
}

function skeleton(root: Object3D): { parts: Part[]; nodes: NodeSpec[] } {
  const [parts, nodes, binds] = [[] as Part[], [] as NodeSpec[], bindPose(root)];
  const add = (object: Object3D, name: string, parent: number | null, morphed: Mesh[]): number => {
    const weights = morphed[0]?.morphTargetInfluences ?? [];
    const morphNames = weights.map((_, index) => String(index));
    for (const [target, index] of Object.entries(morphed[0]?.morphTargetDictionary ?? {})) {
      morphNames[index] = target;
    }
    const [rest, bind] = [new Float64Array(TRANSFORM), binds.get(object)];
    transform.getTransform(object, rest);
    nodes.push({ name, parent, rest: [...rest], bind: bind && [...bind], morphs: morphNames });
    return parts.push({ object, morphed, morphCount: weights.length }) - 1;
  };
  const visit = (object: Object3D, parent: number | null): void => {
    // `GLTFLoader` makes a mesh of several materials a group, with a nameless child for each.
    const isPiece = (child: Object3D): boolean =>
      "name" in object.userData &&
      "isMesh" in child &&
      !("name" in child.userData) &&
      hasMorphs(child);
    const pieces = object.children.filter(isPiece);
    const node = add(object, nameOf(object), parent, [object, ...pieces].filter(hasMorphs));
    for (const child of object.children) if (!isPiece(child)) visit(child, node);
  };
  for (const child of root.children) visit(child, null);
  if (hasMorphs(root)) add(new Object3D(), nameOf(root), null, [root]);
  return { parts, nodes };
}

/** Each bone's local transform in the pose that its skin was bound in, by which it is retargeted. */
function bindPose(root: Object3D): Map<Object3D, Float64Array> {
  const binds = new Map<Object3D, Float64Array>();
  root.traverse((object) => {
    const { bones = [], boneInverses = [] } = (object as Partial<SkinnedMesh>).skeleton ?? {};
    bones.forEach((bone, index) => {
      const parent = bones.findIndex((other) => other === bone.parent);
      if (parent < 0 || binds.has(bone)) return;
      const local = boneInverses[index].clone().invert().premultiply(boneInverses[parent]);
      const parts = transform.decomposed(local);
      if (parts.every(Number.isFinite)) binds.set(bone, parts);
    });
  });
  return binds;
}
