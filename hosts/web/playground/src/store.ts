/** The visitor's work, kept in the browser's own database. */

import { createStore, delMany, entries, setMany } from "idb-keyval";

/** Text that was edited in one scene, or with no scene a file that was added, which all scenes can use. */
type Key = [scene: string, path: string];

export class Store {
  /** The files that were added, by path. */
  readonly files = new Map<string, Blob>();
  readonly #edits = new Map<string, Map<string, string>>();
  readonly #database = createStore("timeline playground", "files");

  /** `onSaved` hears how each write has gone. Work goes on in memory if the browser refuses it. */
  private constructor(private readonly onSaved: (error?: unknown) => void) {}

  static async open(onSaved: (error?: unknown) => void): Promise<Store> {
    const store = new Store(onSaved);
    try {
      for (const [[scene, path], value] of await entries<Key, string | Blob>(store.#database)) {
        if (typeof value === "string") store.edits(scene).set(path, value);
        else store.files.set(path, value);
      }
    } catch (error) {
      onSaved(error);
    }
    return store;
  }

  /** The texts that have been edited in a scene, by path. */
  edits(scene: string): Map<string, string> {
    const edits = this.#edits.get(scene) ?? new Map<string, string>();
    this.#edits.set(scene, edits);
    return edits;
  }

  edit(scene: string, path: string, text: string): void {
    this.edits(scene).set(path, text);
    void this.#write(() => setMany([[[scene, path], text]], this.#database));
  }

  async add(files: Map<string, Blob>): Promise<void> {
    for (const [path, file] of files) this.files.set(path, file);
    await this.#write(() =>
      setMany(
        [...files].map(([path, file]) => [["", path], file]),
        this.#database,
      ),
    );
  }

  async discardEdits(scene: string): Promise<void> {
    const keys = [...this.edits(scene).keys()].map((path) => [scene, path]);
    this.#edits.delete(scene);
    await this.#write(() => delMany(keys, this.#database));
  }

  /** Removes every file that was added. */
  async removeFiles(): Promise<void> {
    const keys = [...this.files.keys()].map((path) => ["", path]);
    this.files.clear();
    await this.#write(() => delMany(keys, this.#database));
  }

  async #write(write: () => Promise<void>): Promise<void> {
    try {
      await write();
      this.onSaved();
    } catch (error) {
      this.onSaved(error);
    }
  }
}
