import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";

import { load, Loader, LoadError, schema, starter } from "timeline-web";

import { serve } from "./server.js";
import { FIXTURES, PACKAGE, scratch, timeline } from "./support.js";

/** @param {Promise<unknown>} loading @returns {Promise<LoadError>} */
async function failure(loading) {
  const error = await loading.then(
    () => assert.fail("it loaded"),
    (/** @type {unknown} */ thrown) => thrown,
  );
  assert.ok(error instanceof LoadError, String(error));
  return error;
}

test("a URL brings all that it names, each once, with progress", async () => {
  const { url, requests } = await serve({ "/any folder/": FIXTURES });
  /** @type {import("timeline-web").Progress[]} */
  const seen = [];
  const sequence = await load(`${url}/any%20folder/film.yaml?v=2`, {
    onProgress: (progress) => seen.push(progress),
  });
  assert.equal(sequence.name, "film");
  assert.equal(new Set(requests).size, requests.length);
  assert.ok(requests.includes("GET /any folder/assets/character.glb"));
  const sizes = requests.map(
    (line) => readFileSync(join(FIXTURES, line.slice("GET /any folder/".length))).length,
  );
  const bytes = sizes.reduce((sum, size) => sum + size);
  assert.deepEqual(seen.at(-1), {
    loaded: bytes,
    total: bytes,
    filesLoaded: sizes.length,
    files: sizes.length,
  });
  assert.ok(
    seen.every(
      (now, index) => now.loaded <= now.total && now.loaded >= (seen[index - 1]?.loaded ?? 0),
    ),
  );
});

test("only the chosen locale's files are fetched, and the sequence says which it is", async () => {
  const { url, requests } = await serve({ "/": FIXTURES });
  const french = await load(`${url}/dialogue.yaml`, { locale: "fr-CA" });
  assert.deepEqual([french.locale, french.locales], ["fr", ["en", "fr"]]);
  assert.deepEqual(
    [/\.fr\./, /\.en\./].map((sort) => requests.some((line) => sort.test(line))),
    [true, false],
  );
  assert.equal((await load(`${url}/dialogue.yaml`, { locale: "de" })).locale, "en");
});

