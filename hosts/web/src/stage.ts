import { Actor, type NodeSpec } from "./actor.js";
import { Director } from "./director.js";
import { addExtras, engine, floats, instance, Owned, parse } from "./engine.js";
import type { Parameter, Quaternion, Vector } from "./info.js";
import type { CameraView, CustomClip, StageEvent, Subtitle } from "./outputs.js";
import type { Sequence } from "./sequence.js";

export interface PlayOptions {
  /** The stage's actors that play these parts. Other parts are found by name, or added. */
  bind?: Record<string, Actor>;
  /** Values for parameters and flags. */
  set?: Record<string, Parameter>;
  /** Higher lies over lower, and of equals the later lies over the earlier. */
  priority?: number;
  /** Adds a stand-in for each `external` actor that is not on the stage, as the command line does. */
  standIns?: boolean;
  /** Leaves each wait at once by its default, as `timeline eval` does without a script. */
  passesWaits?: boolean;
}

export interface ActorOptions {
  /** Adapts other skeletons' animations to this one's rest pose and proportions. */
  retarget?: boolean;
  /** From a node's name in animations to its name in this actor. */
  nodeMap?: Record<string, string>;
}

/** How the engine names the actors and directors in what it gives. */
type Handled<T, Key extends string> = Omit<T, Key | "director"> &
  Record<Key | "play", number | null>;

/**
 * Actors, and the directors that drive them. It reads no clock: the page steps it.
 *
 * ```ts
 * const sequence = await load("scene.yaml");
 * const stage = new Stage();
 * stage.play(sequence);
 * stage.advance(1 / 60);
 * const matrices = stage.actor("hero").matrices();
 * for (const event of stage.takeEvents()) console.log(event.name);
 * ```
 */
export class Stage {
  /** @internal */
  readonly inner: Owned<engine.Stage>;
  readonly #actors = new Wrappers<Actor>();
  readonly #directors = new Wrappers<Director>();

  /** The engine must have started, as it has once any sequence has loaded. */
  constructor() {
    instance();
    this.inner = new Owned(new engine.Stage(), "stage");
  }

  /** All the seconds that it has been stepped by. */
  get clock(): number {
    return this.inner.get().clock();
  }

  get isDisposed(): boolean {
    return this.inner.isFreed;
  }

  /** The view, while a camera is active. */
  get camera(): CameraView | null {
    const view = parse<(Omit<CameraView, "actor"> & { actor: number }) | null>(
      this.inner.get().camera(),
    );
    return view && { ...view, actor: this.actorOf(view.actor) };
  }

  /** The lines to show. */
  get subtitles(): Subtitle[] {
    return parse(this.inner.get().subtitles());
  }

  get customClips(): CustomClip[] {
    const clips = parse<Handled<CustomClip, "actor">[]>(this.inner.get().custom_clips());
    return clips.map(({ play, actor, ...clip }) => ({
      ...clip,
      director: this.#directors.get(play),
      actor: actor === null ? null : this.actorOf(actor),
    }));
  }

  /** Starts a sequence. It shows from the next step or refresh. */
  play(sequence: Sequence, options: PlayOptions = {}): Director {
    const { bind = {}, set = {}, priority = 0, standIns = false, passesWaits = false } = options;
    const parts = Object.entries(bind).map(([part, actor]) => [part, actor.handle]);
    const json = JSON.stringify({
      bind: parts,
      set: Object.entries(set),
      priority,
      standIns,
      passesWaits,
    });
    const handle = this.inner.get().play(sequence.inner.get(), json);
    return this.#directors.add(handle, new Director(this, handle, sequence));
  }

  /**
   * Steps everything, to the nearest 1/705,600,000 s. `gameSeconds` is for a game that is slowed or
   * paused. Returns the seconds left unspent, which are none unless a million events cut the step short.
   */
  advance(seconds: number, gameSeconds = seconds): number {
    return this.inner.get().advance(seconds, gameSeconds);
  }

