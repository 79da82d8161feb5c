import { zipSync } from "fflate";
import { Loader, type Source } from "timeline-web";

import { SAMPLES, type Scene } from "./scenes.js";
import type { Store } from "./store.js";

export const isSequence = (path: string): boolean =>
  /\.ya?ml$/i.test(path) && !/\.(script|snap)\.ya?ml$/i.test(path);
export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
/** File names that differ only in case or in how accents are composed are taken for one. */
export const isNamesake = (a: string, b: string): boolean =>
  nameOf(a).normalize().toLowerCase() === nameOf(b).normalize().toLowerCase();

/** The files of the scene that is open: edits over the visitor's files over the samples. */
export class Project {
  readonly loader: Loader;
  /** Each path that has been asked for, with whether there was a file. */
  readonly asked = new Map<string, boolean>();

  constructor(
    readonly scene: Scene,
    private readonly store: Store,
  ) {
    this.loader = new Loader(this.source);
  }

  readonly source: Source = async (path, { signal }) => {
    const { scene, store } = this;
    const [own, sample] = [store.files.get(path), SAMPLES.get(path)];
    let found: string | Blob | undefined = store.edits(scene.id).get(path);
    if (path === scene.main) found ??= scene.text;
    if (scene.group === "Yours" || !sample) found ??= own;
    if (found === undefined && sample) {
      const response = await fetch(sample, { signal });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      found = await response.blob();
    }
    // Files that are dropped one by one have lost their folders.
    found ??= [...store.files].find(([name]) => isNamesake(name, path))?.[1];
    this.asked.set(path, found !== undefined);
    return found;
  };

  /** The paths that a sequence here can name. */
  get available(): string[] {
    return [...new Set([...this.store.files.keys(), ...SAMPLES.keys()])];
  }

  get isEdited(): boolean {
    return this.store.edits(this.scene.id).size > 0;
  }

  async text(path: string): Promise<string> {
    const bytes = await this.loader.read(path);
    const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]];
    return new TextDecoder(encoding).decode(bytes);
  }

  edit(path: string, text: string): void {
    this.store.edit(this.scene.id, path, text);
    this.loader.put(path, text);
  }

  /** A zip file of the sequence and all that it names in any locale, even while it has errors. */
  async archive(): Promise<Blob> {
    const project = new Project(this.scene, this.store);
    const paths = new Set(this.store.edits(this.scene.id).keys());
    const locales = new Set<string | undefined>([undefined]);
    for (const locale of locales) {
      const sequence = await project.loader
        .load(this.scene.main, { locale })
        .catch(() => undefined);
      sequence?.locales.forEach((other) => locales.add(other));
      for (const path of sequence?.files ?? []) paths.add(path);
      sequence?.dispose();
    }
    // Only the command line reads the scripts of a sequence's tests.
    const text = await project.text(this.scene.main);
    for (const path of this.available)
      if (path.endsWith(".script.yaml") && text.includes(nameOf(path))) paths.add(path);

    const wanted = [...paths, ...project.asked.keys()];
    // A path that leaves the sequence's folder needs folders above it in the archive.
    const depth = Math.max(
      ...wanted.map((path) => path.split("/").filter((part) => part === "..").length),
    );
    const files: Record<string, Uint8Array> = {};
    for (const path of wanted) {
      const bytes = await project.loader.read(path).catch(() => undefined);
      const parts: string[] = Array<string>(depth).fill("scene");
      for (const part of path.split("/"))
        void (part === ".." ? parts.pop() : part && parts.push(part));
      if (bytes) files[parts.join("/")] = bytes;
    }
    project.loader.dispose();
    return new Blob([zipSync(files, { level: 1 })], { type: "application/zip" });
  }
}
