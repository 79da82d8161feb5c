/** Where files come from. */

import { messageOf } from "./error.js";

/** A file. Text is stored as UTF-8. */
export type Contents = string | ArrayBuffer | ArrayBufferView;

/**
 * Gives the file at a path, or `undefined` if there is none. A path has `/` between its parts,
 * and may begin with `..` or `/`.
 */
export type Source = (
  path: string,
  request: { signal?: AbortSignal; onProgress: (loaded: number, total: number) => void },
) => Contents | Blob | undefined | Promise<Contents | Blob | undefined>;

/** WebAssembly has 4 GiB in all, and the engine holds a file twice while it reads it. */
const MOST_BYTES = 2 ** 30;

export function checkSize(bytes: number): void {
  if (bytes > MOST_BYTES) throw new Error("the file is past the limit of 1 GiB");
}

/** Fetches paths relative to a URL. In Node, a `file:` URL reads from the disk. */
export function urlSource(base: string | URL, options: RequestInit = {}): Source {
  const from = absolute(base);
  return async (path, request) => {
    // Names with composed and decomposed accents are the same, as they are to the command line.
    for (const spelling of new Set([path, path.normalize("NFC"), path.normalize("NFD")])) {
      // No path can name another host or scheme: its parts are escaped, and `//` is one `/`.
      const relative = spelling.split(/\/+/).map(encodeURIComponent).join("/");
      const contents = await readUrl(new URL(relative, from), options, request);
      if (contents) return contents;
    }
    return undefined;
  };
}

export async function readUrl(
  url: URL,
  options: RequestInit,
  { signal, onProgress }: Parameters<Source>[1],
): Promise<Uint8Array | Blob | undefined> {
  if (url.protocol === "file:") return readLocalFile(url);
  const response = await fetch(url, { ...options, signal });
  // A development server, and many a site, answers for a missing file with its front page.
  const isPage = response.ok && response.headers.get("content-type")?.startsWith("text/html");
  if (!response.ok || isPage || !response.body) {
    await response.body?.cancel();
    if (isPage || [404, 410].includes(response.status)) return undefined;
    throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  }
  const [reader, parts] = [response.body.getReader(), [] as BlobPart[]];
  const total = Number(response.headers.get("content-length"));
  try {
    for (let loaded = 0; ;) {
      checkSize(Math.max(loaded, total));
      onProgress(loaded, Math.max(loaded, total));
      const { done, value } = await reader.read();
      if (done) return new Blob(parts);
      parts.push(value);
      loaded += value.length;
    }
  } catch (error) {
    await reader.cancel().catch(() => {});
    throw error;
  }
}

/** One of the package's own files, which is downloaded only when it is needed. */
export async function readPackageFile(url: URL): Promise<ArrayBuffer> {
  try {
    const contents = await readUrl(url, {}, { onProgress: () => {} });
    if (!contents) throw new Error("there is no such file");
    return await new Response(contents as BodyInit).arrayBuffer();
  } catch (error) {
    throw new Error(`cannot download ${url.href}: ${messageOf(error)}`, { cause: error });
  }
}

/** As much of Node as is used. It is asked for at run time, so that no bundler looks for it. */
interface Node {
  cwd(): string;
  getBuiltinModule(name: "node:fs/promises"): {
    readFile(url: URL): Promise<Uint8Array<ArrayBuffer>>;
  };
  getBuiltinModule(name: "node:url"): { pathToFileURL(path: string): URL };
}

function node(): Node {
  const { process } = globalThis as { process?: Partial<Node> };
  if (process?.getBuiltinModule) return process as Node;
  throw new Error("a page cannot read files from the disk: serve its folder over HTTP");
}

export async function readLocalFile(url: URL): Promise<Uint8Array<ArrayBuffer> | undefined> {
  try {
    return await node().getBuiltinModule("node:fs/promises").readFile(url);
  } catch (error) {
    if ((error as { code?: string }).code === "ENOENT") return undefined;
    throw error;
  }
}

/** A URL that may be relative to the page or the worker. In Node, text with no scheme is a path. */
export function absolute(url: string | URL): URL {
  if (typeof url !== "string") return url;
  if (typeof document !== "undefined") return new URL(url, document.baseURI);
  if (typeof location !== "undefined") return new URL(url, location.href);
  return /^[a-z][a-z\d+.-]+:/i.test(url)
    ? new URL(url)
    : node().getBuiltinModule("node:url").pathToFileURL(url);
}

/** A path with no `.` or `..`, but for any `..` that it begins with. */
export function plain(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return (/^[/\\]/.test(path) ? "/" : "") + parts.join("/");
}

/** The path that `written` means inside the file at `path`. */
export function sibling(path: string, written: string): string {
  if (/^[a-z\d]{2,}:\/\//i.test(written))
    throw new Error(`\`${written}\` is a URL, and none is ever fetched`);
  return plain(
    /^[/\\]/.test(written) ? written : path.slice(0, path.lastIndexOf("/") + 1) + written,
  );
}

/** Text from a URL, with its escapes undone if they are well formed. */
export function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A new view each time, so that a file that has been read again can be told by its identity. */
export function bytesOf(contents: Contents): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (!ArrayBuffer.isView(contents)) return new Uint8Array(contents);
  return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
}
