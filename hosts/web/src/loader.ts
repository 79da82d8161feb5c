import { addExtras, engine, init, Owned, parse } from "./engine.js";
import { type Diagnostic, isCrash, LoadError, messageOf, TimelineError } from "./error.js";
import type { Parameter } from "./info.js";
import { withoutOpus } from "./opus.js";
import { Sequence } from "./sequence.js";
import * as source from "./source.js";

export interface LoadOptions {
  /** Picks this locale's files and text. */
  locale?: string;
  /** Defaults for parameters and flags, in place of the sequence's own. */
  set?: Record<string, Parameter>;
  /** Other models for actors: by actor, a path among the loader's files. */
  models?: Record<string, string>;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** How far a load has come. The totals grow as the files that have arrived name others. */
export interface Progress {
  /** In bytes. */
  loaded: number;
  total: number;
  filesLoaded: number;
  files: number;
}

/**
 * Loads a sequence and all that it names: from a URL, which in Node may be a path, or from `files`.
 *
 * @throws {LoadError} with every error in it.
 */
export async function load(
  url: string | URL,
  options: LoadOptions & { files?: Record<string, source.Contents> } = {},
): Promise<Sequence> {
  const { loader, path } = options.files
    ? { loader: new Loader(), path: String(url) }
    : Loader.forUrl(url);
  for (const [name, contents] of Object.entries(options.files ?? {})) loader.put(name, contents);
  try {
    return await loader.load(path, options);
  } finally {
    loader.dispose();
  }
}

/** Keeps the files that it has read, and shares models and sounds among the sequences that it loads. */
export class Loader {
  /** By `key`. */
  readonly #files = new Map<string, Uint8Array>();
  /** Each file as the engine is given it, which for all but Opus is the file itself. */
  readonly #readable = new WeakMap<Uint8Array, Uint8Array>();
  /** The engine's copy of the files, with what it has decoded from them. */
  #library: Owned<engine.Library> | undefined;
  /** The paths under which the library has each file, by `key`. */
  readonly #supplied = new Map<string, Set<string>>();
  /** Counts calls of `forget`, so that a read that was under way does not bring a file back. */
  #forgettings = 0;

  /** With no source it has only the files that are `put`. */
  constructor(private readonly from: source.Source = () => undefined) {}

  /** A loader for the folder of a sequence's URL, and the sequence's path in it. */
  static forUrl(url: string | URL, options: RequestInit = {}): { loader: Loader; path: string } {
    const whole = source.absolute(url);
    const hasFolder = URL.canParse(".", whole);
    const name = hasFolder ? source.unescaped(whole.pathname.split("/").at(-1) ?? "") : "";
    const path = name.replace(/[/\\]/g, "_") || "sequence.yaml";
    // A `blob:` or `data:` URL has no folder, so its files are the page's.
    const others = source.urlSource(hasFolder ? whole : ".", options);
    const loader = new Loader((wanted, request) =>
      wanted === path ? source.readUrl(whole, options, request) : others(wanted, request),
    );
    return { loader, path };
  }

  /** Adds or replaces a file. Sequences that are loaded keep what they have. */
  put(path: string, contents: source.Contents): void {
    this.#withdraw(key(path));
    this.#files.set(key(path), source.bytesOf(contents));
  }

