/** Files that are dropped or picked. */

import { unzipSync } from "fflate";

import { byId } from "./dom.js";

/** The most that one drop may hold, once it is unpacked. */
const MOST_BYTES = 2 ** 30;
const MOST_FILES = 5000;

type Files = Map<string, Blob>;

/** Calls `take` with the files of each drop or pick, by path, with folders and zip files opened. */
export function listenForFiles(take: (files: Promise<Files>) => void): void {
  const [cover, picker] = [byId("drop"), byId<HTMLInputElement>("picker")];
  const hasFiles = (event: DragEvent): boolean =>
    event.dataTransfer?.types.includes("Files") ?? false;
  const listen = (
    type: "dragover" | "dragleave" | "drop",
    listener: (event: DragEvent) => void,
  ): void => {
    const guarded = (event: DragEvent): void => {
      if (!hasFiles(event)) return;
      // The editor would otherwise paste a file's contents, and the browser would open it.
      event.preventDefault();
      event.stopPropagation();
      listener(event);
    };
    addEventListener(type, guarded, { capture: true });
  };
  listen("dragover", () => (cover.hidden = false));
  listen("dragleave", ({ relatedTarget }) => (cover.hidden = !relatedTarget));
  listen("drop", ({ dataTransfer }) => {
    cover.hidden = true;
    const items = [...(dataTransfer?.items ?? [])].map(
      (item) => item.webkitGetAsEntry() ?? item.getAsFile(),
    );
    take(gather(items.filter((item) => item !== null)));
  });
  byId("add").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    take(gather([...(picker.files ?? [])]));
    picker.value = "";
  });
}

async function gather(items: (FileSystemEntry | File)[]): Promise<Files> {
  const files: Files = new Map();
  let [bytes, count] = [0, 0];
  const isWanted = (path: string, size: number): boolean => {
    if (/(^|\/)(\.|__MACOSX\/|node_modules\/)|\/$/.test(path)) return false;
    [bytes, count] = [bytes + size, count + 1];
    if (bytes > MOST_BYTES || count > MOST_FILES) {
      throw new Error(`That is past the limit of 1 GiB or ${MOST_FILES} files at once.`);
    }
    return true;
  };
  const add = async (path: string, file: File): Promise<void> => {
    if (!isWanted(path, file.size)) return;
    // It is copied now, because a `File` cannot be read once it has changed on the disk.
    const contents = new Uint8Array(await file.arrayBuffer());
    if (!/\.zip$/i.test(path)) return void files.set(path.normalize(), new Blob([contents]));
    const inside = unzipSync(contents, {
      filter: ({ name, originalSize }) => isWanted(name, originalSize),
    });
    for (const [name, part] of Object.entries(inside))
      files.set(name.normalize(), new Blob([part]));
  };
  const visit = async (entry: FileSystemEntry): Promise<void> => {
    if (entry.isFile) {
      const file = await new Promise<File>((done, fail) =>
        (entry as FileSystemFileEntry).file(done, fail),
      );
      return add(entry.fullPath.slice(1), file);
    }
    if (!isWanted(entry.name, 0)) return;
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    while (true) {
      const batch = await new Promise<FileSystemEntry[]>((done, fail) =>
        reader.readEntries(done, fail),
      );
      if (batch.length === 0) return;
      for (const child of batch) await visit(child);
    }
  };
  for (const item of items) await (item instanceof File ? add(item.name, item) : visit(item));
  return files;
}
