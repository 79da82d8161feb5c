import { type engine, floats, type Owned, parse } from "./engine.js";
import type { ActorInfo, PropertyValue, Quaternion, Vector } from "./info.js";

/** The numbers in a transform: a position, a quaternion with its `w` last, and a scale. */
export const TRANSFORM = 10;

/** One node of a page's own skeleton. */
export interface NodeSpec {
  /** What animations find it by. */
  name: string;
  /** The index of its parent. */
  parent: number | null;
  /** Its transform at rest, in its parent's frame. */
  rest: readonly number[];
  /** The same in the pose that its skin was bound in, if that differs. Retargeting goes by it. */
  bind?: readonly number[];
  /** The names of its morph targets. */
  morphs?: readonly string[];
  /** Its humanoid role, such as `left_hand`, where its name does not tell. */
  role?: string;
}

export interface Placement {
  position?: Vector;
  rotation?: Quaternion;
  scale?: Vector;
}

/** An actor as the last step left it. The arrays are the engine's, and last until the next call to it. */
export interface ActorState {
  active: boolean;
  /** Its transform in the world. */
  placement: Float32Array;
  /** Where it stands when nothing moves it. */
  basePlacement: Float32Array;
  /** Each node's transform in its parent's frame. */
  transforms: Float32Array;
  /** 1 for each node that is shown, and 0 for each that is hidden or under one that is. */
  visible: Float32Array;
  /** The weights of each node's morph targets in turn, with a VRM's expressions added in. */
  morphs: Float32Array;
}

const NO_PROPERTIES = Object.freeze({});

/** Something that sequences drive: a character, a prop, a camera. */
export class Actor {
  readonly #stage: Owned<engine.Stage>;
  #properties: { json?: string; values: Readonly<Record<string, PropertyValue>> } = {
    values: NO_PROPERTIES,
  };
  /** @internal */
  readonly handle: number;

  /** @internal */
  constructor(stage: Owned<engine.Stage>, handle: number) {
    [this.#stage, this.handle] = [stage, handle];
  }

  /** Whether it is still on its stage. */
  get exists(): boolean {
    return !this.#stage.isFreed && this.#stage.get().has_actor(this.handle);
  }

  get name(): string {
    return this.#stage.get().actor_name(this.handle);
  }

  /** How the sequence that added it declares it. One that the page added has `null`. */
  get declaration(): ActorInfo | null {
    return parse(this.#stage.get().declaration(this.handle));
  }

  /** Its properties' values. They are the same object for as long as none changes. */
  get properties(): Readonly<Record<string, PropertyValue>> {
    const json = this.#stage.get().properties(this.handle);
    if (json !== this.#properties.json)
      this.#properties = { json, values: json ? parse(json) : NO_PROPERTIES };
    return this.#properties.values;
  }

  /** Each node's matrix in the actor's frame, by columns. It is no copy, and lasts until the next call to the engine. */
  matrices(): Float32Array {
    const stage = this.#stage.get();
    return floats(stage.matrices(this.handle), 16 * stage.node_count(this.handle));
  }

  state(): ActorState {
    let address = this.#stage.get().state(this.handle);
    const next = (length: number): Float32Array => {
      const part = floats(address, length);
      address += part.byteLength;
      return part;
    };
    const head = next(3);
    return {
      active: head[2] === 1,
      placement: next(TRANSFORM),
      basePlacement: next(TRANSFORM),
      transforms: next(head[0] * TRANSFORM),
      visible: next(head[0]),
      morphs: next(head[1]),
    };
  }

  /** A node's transform in the world. */
  worldTransform(node: number): Float32Array {
    return this.#stage.get().world_transform(this.handle, node);
  }

  /** Sets where it stands when nothing moves it. What is not given stays. */
  place({ position, rotation, scale }: Placement): void {
    const base = [...this.state().basePlacement];
    const parts = [
      position ?? base.slice(0, 3),
      rotation ?? base.slice(3, 7),
      scale ?? base.slice(7),
    ];
    this.#stage.get().place(this.handle, Float32Array.from(parts.flat()));
  }

  /** Sets whether it is active when no track says otherwise. */
  setActive(isActive: boolean): void {
    this.#stage.get().set_active(this.handle, isActive);
  }

  /** Sets whether a node is shown when no track says otherwise. */
  setVisible(node: number, isVisible: boolean): void {
    this.#stage.get().set_visible(this.handle, node, isVisible);
  }

  /** Sets the value that a property has when nothing drives it. */
  setProperty(name: string, value: PropertyValue): void {
    this.#stage.get().set_property(this.handle, name, JSON.stringify(value ?? null));
  }

  /** Sets a parameter of its animator. `true` also sets a trigger. */
  setAnimatorParameter(name: string, value: number | boolean = true): void {
    this.#stage.get().set_animator_parameter(this.handle, name, JSON.stringify(value));
  }

  /** Has it posed only in every so many steps, as suits one that is far away. */
  setPoseInterval(steps: number): void {
    this.#stage.get().set_pose_interval(this.handle, Math.max(steps, 1));
  }

  /** Gives the pose that sequences blend over, laid out as in `state`. It stays until it is replaced or withdrawn. */
  supplyPose(transforms: Float32Array, morphs: Float32Array = new Float32Array()): void {
    // Passing an array can grow the memory, which would empty one that is a view of it.
    const own = (numbers: Float32Array): Float32Array =>
      numbers.buffer === floats(0, 0).buffer ? numbers.slice() : numbers;
    this.#stage.get().supply_pose(this.handle, own(transforms), own(morphs));
  }

  withdrawPose(): void {
    this.#stage.get().withdraw_pose(this.handle);
  }

  /** Takes it off the stage. Each director that has a part for it gives a `vanished` event, and plays on. */
  remove(): void {
    this.#stage.get().remove_actor(this.handle);
  }
}
