import {
  MathUtils,
  Matrix4,
  type Object3D,
  PerspectiveCamera,
  Quaternion,
  Vector3,
  type WebGLRenderer,
} from "three";

import {
  type Actor,
  type ActorInfo,
  type Director,
  type PlayOptions,
  type Sequence,
  Sound,
  type SoundOptions,
  Stage,
  type StageEvent,
} from "../index.js";
import { Binding } from "./binding.js";
import { Models, type Template } from "./models.js";
import { hasBody, Puppet } from "./puppet.js";
import { COLOURS } from "./stand-in.js";

export interface ThreeStageOptions {
  /** The page's camera. It is never changed: `ThreeStage.camera` blends from it to the sequence's. */
  camera?: PerspectiveCamera;
  /** Needed only for models with KTX2 textures. */
  renderer?: WebGLRenderer;
  /** Where sound goes, or `false` for none. */
  sound?: SoundOptions | false;
  /** Hears of each part of a model that cannot be drawn. Default: the console. */
  onWarning?: (message: string) => void;
}

export interface ThreePlayOptions extends Omit<PlayOptions, "bind"> {
  /** The page's objects that play the sequence's actors, by actor. The others' models are loaded. */
  bind?: Record<string, Object3D>;
}

/**
 * A stage that shows in a three.js scene, and is heard through Web Audio.
 *
 * ```ts
 * const stage = new ThreeStage(scene, { camera });
 * await stage.play(await load("scene.yaml"), { bind: { hero } });
 * // Each frame, after any `AnimationMixer`:
 * stage.update(seconds);
 * renderer.render(scene, stage.camera);
 * ```
 */
export class ThreeStage {
  /** The camera to draw with: the page's, blended toward the sequence's by its weight. */
  readonly camera = new PerspectiveCamera();
  readonly #options: ThreeStageOptions;
  readonly #models: Models;
  readonly #bindings = new Map<Object3D, Binding>();
  readonly #puppets = new Map<Actor, Puppet>();
  #stage: Stage | undefined;
  #sound: Sound | undefined;
  #loading = 0;
  #isDisposed = false;

  /** `root` is the sequences' world, and is given the models that are loaded. */
  constructor(
    readonly root: Object3D,
    options: ThreeStageOptions = {},
  ) {
    this.#options = options;
    this.#models = new Models(options.renderer);
    this.#aim();
  }

  /** The engine's stage, for subtitles, custom clips and saves. It needs the engine to have loaded. */
  get stage(): Stage {
    if (this.#isDisposed) throw new Error("the stage has been disposed of");
    if (!this.#stage) {
      this.#stage = new Stage();
      const { sound } = this.#options;
      if (sound !== false) this.#sound = new Sound(this.#stage, sound);
    }
    return this.#stage;
  }

  /** Its sound, from the first `play` on. */
  get sound(): Sound | undefined {
    return this.#sound;
  }

  /** Loads the models of the actors that are not bound, and then starts the sequence. */
  async play(sequence: Sequence, options: ThreePlayOptions = {}): Promise<Director> {
    const bound = Object.entries(options.bind ?? {});
    const needs = ({ name, external }: ActorInfo): boolean =>
      !bound.some(([part]) => part === name) && (!external || Boolean(options.standIns));
    return this.#cast(sequence, needs, () => {
      const bind = bound.map(([name, object]) => {
        const part = sequence.actors.find((actor) => actor.name === name);
        return [name, this.#bind(object, name, part)] as const;
      });
      return this.stage.play(sequence, { ...options, bind: Object.fromEntries(bind) });
    });
  }

  /** Gives a director an edited sequence, at the same playhead. Unchanged models are not read again. */
  async reload(director: Director, sequence: Sequence): Promise<void> {
    const bound = new Set([...this.#bindings.values()].map(({ actor }) => actor));
    const parts = director.sequence.actors.filter(({ name }) => bound.has(director.actor(name)));
    const needs = ({ name }: ActorInfo): boolean => !parts.some((part) => part.name === name);
    await this.#cast(sequence, needs, () => {
      for (const binding of this.#bindings.values()) if (binding.actor.exists) binding.supply();
      director.reload(sequence);
      this.#dropRemoved();
      return director;
    });
  }

  /** The object that shows an actor. */
  object(actor: Actor | string): Object3D | undefined {
    const found = typeof actor === "string" ? this.stage.actor(actor) : actor;
    const figure =
      this.#puppets.get(found) ?? [...this.#bindings.values()].find((it) => it.actor === found);
    return figure?.root;
  }

  /** Steps the stage, and brings the objects, the camera and the sound up to it. Returns the step's events. */
  update(seconds: number): StageEvent[] {
    return this.#step((stage) => {
      if (this.#sound) this.#sound.advance(seconds);
      else stage.advance(seconds);
      return stage.takeEvents();
    });
  }

  /** Shows the effect of commands, with no time passing and no marker firing. */
  refresh(): void {
    this.#step((stage) => (stage.refresh(), []));
  }

