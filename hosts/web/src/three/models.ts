/** Models' meshes, read by three.js from the same files as the engine read. */

import type { BufferGeometry, Material, Object3D, Texture, WebGLRenderer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { messageOf, type Sequence } from "../index.js";
import { sibling, unescaped } from "../source.js";

type Sort = "node" | "material" | "light";

/** The index in its file of the node, material or light that this was made from. */
export function tagOf(made: Object3D | Material, sort: Sort): number | undefined {
  return made.userData[`timeline_${sort}`] as number | undefined;
}

interface Entry {
  extras?: unknown;
  uri?: string;
  extensions?: { KHR_node_visibility?: { visible?: boolean } };
}

interface Tables {
  scene?: number;
  scenes?: unknown[];
  animations?: unknown[];
  nodes?: Entry[];
  materials?: Entry[];
  images?: Entry[];
  buffers?: Entry[];
  extensions?: { KHR_lights_punctual?: { lights?: Entry[] } };
}

/** A model that has been read once, and that each of its actors has a copy of. */
export interface Template {
  /** Missing if the file has no meshes or lights, or they could not be read. */
  scene?: Object3D;
  warnings: string[];
}

/** The models that a stage's actors use. */
export class Models {
  /** By the file's contents, which are another object once the loader has read it again. */
  readonly #templates = new Map<Uint8Array, Promise<Template>>();

  constructor(private readonly renderer: WebGLRenderer | undefined) {}

  async load(sequence: Sequence, path: string): Promise<Template> {
    const bytes = await sequence.read(path);
    const template = this.#templates.get(bytes) ?? read(sequence, path, bytes, this.renderer);
    this.#templates.set(bytes, template);
    return template;
  }

  /** Frees each model for which `isUsed` is false once it has been read. */
  prune(isUsed: (template: Template) => boolean): void {
    for (const [bytes, pending] of this.#templates) {
      void pending.then((template) => {
        if (!isUsed(template) && this.#templates.delete(bytes)) template.scene?.traverse(free);
      });
    }
  }
}

export function instantiate(scene: Object3D): Object3D {
  const copy = clone(scene);
  copy.traverse((object) => {
    if ("isMesh" in object) object.castShadow = object.receiveShadow = true;
    // three.js takes a skinned mesh's bounds once, from whatever pose it is first seen in.
    if ("isSkinnedMesh" in object) object.frustumCulled = false;
  });
  return copy;
}

/** Frees an object's geometry, material and textures on the GPU. */
export function free(object: Object3D): void {
  const { geometry, material } = object as { geometry?: BufferGeometry; material?: Material };
  geometry?.dispose();
  material?.dispose();
  for (const field of Object.values(material ?? {}) as (Partial<Texture> | null)[]) {
    if (field?.isTexture) field.dispose?.();
  }
}

async function read(
  sequence: Sequence,
  path: string,
  bytes: Uint8Array,
  renderer: WebGLRenderer | undefined,
): Promise<Template> {
  const json = jsonOf(bytes);
  if (json === undefined) return { warnings: [] };

  const [warnings, endings] = [[] as string[], [] as (() => void)[]];
  const warn = (text: string): number => warnings.push(`\`${path}\`: ${text}`);
  /** Every file comes through the sequence's source, so that three.js fetches nothing itself. */
  const embed = async (entry: Entry): Promise<void> => {
    if (entry.uri === undefined || entry.uri.startsWith("data:")) return;
    let contents: Uint8Array = new Uint8Array();
    try {
      contents = await sequence.read(sibling(path, unescaped(entry.uri)));
    } catch (error) {
      warn(`${messageOf(error)}, so it is drawn without it`);
    }
    const url = (entry.uri = URL.createObjectURL(new Blob([contents as BlobPart])));
    endings.push(() => URL.revokeObjectURL(url));
  };
  const loader = new GLTFLoader().register((parser) => ({
    name: "timeline",
    async beforeRoot(): Promise<void> {
      const tables = parser.json as Tables;
      prepare(tables);
      await Promise.all([...(tables.images ?? []), ...(tables.buffers ?? [])].map(embed));
    },
  }));
  try {
    for (const decoder of await addDecoders(loader, json, renderer))
      endings.push(() => decoder.dispose());
    const { scene } = (await loader.parseAsync(new Uint8Array(bytes).buffer, "")) as {
      scene?: Object3D;
    };
    let isEmpty = true;
    scene?.traverse((object) => {
      isEmpty &&= !("geometry" in object || "isLight" in object);
      if (object.userData.timeline_hidden) object.visible = false;
    });
    return { scene: isEmpty ? undefined : scene, warnings };
  } catch (error) {
    warn(`${messageOf(error)}, so it is drawn as bones`);
    return { warnings };
  } finally {
    for (const end of endings) end();
  }
}

/** Leaves out what the engine plays, and numbers the rest: extras reach `userData`, and its copies. */
function prepare(tables: Tables): void {
  const tag = (sort: Sort, entries: Entry[] = []): void =>
    entries.forEach((entry, index) => {
      // With a `pivot`, three.js would move the node from where the engine has it.
      const extras = { ...(Object(entry.extras) as object), pivot: undefined };
      const isHidden = entry.extensions?.KHR_node_visibility?.visible === false;
      entry.extras = { ...extras, [`timeline_${sort}`]: index, timeline_hidden: isHidden };
    });
  tag("node", tables.nodes);
  tag("material", tables.materials);
  tag("light", tables.extensions?.KHR_lights_punctual?.lights);
  tables.animations = [];
  tables.scenes = tables.scenes?.slice(tables.scene ?? 0).slice(0, 1);
  tables.scene = 0;
}

/** Downloads a decoder only for a model that needs it. Returns those that must be disposed of. */
async function addDecoders(
  loader: GLTFLoader,
  json: string,
  renderer: WebGLRenderer | undefined,
): Promise<{ dispose(): unknown }[]> {
  if (json.includes('_meshopt_compression"')) {
    const { MeshoptDecoder } = await import("three/addons/libs/meshopt_decoder.module.js");
    loader.setMeshoptDecoder(MeshoptDecoder);
  }
  if (json.includes('"KHR_draco_mesh_compression"')) {
    const { DRACOLoader } = await import("three/addons/loaders/DRACOLoader.js");
    loader.setDRACOLoader(new DRACOLoader());
  }
  if (json.includes('"KHR_texture_basisu"') && renderer) {
    // The transcoder would fail in its worker, and the model would never finish loading.
    if (!canEvaluate())
      throw new Error("KTX2 textures need `unsafe-eval` in the page's content security policy");
    const { KTX2Loader } = await import("three/addons/loaders/KTX2Loader.js");
    loader.setKTX2Loader(new KTX2Loader().detectSupport(renderer));
  }
  return [loader.dracoLoader, loader.ktx2Loader].filter((decoder) => decoder !== null);
}

function canEvaluate(): boolean {
  try {
    return Boolean(Reflect.construct(Function, []));
  } catch {
    return false;
  }
}

/** The JSON of a glTF or a GLB file, and nothing for any other. */
function jsonOf(bytes: Uint8Array): string | undefined {
  const decode = (part: Uint8Array): string => new TextDecoder().decode(part);
  const start = decode(bytes.subarray(0, 256)).trimStart();
  if (!start.startsWith("glTF")) return start.startsWith("{") ? decode(bytes) : undefined;
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true);
  return decode(bytes.subarray(20, 20 + length));
}
