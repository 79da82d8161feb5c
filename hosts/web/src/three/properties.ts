/** What an actor's properties drive in three.js. */

import {
  type Color,
  type Light,
  type Material,
  MathUtils,
  type Mesh,
  type MeshPhysicalMaterial,
  type Object3D,
  type SpotLight,
  SRGBColorSpace,
} from "three";

import type { PropertyValue } from "../index.js";
import type { Setter } from "./figure.js";
import { tagOf } from "./models.js";

const numbers = (value: PropertyValue): number[] =>
  Array.isArray(value) ? value : [Number(value)];

/** Sets a field to a value of its own sort: a number, a boolean, a vector or a colour. */
function assign(owner: object, key: string, value: PropertyValue): void {
  const fields = owner as Record<string, unknown>;
  const field = fields[key] as Partial<Color> | undefined;
  if (Array.isArray(value) && field?.toArray && field.fromArray) {
    if (field.toArray().length <= value.length) field.fromArray(value);
  } else if (typeof field === typeof value && !Array.isArray(value) && typeof value !== "string") {
    Reflect.set(fields, key, value);
  }
}

/** Drives an actor's `light`. */
export function lightSetter(light: Light, name: string): Setter | undefined {
  if (name === "color" || name === "intensity") return (value) => assign(light, name, value);
  if (name === "range") return (value) => assign(light, "distance", value);
  if (name === "angle") return (value) => assign(light, name, MathUtils.degToRad(Number(value)));
  return undefined;
}

/** Colours a figure of blocks. */
export function tintSetter(colour: Color, name: string): Setter | undefined {
  if (!["color", "colour", "tint"].includes(name)) return undefined;
  return (value) => {
    const [red, green, blue] = numbers(value).map((part) => MathUtils.clamp(part, 0, 1));
    if (Array.isArray(value) && value.length >= 3) colour.setRGB(red, green, blue, SRGBColorSpace);
  };
}

/** Drives a page's object: by a light's names, or else by a path such as `material.opacity`. */
export function objectSetter(object: Object3D, name: string): Setter | undefined {
  const setter = "isLight" in object ? lightSetter(object as Light, name) : undefined;
  if (setter) return setter;
  const steps = name.split(".");
  // A sequence is data, and must not reach the prototypes that the whole page shares.
  if (steps.some((step) => ["__proto__", "constructor", "prototype"].includes(step)))
    return undefined;
  const key = steps.pop() ?? "";
  return (value) => {
    const owner = steps.reduce<unknown>(
      (from, step) => Reflect.get(Object(from) as object, step),
      object,
    );
    if (typeof owner === "object" && owner) assign(owner, key, value);
  };
}

type Paint = MeshPhysicalMaterial;

const MATERIAL_FIELDS = new Map<string, keyof Paint>([
  ["pbrMetallicRoughness/baseColorFactor", "color"],
  ["pbrMetallicRoughness/metallicFactor", "metalness"],
  ["pbrMetallicRoughness/roughnessFactor", "roughness"],
  ["emissiveFactor", "emissive"],
  ["extensions/KHR_materials_emissive_strength/emissiveStrength", "emissiveIntensity"],
  ["extensions/KHR_materials_transmission/transmissionFactor", "transmission"],
  ["occlusionTexture/strength", "aoMapIntensity"],
  ["alphaCutoff", "alphaTest"],
]);

const MAPS = new Map([
  ["pbrMetallicRoughness/baseColorTexture", ["map"] as const],
  ["pbrMetallicRoughness/metallicRoughnessTexture", ["metalnessMap", "roughnessMap"] as const],
  ["emissiveTexture", ["emissiveMap"] as const],
  ["normalTexture", ["normalMap"] as const],
  ["occlusionTexture", ["aoMap"] as const],
]);

/** Drives one copy of a model by glTF pointers, such as `materials/0/emissiveFactor`. */
export class Pointers {
  /** The copies made for this actor alone. Its model's other actors keep the originals. */
  readonly #owned = new Set<{ dispose(): void }>();

  constructor(private readonly root: Object3D) {}

  setter(name: string): Setter | undefined {
    const [, list, index, pointer] =
      /^(materials|nodes|extensions\/KHR_lights_punctual\/lights)\/(\d+)\/(.+)$/.exec(name) ?? [];
    if (!list) return undefined;
    const setters =
      list === "materials"
        ? this.#materials(Number(index)).map((paint) => this.#paintSetter(paint, pointer))
        : this.#objects(list === "nodes" ? "node" : "light", Number(index)).map((object) =>
            nodeSetter(object, pointer),
          );
    return (value) => setters.forEach((set) => set?.(value));
  }

  dispose(): void {
    for (const copy of this.#owned) copy.dispose();
  }

  #objects(sort: "node" | "light", index: number): Object3D[] {
    const found: Object3D[] = [];
    this.root.traverse((object) => tagOf(object, sort) === index && found.push(object));
    return found;
  }

  #own<T extends { clone(): T; dispose(): void }>(shared: T): T {
    const copy = this.#owned.has(shared) ? shared : shared.clone();
    this.#owned.add(copy);
    return copy;
  }

  #materials(index: number): Paint[] {
    const found: Paint[] = [];
    this.root.traverse((object) => {
      const mesh = object as Mesh<never, Material>;
      if ("material" in object && tagOf(mesh.material, "material") === index) {
        found.push((mesh.material = this.#own(mesh.material)) as Paint);
      }
    });
    return found;
  }

  #paintSetter(paint: Paint, pointer: string): Setter | undefined {
    const field = MATERIAL_FIELDS.get(pointer);
    if (field) {
      return (value) => {
        if (field !== "alphaTest" || paint.alphaTest > 0) assign(paint, field, value);
        if (field === "color") paint.opacity = numbers(value)[3] ?? paint.opacity;
      };
    }
    if (pointer === "normalTexture/scale" && "normalScale" in paint) {
      // The loader flips Y for a mesh that has no tangents.
      const flip = Math.sign(paint.normalScale.x * paint.normalScale.y) || 1;
      return (value) => paint.normalScale.set(Number(value), flip * Number(value));
    }
    const [map, part = ""] = pointer.split("/extensions/KHR_texture_transform/");
    const textures = (MAPS.get(map) ?? []).flatMap((key) =>
      paint[key] ? [(paint[key] = this.#own(paint[key]))] : [],
    );
    const key = part === "scale" ? "repeat" : part;
    if (!["repeat", "offset", "rotation"].includes(key)) return undefined;
    return (value) => textures.forEach((texture) => assign(texture, key, value));
  }
}

function nodeSetter(object: Object3D, pointer: string): Setter | undefined {
  if (pointer === "extensions/KHR_node_visibility/visible") {
    return (value) => (object.visible = Boolean(value));
  }
  if ("isSpotLight" in object && pointer.startsWith("spot/")) {
    const spot = object as SpotLight;
    return (value) => {
      const isInner = pointer === "spot/innerConeAngle";
      const inner = isInner ? Number(value) : spot.angle * (1 - spot.penumbra);
      if (!isInner) spot.angle = Math.max(Number(value), 1e-4);
      spot.penumbra = 1 - inner / spot.angle;
    };
  }
  return "isLight" in object ? lightSetter(object as Light, pointer) : undefined;
}