  /** Takes its objects out of the scene, and frees them and the stage. Bound objects stay as they are. */
  dispose(): void {
    this.#isDisposed = true;
    for (const puppet of this.#puppets.values()) puppet.dispose();
    this.#puppets.clear();
    this.#bindings.clear();
    this.#models.prune(() => false);
    this.#sound?.dispose();
    this.#stage?.dispose();
    this.#stage = this.#sound = undefined;
  }

  /** An object is one actor in all sequences, with the skeleton that it had when it was first bound. */
  #bind(object: Object3D, name: string, part: ActorInfo | undefined): Actor {
    let binding = this.#bindings.get(object);
    if (!binding?.actor.exists) {
      binding = new Binding(this.stage, name, part, object, this.root);
      this.#bindings.set(object, binding);
    }
    binding.supply();
    return binding.actor;
  }

  #step(step: (stage: Stage) => StageEvent[]): StageEvent[] {
    let events: StageEvent[] = [];
    if (this.#stage) {
      this.#dropRemoved();
      for (const binding of this.#bindings.values()) binding.supply();
      events = step(this.#stage);
      for (const binding of this.#bindings.values()) binding.show();
      for (const puppet of this.#puppets.values()) puppet.show();
    }
    this.#aim();
    return events;
  }

  /** Reads the models that a sequence `needs`, has `start` put it on the stage, and shows its actors. */
  async #cast(
    sequence: Sequence,
    needs: (actor: ActorInfo) => boolean,
    start: () => Director,
  ): Promise<Director> {
    const { onWarning = console.warn } = this.#options;
    const actors = sequence.actors.filter(needs);
    this.#loading++;
    try {
      const templates = await Promise.all(
        actors.map(async ({ model }) =>
          model === null ? undefined : this.#models.load(sequence, model),
        ),
      );
      const director = start();
      for (const template of new Set(templates))
        template?.warnings.forEach((text) => onWarning(text));

      let bodies = 0;
      actors.forEach((part, index) => {
        const [actor, template] = [director.actor(part.name), templates[index]];
        // An actor that was on the stage already may be the page's, or have another model.
        const info = actor.declaration;
        if (info?.model !== part.model) return;
        const colour = COLOURS[bodies % COLOURS.length];
        if (template?.scene ?? hasBody(info)) bodies++;
        const old = this.#puppets.get(actor);
        if (old && old.template === template && JSON.stringify(old.info) === JSON.stringify(info))
          return;
        old?.dispose();
        const puppet = new Puppet(actor, info, template, colour);
        this.#puppets.set(actor, puppet);
        this.root.add(puppet.root);
      });
      this.#showCast(director);
      return director;
    } finally {
      this.#loading--;
      this.#pruneModels();
    }
  }

  /** Shows one director's actors and no others, so that starting a crowd takes time in line with its size. */
  #showCast(director: Director): void {
    const cast = new Set(director.sequence.actors.map(({ name }) => director.actor(name)));
    this.stage.refresh();
    for (const binding of this.#bindings.values()) if (cast.has(binding.actor)) binding.show();
    for (const actor of cast) this.#puppets.get(actor)?.show();
    this.#aim();
  }

  #dropRemoved(): void {
    for (const [object, { actor }] of this.#bindings)
      if (!actor.exists) this.#bindings.delete(object);
    const count = this.#puppets.size;
    for (const [actor, puppet] of this.#puppets) {
      if (!actor.exists && this.#puppets.delete(actor)) puppet.dispose();
    }
    if (this.#puppets.size < count) this.#pruneModels();
  }

  #pruneModels(): void {
    const isShown = (template: Template): boolean =>
      [...this.#puppets.values()].some((puppet) => puppet.template === template);
    this.#models.prune((template) => this.#loading > 0 || isShown(template));
  }

  #aim(): void {
    const [camera, beneath, view] = [this.camera, this.#options.camera, this.#stage?.camera];
    if (beneath) {
      beneath.updateWorldMatrix(true, false);
      camera.copy(beneath, false);
      beneath.matrixWorld.decompose(camera.position, camera.quaternion, camera.scale);
    }
    if (view) {
      this.root.updateWorldMatrix(true, false);
      matrix.compose(position.fromArray(view.position), rotation.fromArray(view.rotation), ONE);
      matrix.premultiply(this.root.matrixWorld).decompose(position, rotation, scale);
      const weight = beneath ? view.weight : 1;
      camera.position.lerp(position, weight);
      camera.quaternion.slerp(rotation, weight);
      camera.fov = MathUtils.lerp(camera.fov, view.fov, weight);
      camera.zoom = MathUtils.lerp(camera.zoom, 1, weight);
      camera.near = MathUtils.lerp(camera.near, view.near * scale.x, weight);
      camera.far = MathUtils.lerp(camera.far, view.far * scale.x, weight);
      camera.focus = MathUtils.lerp(camera.focus, view.focus_distance * scale.x, weight);
    }
    camera.updateProjectionMatrix();
    camera.updateMatrix();
    camera.updateMatrixWorld(true);
  }
}

const ONE = new Vector3(1, 1, 1);
const [matrix, position, rotation, scale] = [
  new Matrix4(),
  new Vector3(),
  new Quaternion(),
  new Vector3(),
];
