import {
  DirectionalLight,
  Group,
  type Light,
  type Mesh,
  MeshStandardMaterial,
  Object3D,
  PointLight,
  type SkinnedMesh,
  SpotLight,
} from "three";

import type { Actor, ActorInfo } from "../index.js";
import { Figure, type Part } from "./figure.js";
import { free, instantiate, tagOf, type Template } from "./models.js";
import { lightSetter, Pointers, tintSetter } from "./properties.js";
import { addShapes, hierarchy } from "./stand-in.js";

/** Whether an actor has a body to draw, and is not only a camera or a light. */
export function hasBody({ camera, light, model, joints, nodes }: ActorInfo): boolean {
  const isLens = camera && ((model !== null && joints.length === 0) || nodes.length <= 1);
  return !isLens && !(light && nodes.length === 0);
}

/** An actor that the page has not bound, shown by its model or else by blocks and bones. */
export class Puppet extends Figure {
  readonly #pointers: Pointers;
  readonly #light: Light | undefined;

  constructor(
    actor: Actor,
    readonly info: ActorInfo,
    readonly template: Template | undefined,
    colour: number,
  ) {
    const root = template?.scene ? instantiate(template.scene) : new Group();
    root.name = info.name;
    const paint = new MeshStandardMaterial({ color: colour, roughness: 0.7 });
    const objects = template?.scene ? findNodes(root) : hierarchy(info, root);
    if (!template?.scene && hasBody(info)) addShapes(info, root, objects, paint);
    const parts = info.nodes.map(({ morphs }, node): Part => {
      // A node outside the model's default scene is not drawn.
      const object = objects[node] ?? new Object3D();
      return {
        object,
        morphed: morphs.length > 0 ? ownMeshes(object) : [],
        morphCount: morphs.length,
      };
    });
    const [pointers, light] = [new Pointers(root), info.light ? makeLight(info.light) : undefined];
    super(actor, root, parts, (name) => {
      const tint = template?.scene ? undefined : tintSetter(paint.color, name);
      return (light && lightSetter(light, name)) ?? tint ?? pointers.setter(name);
    });
    [this.#pointers, this.#light] = [pointers, light];
    if (light) root.add(light);
  }

  override dispose(): void {
    this.root.removeFromParent();
    this.#pointers.dispose();
    this.#light?.dispose();
    if (!this.template?.scene) this.root.traverse(free);
    this.root.traverse((object) => (object as Partial<SkinnedMesh>).skeleton?.dispose());
  }
}

function findNodes(root: Object3D): Object3D[] {
  const objects: Object3D[] = [];
  root.traverse((object) => {
    const node = tagOf(object, "node");
    if (node !== undefined) objects[node] = object;
  });
  return objects;
}

/** A node's meshes: itself, and its descendants short of other nodes. */
function ownMeshes(object: Object3D): Mesh[] {
  const pieces = object.children.filter((child) => tagOf(child, "node") === undefined);
  return [...("isMesh" in object ? [object as Mesh] : []), ...pieces.flatMap(ownMeshes)];
}

function makeLight(type: NonNullable<ActorInfo["light"]>): Light {
  if (type === "point") return new PointLight();
  const light =
    type === "spot" ? Object.assign(new SpotLight(), { penumbra: 0.25 }) : new DirectionalLight();
  light.position.set(0, 0, 0);
  light.target.position.set(0, 0, -1);
  return light.add(light.target);
}
