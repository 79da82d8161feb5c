import { type engine, Owned, parse } from "./engine.js";
import type { Diagnostic } from "./error.js";
import type { ActorInfo, Parameter, TrackInfo, Wrap } from "./info.js";

/** A loaded sequence. It never changes, and any number of stages can play it. Times are in seconds. */
export class Sequence {
  declare readonly name: string;
  declare readonly fps: number;
  declare readonly duration: number;
  /** The width over the height of the picture that its shots are composed for. */
  declare readonly aspect: number;
  declare readonly wrap: Wrap;
  declare readonly labels: Readonly<Record<string, number>>;
  /** Its parameters and flags, with their defaults. */
  declare readonly parameters: Readonly<Record<string, Parameter>>;
  /** Which of its `locales` it was loaded in. */
  declare readonly locale: string | null;
  declare readonly locales: readonly string[];
  /** Every file that it names, directly or through another. */
  declare readonly files: readonly string[];
  declare readonly hasSound: boolean;
  /** @internal */
  readonly inner: Owned<engine.Sequence>;
  #actors: readonly ActorInfo[] | undefined;
  #tracks: readonly TrackInfo[] | undefined;

  /** @internal */
  constructor(inner: engine.Sequence, warnings: readonly Diagnostic[], read: Sequence["read"]) {
    this.inner = new Owned(inner, "sequence");
    [this.warnings, this.read] = [warnings, read];
    Object.assign(this, parse<object>(inner.head()));
  }

  /** What is legal in it, but likely wrong. */
  readonly warnings: readonly Diagnostic[];

  /** The bytes of a file from where it was loaded, such as an actor's `model`. */
  readonly read: (path: string) => Promise<Uint8Array>;

  get actors(): readonly ActorInfo[] {
    return (this.#actors ??= parse<ActorInfo[]>(this.inner.get().actors()));
  }

  /** Its tracks, with groups and layers laid flat. */
  get tracks(): readonly TrackInfo[] {
    return (this.#tracks ??= parse<TrackInfo[]>(this.inner.get().tracks()));
  }

  /** The seconds that a time means, in any of the format's spellings: `36f`, `impact + 0.5`, `run.end`. */
  time(spelling: string): number {
    return this.inner.get().time(spelling);
  }

  /** Frees it now, and not when it is collected. Directors that have it play on. */
  dispose(): void {
    this.inner.free();
  }
}
