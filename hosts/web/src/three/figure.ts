import type { Mesh, Object3D } from "three";

import { type Actor, type ActorState, type PropertyValue, TRANSFORM } from "../index.js";
import { setTransform } from "./transform.js";

/** What stands for one of an actor's nodes. */
export interface Part {
  object: Object3D;
  /** The meshes that the node's morph weights drive. */
  morphed: Mesh[];
  morphCount: number;
}

export type Setter = (value: PropertyValue) => void;

/** The objects that show one actor. */
export class Figure {
  /** Each node's visibility as last written. The page may hide more in between. */
  readonly #visible: Float32Array;
  readonly #setters = new Map<string, Setter | undefined>();
  #properties: Readonly<Record<string, PropertyValue>> | undefined;
  protected isActive: boolean;

  constructor(
    readonly actor: Actor,
    readonly root: Object3D,
    /** By node. */
    protected readonly parts: readonly Part[],
    /** Finds what a property drives, if anything. */
    private readonly setterOf: (name: string) => Setter | undefined,
  ) {
    this.#visible = new Float32Array(parts.length).fill(1);
    this.isActive = root.visible;
  }

  /** Brings the objects to where the last step left the actor. */
  show(): void {
    const state = this.actor.state();
    this.place(state);
    if (state.active !== this.isActive) this.root.visible = this.isActive = state.active;
    let morph = 0;
    for (let node = 0; node < this.parts.length; node++) {
      const { object, morphed, morphCount } = this.parts[node];
      setTransform(object, state.transforms, node * TRANSFORM);
      if (state.visible[node] !== this.#visible[node]) {
        object.visible = (this.#visible[node] = state.visible[node]) === 1;
      }
      for (const { morphTargetInfluences: weights = [] } of morphed) {
        const count = Math.min(morphCount, weights.length);
        for (let target = 0; target < count; target++)
          weights[target] = state.morphs[morph + target];
      }
      morph += morphCount;
    }
    this.#showProperties();
  }

  /** Takes away and frees whatever it added to the scene. */
  dispose(): void {}

  protected place(state: ActorState): void {
    setTransform(this.root, state.placement);
  }

  #showProperties(): void {
    const { properties } = this.actor;
    if (properties === this.#properties) return;
    this.root.userData.properties = this.#properties = properties;
    for (const [name, value] of Object.entries(properties)) {
      if (!this.#setters.has(name)) this.#setters.set(name, this.setterOf(name));
      this.#setters.get(name)?.(value);
    }
  }
}
