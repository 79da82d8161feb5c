/** The WebAssembly module, of which each page, worker or process has one. */

import { crashOf } from "./crash.js";
import { TimelineError } from "./error.js";
import instantiate, * as engine from "./generated/engine.js";
import { absolute, readLocalFile, readPackageFile } from "./source.js";

export { engine };

/** The module from a start until a crash. Its objects are of no use to the next. */
interface Instance {
  exports: WebAssembly.ModuleImports & { memory: WebAssembly.Memory };
  hasExtras?: boolean;
  crash?: TimelineError;
}

let starting: Promise<void> | undefined;
let running: Instance | undefined;
let compilingExtras: Promise<WebAssembly.Module> | undefined;
let givenExtras: string | URL | BufferSource | WebAssembly.Module | undefined;

/**
 * Downloads and starts the engine, once. Loading a sequence calls this, so call it only to start
 * early, or to give the module from another place: its URL, its bytes or a compiled one.
 * `extras` is the same for the second module, which is downloaded only when something needs it.
 */
export function init(module?: engine.InitInput, extras?: typeof givenExtras): Promise<void> {
  givenExtras ??= extras;
  const start = async (): Promise<void> => {
    const url = new URL("./generated/engine_bg.wasm", import.meta.url);
    const own =
      module === undefined && url.protocol === "file:" ? await readLocalFile(url) : undefined;
    await instantiate({ module_or_path: module ?? own ?? url });
    running = { exports: engine.module_exports() as Instance["exports"] };
    const { Library, Round, Sequence, Stage } = engine;
    for (const [noun, { prototype }] of Object.entries({ Library, Round, Sequence, Stage }))
      restartAfterCrashes(noun, prototype);
  };
  return (starting ??= start().catch((error: unknown) => {
    starting = undefined;
    throw error;
  }));
}

/** Adds the second module to the engine: decoders of rare sounds, restoring saves, and starters. */
export async function addExtras(): Promise<void> {
  const compile = async (): Promise<WebAssembly.Module> => {
    const from = givenExtras ?? new URL("./generated/extras.wasm", import.meta.url);
    if (typeof from === "string" || from instanceof URL)
      return WebAssembly.compile(await readPackageFile(absolute(from)));
    return from instanceof WebAssembly.Module ? from : WebAssembly.compile(from);
  };
  await init();
  const module = await (compilingExtras ??= compile().catch((error: unknown) => {
    compilingExtras = undefined;
    throw error;
  }));
  // Starting it only fills in the engine's table of functions.
  if (!instance().hasExtras) new WebAssembly.Instance(module, { engine: instance().exports });
  instance().hasExtras = true;
}

/** Has each method throw a crash as a `TimelineError`, and replace the module, whose state is then unknown. */
function restartAfterCrashes(noun: string, prototype: object): void {
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name === "constructor") continue;
    const method = Reflect.get(prototype, name) as (...values: unknown[]) => unknown;
    Reflect.set(prototype, name, function (this: unknown, ...values: unknown[]): unknown {
      try {
        return method.apply(this, values);
      } catch (thrown) {
        const crash = crashOf(thrown, `${noun}.${name}`);
        if (!crash) throw thrown;
        instance().crash = crash;
        engine.__wbg_reset_state();
        running = { exports: engine.module_exports() as Instance["exports"] };
        throw crash;
      }
    });
  }
}

export function instance(): Instance {
  if (running) return running;
  throw new TimelineError(
    "refused",
    "the engine has not started: await `load()` or `init()` first",
  );
}

/** The size of the engine's memory, which is the most that it has needed at one time. */
export function memoryBytes(): number {
  return running?.exports.memory.buffer.byteLength ?? 0;
}

/** A view of the engine's memory. Any call to the engine may overwrite it, or move it and leave it empty. */
export function floats(address: number, length: number): Float32Array {
  return new Float32Array(instance().exports.memory.buffer, address >>> 0, length);
}

/** The engine's JSON, as the type that it has been written to match. */
export function parse<T>(json: string): T {
  return JSON.parse(json) as T;
}

/** One of the engine's objects, until it is freed. One that is never disposed of is freed with its owner. */
export class Owned<T extends { free(): void }> {
  readonly #instance = instance();
  #inner: T | undefined;

  constructor(
    inner: T,
    private readonly noun: string,
  ) {
    this.#inner = inner;
  }

  get isFreed(): boolean {
    return !this.#inner || this.#instance.crash !== undefined;
  }

  get(): T {
    if (this.#instance.crash) throw this.#instance.crash;
    if (this.#inner) return this.#inner;
    throw new TimelineError("handle", `the ${this.noun} has been disposed of`);
  }

  free(): void {
    if (!this.isFreed) this.#inner?.free();
    this.#inner = undefined;
  }
}
