/** The WebAssembly module, of which each page, worker or process has one. */

import instantiate, { type InitInput, type InitOutput } from "./generated/engine.js";
import { TimelineError } from "./error.js";
import { readLocalFile } from "./source.js";

export * as engine from "./generated/engine.js";

let starting: Promise<void> | undefined;
let started: InitOutput | undefined;

/**
 * Downloads and starts the engine, once. Loading a sequence calls this, so call it only to start
 * early, or to give the module from another place: its URL, its bytes or a compiled one.
 */
export function init(module?: InitInput): Promise<void> {
  const start = async (): Promise<void> => {
    const url = new URL("./generated/engine_bg.wasm", import.meta.url);
    const own =
      module === undefined && url.protocol === "file:" ? await readLocalFile(url) : undefined;
    started = await instantiate({ module_or_path: module ?? own ?? url });
  };
  return (starting ??= start().catch((error: unknown) => {
    starting = undefined;
    throw error;
  }));
}

export function memory(): WebAssembly.Memory {
  if (started) return started.memory;
  throw new TimelineError(
    "refused",
    "the engine has not started: await `load()` or `init()` first",
  );
}

/** The size of the engine's memory, which is the most that it has needed at one time. */
export function memoryBytes(): number {
  return started?.memory.buffer.byteLength ?? 0;
}

/** A view of the engine's memory. Any call to the engine may overwrite it, or move it and leave it empty. */
export function floats(address: number, length: number): Float32Array {
  return new Float32Array(memory().buffer, address >>> 0, length);
}

/** The engine's JSON, as the type that it has been written to match. */
export function parse<T>(json: string): T {
  return JSON.parse(json) as T;
}

/** One of the engine's objects, until it is freed. One that is never disposed of is freed with its owner. */
export class Owned<T extends { free(): void }> {
  #inner: T | undefined;

  constructor(
    inner: T,
    private readonly noun: string,
  ) {
    this.#inner = inner;
  }

  get isFreed(): boolean {
    return !this.#inner;
  }

  get(): T {
    if (this.#inner) return this.#inner;
    throw new TimelineError("handle", `the ${this.noun} has been disposed of`);
  }

  free(): void {
    this.#inner?.free();
    this.#inner = undefined;
  }
}