  /** Shows the effect of commands, with no time passing and no marker firing. */
  refresh(): void {
    this.inner.get().refresh();
  }

  /** The events since they were last taken, in time order. They pile up until they are. */
  takeEvents(): StageEvent[] {
    const events = parse<Handled<StageEvent, "subject">[]>(this.inner.get().take_events());
    return events.map(({ play, subject, ...event }) => ({
      ...event,
      director: this.#directors.get(play),
      subject: subject === null ? null : this.actorOf(subject),
    }));
  }

  /** The first actor of this name. */
  actor(name: string): Actor {
    return this.actorOf(this.inner.get().find_actor(name));
  }

  /** Adds an actor with a skeleton of the page's. Sequences take it in place of their own of that name. */
  addActor(name: string, nodes: readonly NodeSpec[] = [], options: ActorOptions = {}): Actor {
    const skeleton = {
      nodes: nodes.map(({ name, parent, rest, morphs, role }) => ({
        name,
        parent,
        rest,
        morphs,
        role,
      })),
      binds: nodes.map(({ bind }) => bind ?? null),
      retarget: options.retarget ?? false,
      nodeMap: Object.entries(options.nodeMap ?? {}),
    };
    return this.actorOf(this.inner.get().add_actor(name, JSON.stringify(skeleton)));
  }

  /** Adds one more actor as a sequence declares it, with its model and its animator. */
  spawn(sequence: Sequence, part: string): Actor {
    return this.actorOf(this.inner.get().spawn(sequence.inner.get(), part));
  }

  /** Its state, as JSON. */
  save(): string {
    return this.inner.get().save();
  }

  /** Goes on from a save, on a stage that has the same actors and directors. Nothing fires again. The first call downloads the code for it. */
  async restore(save: string): Promise<void> {
    await addExtras();
    this.inner.get().restore(save);
  }

  /** Has each step mix its sound at this many frames a second, or with `null` none. `Sound` calls this. */
  mixAt(rate: number | null): void {
    this.inner.get().mix_at(rate);
  }

  /** The samples mixed since they were last taken, left and right in turn. They last until the next call to the engine. */
  takeSamples(): Float32Array {
    const length = this.inner.get().take_samples();
    return floats(this.inner.get().floats(), length);
  }

  /** The next fault met while mixing, such as a corrupt part of a long file, which was silent. */
  takeSoundFault(): string | undefined {
    return this.inner.get().take_sound_fault();
  }

  /** Sets where sounds on actors are heard from. With `null` it is the sequence's camera. */
  setListener(listener: { position: Vector; rotation: Quaternion } | null): void {
    const transform = listener && [...listener.position, ...listener.rotation, 1, 1, 1];
    this.inner.get().set_listener(JSON.stringify(transform));
  }

  /** Frees it now, and not when it is collected. */
  dispose(): void {
    this.inner.free();
  }

  /** @internal */
  actorOf(handle: number): Actor {
    return this.#actors.get(handle) ?? this.#actors.add(handle, new Actor(this.inner, handle));
  }
}

/** One object for each handle, so that they can be compared. Those that are gone are dropped now and then. */
class Wrappers<T extends { exists: boolean }> {
  readonly #all = new Map<number | null, T>();
  /** What was gone at the last sweep. It stays until the next, for the events that name it. */
  #gone: (number | null)[] = [];
  #sweepAt = 64;

  get(handle: number | null): T | undefined {
    return this.#all.get(handle);
  }

  add(handle: number, wrapper: T): T {
    if (this.#all.size >= this.#sweepAt) {
      for (const gone of this.#gone) this.#all.delete(gone);
      this.#gone = [...this.#all].filter(([, { exists }]) => !exists).map(([gone]) => gone);
      this.#sweepAt = 2 * this.#all.size - this.#gone.length + 64;
    }
    this.#all.set(handle, wrapper);
    return wrapper;
  }
}
