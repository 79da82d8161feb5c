// A static server for this machine alone.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves folders under prefixes, and `files` from memory, where a number is a status to answer with.
 * It stops with the test that starts it.
 *
 * @param {Record<string, string>} folders
 * @param {Record<string, string | Uint8Array | number>} files
 */
export async function serve(folders, files = {}) {
  /** @type {string[]} */
  const requests = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(
      new URL(request.url ?? "", "http://127.0.0.1").pathname,
    ).replace(/\/$/, "/index.html");
    requests.push(`${request.method} ${path}`);
    const [prefix, folder] =
      Object.entries(folders).find(([start]) => path.startsWith(start)) ?? [];
    const found =
      files[path] ??
      (prefix && folder ? readFile(join(folder, path.slice(prefix.length))).catch(() => 404) : 404);
    void Promise.resolve(found).then((body) => {
      if (typeof body === "number") return response.writeHead(body).end();
      return response
        .setHeader("content-type", TYPES[extname(path)] ?? "application/octet-stream")
        .end(body);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  after(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, requests, files };
}