  /** Has the next load read a file again, or with no path every file. */
  forget(path?: string): void {
    this.#forgettings++;
    for (const name of path === undefined ? [...this.#files.keys()] : [key(path)])
      this.#withdraw(name);
  }

  /** A file's bytes, such as those of a model to draw. They are the same object until it is replaced. */
  async read(path: string): Promise<Uint8Array> {
    const bytes = await this.#fetch(source.plain(path), { onProgress: () => {} });
    if (!bytes) throw new TimelineError("not_found", `file not found: \`${path}\``);
    return bytes;
  }

  /**
   * Loads the sequence at a path, with all that it names.
   *
   * @throws {LoadError} with every error in it.
   */
  async load(path: string, options: LoadOptions = {}): Promise<Sequence> {
    const { signal, locale, set = {}, models = {} } = options;
    const spelled = Object.entries(set).map(([name, value]) => [name, String(value)]);
    const json = JSON.stringify({ locale, set: spelled, bind: Object.entries(models) });
    /** The files that could not be had, each with the cause unless it is missing. */
    const denied = new Map<string, string | undefined>();
    const transfers = new Map<string, Transfer>();
    const fetchFile = async (wanted: string): Promise<void> => {
      const transfer = { loaded: 0, total: 0, isDone: false };
      const report = (change: Partial<Transfer>): void => {
        transfers.set(wanted, Object.assign(transfer, change));
        options.onProgress?.(sum([...transfers.values()]));
      };
      const isNew = !this.#files.has(key(wanted));
      if (isNew) report({});
      try {
        const bytes = await this.#fetch(wanted, {
          signal,
          onProgress: (loaded, total) => report({ loaded, total }),
        });
        if (!bytes) denied.set(wanted, undefined);
        else if (!this.#readable.has(bytes)) this.#readable.set(bytes, await withoutOpus(bytes));
        transfer.loaded = bytes?.length ?? 0;
      } catch (error) {
        denied.set(wanted, messageOf(error));
      }
      if (isNew) report({ total: transfer.loaded, isDone: true });
    };

    let [wanted, hasAll, needsExtras] = [[source.plain(path)], false, false];
    while (true) {
      await Promise.all([needsExtras ? addExtras() : init(), ...wanted.map(fetchFile)]);
      signal?.throwIfAborted();
      const round = this.#try(source.plain(path), json, wanted, denied);
      try {
        wanted = parse<string[]>(round.get().wanted());
        needsExtras = engine.take_wants_extras();
        if (wanted.length > 0 || needsExtras) continue;
        // The engine looks among the files that it has for a name near to one that is missing.
        wanted = denied.size > 0 && !hasAll ? [...this.#files.keys()] : [];
        if ((hasAll = wanted.length > 0)) continue;
        const [sequence, diagnostics] = [
          round.get().sequence(),
          parse<Diagnostic[]>(round.get().diagnostics()),
        ];
        if (!sequence) throw new LoadError(round.get().report(), diagnostics);
        return new Sequence(sequence, diagnostics, (file) => this.read(file));
      } finally {
        round.free();
      }
    }
  }

  /** Lets go of the engine's copy of the files. Its sequences play on, and a later load copies them again. */
  dispose(): void {
    this.#library?.free();
    this.#library = undefined;
    this.#supplied.clear();
  }

  /** One attempt. What was denied is forgotten at once, so that a later load asks for it again. */
  #try(
    path: string,
    options: string,
    wanted: string[],
    denied: Map<string, string | undefined>,
  ): Owned<engine.Round> {
    if (this.#library?.isFreed) this.dispose();
    const owned = (this.#library ??= new Owned(new engine.Library(), "loader"));
    const library = owned.get();
    try {
      for (const name of wanted) {
        const bytes = this.#files.get(key(name));
        const readable = bytes && this.#readable.get(bytes);
        const names = this.#supplied.get(key(name)) ?? new Set<string>();
        if (!readable || names.has(name)) continue;
        library.supply(name, readable);
        this.#supplied.set(key(name), names.add(name));
      }
      for (const [name, cause] of denied) library.deny(name, cause);
      return new Owned(library.load(path, options), "load");
    } catch (error) {
      if (!isCrash(error)) throw error;
      // The files of the rounds before have been read without harm.
      const names = wanted.length > 0 ? wanted : [path];
      const suspects = names.map((name) => `\`${name}\``).join(" or ");
      throw new TimelineError("crash", `cannot read ${suspects}: ${error.message}`, {
        cause: error,
      });
    } finally {
      if (!owned.isFreed) for (const name of denied.keys()) library.forget(name);
    }
  }

  async #fetch(
    path: string,
    request: Parameters<source.Source>[1],
  ): Promise<Uint8Array | undefined> {
    while (!this.#files.has(key(path))) {
      const forgettings = this.#forgettings;
      const found = await this.from(path, request);
      if (found === undefined) break;
      if (found instanceof Blob) source.checkSize(found.size);
      const bytes = source.bytesOf(found instanceof Blob ? await found.arrayBuffer() : found);
      source.checkSize(bytes.length);
      if (forgettings === this.#forgettings && !this.#files.has(key(path)))
        this.#files.set(key(path), bytes);
    }
    return this.#files.get(key(path));
  }

  #withdraw(name: string): void {
    if (this.#library?.isFreed) this.dispose();
    for (const path of this.#supplied.get(name) ?? []) this.#library?.get().forget(path);
    this.#supplied.delete(name);
    this.#files.delete(name);
  }
}

/** The same for every spelling of one file's path. */
function key(path: string): string {
  return source.plain(path).normalize();
}

interface Transfer {
  loaded: number;
  total: number;
  isDone: boolean;
}

function sum(transfers: Transfer[]): Progress {
  return {
    loaded: transfers.reduce((bytes, { loaded }) => bytes + loaded, 0),
    total: transfers.reduce((bytes, { total }) => bytes + total, 0),
    filesLoaded: transfers.filter(({ isDone }) => isDone).length,
    files: transfers.length,
  };
}
