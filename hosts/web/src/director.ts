import type { Actor } from "./actor.js";
import { type engine, parse } from "./engine.js";
import type { Data, Parameter, PropertyValue, Wrap } from "./info.js";
import type { Sequence } from "./sequence.js";
import type { Stage } from "./stage.js";

/** Seconds, or any of the format's spellings: `"36f"`, `"impact + 0.5"`, `"run.end"`. */
export type Time = number | string;

export type State = "playing" | "paused" | "waiting" | "finished" | "stopped";

export interface Wait {
  name: string;
  choices: string[];
  /** The choice that a plain `continue` takes. */
  default: string | null;
}

/** A line of `timeline eval`. */
export interface Frame extends Record<string, Data> {
  clock: number;
  time: number;
  frame: number;
  lap: number;
  state: State;
}

interface Status {
  state: State;
  lap: number;
  speed: number;
  weight: number;
  isReleased: boolean;
}

/** Plays one sequence on a stage. A command shows from the next step or refresh. */
export class Director {
  readonly #stage: Stage;
  readonly #handle: number;
  #sequence: Sequence;

  /** @internal */
  constructor(stage: Stage, handle: number, sequence: Sequence) {
    [this.#stage, this.#handle, this.#sequence] = [stage, handle, sequence];
  }

  get sequence(): Sequence {
    return this.#sequence;
  }

  /** Whether it is still on its stage. One that has finished or stopped is, until it is removed. */
  get exists(): boolean {
    return !this.#stage.isDisposed && this.#inner.has_play(this.#handle);
  }

  /** The playhead, in seconds. */
  get time(): number {
    return this.#inner.time(this.#handle);
  }

  get state(): State {
    return this.#status.state;
  }

  /** How many loops it has completed. */
  get lap(): number {
    return this.#status.lap;
  }

  /** A negative speed plays in reverse. */
  get speed(): number {
    return this.#status.speed;
  }

  set speed(speed: number) {
    this.#command("speed", speed);
  }

  /** The sequence's fades, times the weight that the page has set. */
  get weight(): number {
    return this.#status.weight;
  }

  /** Whether it has let go of its actors. */
  get isReleased(): boolean {
    return this.#status.isReleased;
  }

  /** The wait that the playhead is held on. */
  get wait(): Wait | null {
    return parse(this.#inner.wait(this.#handle));
  }

  /** The sequence's own properties, such as `fade`. */
  get properties(): Record<string, PropertyValue | undefined> {
    return parse(this.#inner.own_properties(this.#handle));
  }

  /** Which channels of its animations do nothing on the page's skeletons. */
  get warnings(): string[] {
    return parse(this.#inner.warnings(this.#handle));
  }

  /** The actor that plays a part. */
  actor(name: string): Actor {
    return this.#stage.actorOf(this.#inner.part(this.#handle, name));
  }

  pause(): void {
    this.#command("pause");
  }

  resume(): void {
    this.#command("resume");
  }

  /** Plays again from the start, in any state. */
  restart(): void {
    this.#command("restart");
  }

  /** Moves the playhead. Of the signals passed, only retroactive ones fire. */
  seek(to: Time): void {
    this.#command("seek", to);
  }

  /** Runs to a time or to the end as watching would, at once and in silence. */
  skip(to?: Time): void {
    this.#command("skip", to);
  }

  /** Fades out, over this long or the sequence's own fade, and lets go of the actors. */
  stop(over?: Time): void {
    this.#command("stop", over);
  }

  /** Leaves a wait by a choice, or by its default. */
  continue(choice?: string): void {
    this.#command("continue", choice);
  }

  /** Leads the page's weight on the whole sequence to a value, over some seconds. */
  setWeight(weight: number, over = 0): void {
    this.#command("weight", weight, over);
  }

  /** Overrides what the sequence does at its end. */
  setWrap(wrap: Wrap): void {
    this.#command("wrap", wrap);
  }

  /** Higher lies over lower. */
  setPriority(priority: number): void {
    this.#command("priority", priority);
  }

  /** A parameter's or a flag's value. */
  get(name: string): Parameter {
    return parse(this.#inner.parameter(this.#handle, name));
  }

  /** Gives a parameter or a flag a value of its own sort. */
  set(name: string, value: Parameter): void {
    this.#inner.set_parameter(this.#handle, name, JSON.stringify(value ?? null));
  }

  /** Goes on with an edited version of its sequence, from the same playhead. */
  reload(sequence: Sequence): void {
    this.#inner.reload(this.#handle, sequence.inner.get());
    this.#sequence = sequence;
  }

  /** All that it and its actors have come to, with the events that have not been taken. */
  frame(): Frame {
    return parse(this.#inner.frame(this.#handle));
  }

  /** Takes it off the stage, with its private actors. If it still plays it stops, with no fade. */
  remove(): void {
    this.#inner.remove_play(this.#handle);
  }

  get #inner(): engine.Stage {
    return this.#stage.inner.get();
  }

  get #status(): Status {
    return parse(this.#inner.status(this.#handle));
  }

  #command(name: string, value?: number | string, over = 0): void {
    const [number, text] = typeof value === "string" ? [undefined, value] : [value, undefined];
    this.#inner.command(this.#handle, name, number, text, over);
  }
}
