import type { Stage } from "./stage.js";

export interface SoundOptions {
  /** The page's own context. Without one, a context is made at the first gesture. */
  context?: BaseAudioContext;
  /** The node to play into, such as a page's mixer. Default: the context's destination. */
  destination?: AudioNode;
  /** Seconds that sound is kept behind the steps. It grows while frames are longer. Default: 0.06. */
  latency?: number;
}

const GESTURES = ["pointerup", "keydown", "touchend", "click"] as const;
/** Seconds over which sound fades where it runs dry, and where it comes back. */
const RAMP = 0.005;
/** Sound that is due sooner than this many seconds may miss the audio thread's next turn. */
const MARGIN = 0.012;
const MOST_LATENCY = 0.3;
/** The largest share of a step that is added or taken away to follow the device's clock. */
const MOST_CORRECTION = 0.05;

/**
 * Plays a stage's sound through Web Audio. The engine mixes each step, with its buses and effects,
 * and the steps are queued end to end. Until the browser allows sound, steps are silent.
 */
export class Sound {
  readonly #stage: Stage;
  readonly #options: SoundOptions;
  readonly #listening = new AbortController();
  #graph: { context: BaseAudioContext; ramps: GainNode; output: GainNode } | undefined;
  #isMixing = false;
  #volume = 1;
  #latency: number;
  /** The context's frame at which the queue ends. */
  #end = 0;
  /** By how many seconds the queue is longer than it should be, smoothed. */
  #error = 0;

  constructor(stage: Stage, options: SoundOptions = {}) {
    this.#stage = stage;
    this.#options = options;
    this.#latency = options.latency ?? 0.06;
    const { signal } = this.#listening;
    if (typeof document !== "undefined") {
      const unlock = (): void => void this.unlock();
      for (const type of GESTURES) addEventListener(type, unlock, { capture: true, signal });
    }
    if (options.context ?? options.destination) this.#connect();
    else if (typeof document !== "undefined" && navigator.userActivation?.hasBeenActive) {
      void this.unlock();
    }
  }

  /** Whether the browser lets it be heard. */
  get isUnlocked(): boolean {
    return this.#graph?.context.state === "running";
  }

  /** The last node before the destination, for an analyser or a recorder. It exists once there is a context. */
  get output(): AudioNode | undefined {
    return this.#graph?.output;
  }

  /** A factor on all of it. */
  get volume(): number {
    return this.#volume;
  }

  set volume(volume: number) {
    this.#graph?.output.gain.setTargetAtTime(volume, this.#graph.context.currentTime, RAMP);
    this.#volume = volume;
  }

  /** Starts the context. Any click, tap or key on the page does so too. */
  async unlock(): Promise<void> {
    const { context } = this.#graph ?? this.#connect();
    if (context instanceof AudioContext && context.state !== "closed") await context.resume();
  }

  /**
   * Steps the stage, in place of its own `advance`, and queues what it mixed. The step is `seconds` stretched by up
   * to 5%, so that the stage keeps time with the device and no sample is dropped or repeated.
   */
  advance(seconds: number): void {
    const context = this.isUnlocked ? this.#graph?.context : undefined;
    if (Boolean(context) !== this.#isMixing) {
      this.#isMixing = !this.#isMixing;
      this.#stage.mixAt(context?.sampleRate ?? null);
    }
    const correction = context
      ? Math.min(Math.max(this.#error, -MOST_CORRECTION), MOST_CORRECTION)
      : 0;
    this.#stage.advance(seconds * (1 - correction));
    if (!context) return;
    this.#queue(this.#stage.takeSamples());
    const fault = this.#stage.takeSoundFault();
    if (fault) console.warn(fault);
  }

  /** Falls silent, and closes the context if it made one. */
  dispose(): void {
    this.#listening.abort();
    if (this.#isMixing && !this.#stage.isDisposed) this.#stage.mixAt(null);
    this.#graph?.output.disconnect();
    const isOwn = !(this.#options.context ?? this.#options.destination);
    if (isOwn) void (this.#graph?.context as AudioContext | undefined)?.close();
    this.#graph = undefined;
    this.#isMixing = false;
  }

  #connect(): { context: BaseAudioContext; ramps: GainNode; output: GainNode } {
    const { destination } = this.#options;
    const context = this.#options.context ?? destination?.context ?? new AudioContext();
    const ramps = new GainNode(context);
    const output = new GainNode(context, { gain: this.#volume });
    ramps.connect(output).connect(destination ?? context.destination);
    return (this.#graph = { context, ramps, output });
  }

  #queue(samples: Float32Array): void {
    if (!this.#graph || samples.length === 0) return;
    const { context, ramps } = this.#graph;
    const { sampleRate: rate, currentTime: now } = context;
    let length = samples.length / 2;
    const seconds = length / rate;

    // The queue must outlast the wait for the next step, which will be about as long as this one.
    const least = this.#options.latency ?? 0.06;
    const needed = Math.max(least, Math.min(1.5 * seconds + 2 * MARGIN, MOST_LATENCY));
    const eased = this.#latency + (needed - this.#latency) * Math.min(seconds / 2, 1);
    const isDry = this.#end / rate < now + MARGIN;
    this.#latency = isDry ? Math.max(needed, eased) : eased;

    let start = this.#end;
    const error = (start + length) / rate - now - this.#latency;
    if (isDry) {
      // What should have been heard by now is dropped, so that sound is not left behind the picture.
      length = Math.min(length, Math.floor(Math.max(this.#latency - MARGIN, RAMP) * rate));
      start = Math.round((now + Math.max(this.#latency, MARGIN + RAMP)) * rate) - length;
      ramps.gain.setValueAtTime(0, start / rate).linearRampToValueAtTime(1, start / rate + RAMP);
      this.#error = 0;
    } else if (error > MOST_LATENCY) {
      return;
    } else {
      ramps.gain.cancelScheduledValues(start / rate - RAMP / 2);
      this.#error += (error - this.#error) * Math.min(seconds * 4, 1);
    }
    this.#end = start + length;
    // The next step takes this fade back if it comes in time.
    const end = this.#end / rate;
    ramps.gain.setValueAtTime(1, Math.max(end - RAMP, 0)).linearRampToValueAtTime(0, end);

    const heard = samples.subarray(samples.length - 2 * length);
    if (heard.every((sample) => sample === 0)) return;
    const buffer = new AudioBuffer({ length, numberOfChannels: 2, sampleRate: rate });
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let frame = 0; frame < length; frame++) channel[frame] = heard[2 * frame + side];
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(ramps);
    source.start(start / rate);
  }
}