test("errors have their places, and read as the command line's", async () => {
  const folder = scratch();
  const files = {
    "a.yaml": "include: [b.yaml]\nlabels: { é: 1, open: 2 }\nduration: opne\n",
    "b.yaml": "actors: { x: { scael: 2 } }",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const error = await failure(load("a.yaml", { files }));
  const { stdout, stderr } = timeline(["check", "a.yaml"], folder);
  assert.equal(error.message.trim(), (stderr + stdout).replace(/checked 1 file.*/, "").trim());
  const { line, column, length, hint } =
    error.diagnostics.find(({ file }) => file === "a.yaml") ?? assert.fail();
  assert.deepEqual([line, column, length, hint], [3, 11, 4, "did you mean `open`?"]);
});

test("each broken file of the gallery is refused or warned of, with no trap", async () => {
  const gallery = join(PACKAGE, "../../timeline-cli/tests/gallery");
  const names = readdirSync(gallery).filter((name) => /(?<!\.script)\.yaml$/.test(name));
  assert.ok(names.length > 20);
  for (const name of names) {
    const said = await load(join(gallery, name)).then(
      () => "",
      (/** @type {unknown} */ error) => (
        assert.ok(error instanceof LoadError, `${name}: ${String(error)}`),
        error.message
      ),
    );
    assert.equal(said !== "", timeline(["info", name], gallery).status !== 0, name);
  }
});

test("the deepest nesting that the format allows fits the stack", async () => {
  const nested = (/** @type {number} */ level) =>
    `tracks: [{ type: control, clips: [{ sequence: ${level + 1}.yaml }] }]`;
  const files = Object.fromEntries(
    Array.from({ length: 63 }, (_, level) => [`${level}.yaml`, nested(level)]),
  );
  files["63.yaml"] = `duration: 2\nx-deep: ${"[".repeat(126)}${"]".repeat(126)}`;
  assert.equal((await load("0.yaml", { files })).duration, 2);
});

test("a missing file, a refused one and a site's front page are each named", async () => {
  const names = ["gone.wav", "secret.wav", "page.html"];
  const clips = names.map((file) => ({ file }));
  const scene = JSON.stringify({ tracks: [{ type: "audio", clips }] });
  const { url } = await serve(
    {},
    { "/scene.yaml": scene, "/secret.wav": 403, "/page.html": "<!doctype html>" },
  );
  const { diagnostics } = await failure(load(`${url}/scene.yaml`));
  assert.deepEqual(
    diagnostics.map(({ message }) => message),
    [
      "file not found: `gone.wav`",
      "cannot read `secret.wav`: the server answered 403 Forbidden",
      "file not found: `page.html`",
    ],
  );
  const near = await failure(
    load("a.yaml", { files: { "a.yaml": "include: cats.yaml", "cast.yaml": "" } }),
  );
  assert.equal(near.diagnostics[0].hint, "did you mean `cast.yaml`?");
});

test("names are paths and never URLs, however they are spelled", async () => {
  const include = ["a b#1?.yaml", "100%.yaml", "sub\\c.yaml", "caf\u00e9.yaml", "//shared/d.yaml"];
  const stored = [
    "/s/a b#1?.yaml",
    "/s/100%.yaml",
    "/s/sub/c.yaml",
    "/s/cafe\u0301.yaml",
    "/shared/d.yaml",
  ];
  const files = Object.fromEntries(stored.map((path, index) => [path, `labels: { l${index}: 1 }`]));
  const { url } = await serve({}, { ...files, "/s/scene.yaml": JSON.stringify({ include }) });
  assert.equal(Object.keys((await load(`${url}/s/scene.yaml`)).labels).length, 5);
});

test("UTF-16 and a byte-order mark read as plain text does", async () => {
  const text = "\ufeffname: café 😀\r\naspect: 4/3\r\nactors: { c: { camera: {} } }";
  const utf16 = () => Buffer.from(text, "utf16le");
  for (const bytes of [Buffer.from(text), utf16(), utf16().swap16()]) {
    const { name, aspect } = await load("a.yaml", { files: { "a.yaml": bytes } });
    assert.deepEqual([name, aspect], ["café 😀", Math.fround(4 / 3)]);
  }
});

test("text that is damaged or in an older encoding is refused as on the command line", async () => {
  const [folder, text] = [scratch(), "fps: 30\nname: café 😀"];
  const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
  const cuts = [1, 2, 3, 5].map((bytes) => utf16.subarray(0, -bytes));
  for (const bytes of [Buffer.from("fps: 30\nname: café", "latin1"), ...cuts]) {
    writeFileSync(join(folder, "a.yaml"), bytes);
    const error = await failure(load("a.yaml", { files: { "a.yaml": bytes } }));
    const { stdout, stderr } = timeline(["check", "a.yaml"], folder);
    assert.equal(error.message.trim(), (stderr + stdout).replace(/checked 1 file.*/, "").trim());
  }
});

test("an FBX model is refused, with what to do about it in a browser", async () => {
  const files = {
    "a.yaml": "actors: { hero: { model: hero.fbx } }",
    "hero.fbx": "Kaydara FBX Binary  \0\x1a\0",
  };
  const [{ message, hint }] = (await failure(load("a.yaml", { files }))).diagnostics;
  assert.match(message, /hero\.fbx.*reads no FBX/);
  assert.equal(hint, "export it as glTF or GLB");
});

test("a name is the same however its accents are composed", async () => {
  const files = {
    "a.yaml": 'labels: { "cafe\u0301 \u1112\u1161\u11ab": 2 }\nduration: "caf\u00e9 \ud55c"',
  };
  const { duration, labels } = await load("a.yaml", { files });
  assert.deepEqual([duration, labels], [2, { "caf\u00e9 \ud55c": 2 }]);
});

test("a loader keeps its files, asks again for those that were missing, and can be aborted", async () => {
  const { url, requests, files } = await serve({}, { "/a.yaml": "include: b.yaml" });
  const { loader, path } = Loader.forUrl(`${url}/a.yaml`);
  await failure(loader.load(path));
  files["/b.yaml"] = "labels: { cue: 1 }";
  assert.deepEqual((await loader.load(path)).labels, { cue: 1 });
  loader.put("./b.yaml", "labels: { cue: 2 }");
  assert.deepEqual((await loader.load(path)).labels, { cue: 2 });
  assert.deepEqual(requests, ["GET /a.yaml", "GET /b.yaml", "GET /b.yaml"]);

  loader.forget();
  const stop = new AbortController();
  const [stopped, other] = [loader.load(path, { signal: stop.signal }), loader.load(path)];
  stop.abort();
  await assert.rejects(stopped, { name: "AbortError" });
  assert.deepEqual((await other).labels, { cue: 1 });
});

test("it runs in a worker", async () => {
  const code = `import("timeline-web").then(async ({ load }) => {
    const { parentPort, workerData } = await import("node:worker_threads");
    parentPort.postMessage((await load(workerData)).duration);
  })`;
  const worker = new Worker(code, { eval: true, workerData: join(FIXTURES, "gate.yaml") });
  assert.deepEqual(await once(worker, "message"), [10]);
});

test("the schema and the starter are the command line's", async () => {
  assert.deepEqual(await schema(), JSON.parse(timeline(["schema"]).stdout));
  assert.equal(await starter("sequence"), timeline(["new", "-"]).stdout);
});
