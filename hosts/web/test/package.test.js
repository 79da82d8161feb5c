// The packed tarball in a fresh Vite project, with the guide's own example.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { launch, screenshot, visit } from "./browser.js";
import { serve } from "./server.js";
import { FIXTURES, PACKAGE, scratch } from "./support.js";

const [project, browser] = [scratch(), await launch()];

/** @param {string} command @param {string[]} words @param {string} cwd */
const run = (command, words, cwd = project) =>
  execFileSync(command, words, { cwd, encoding: "utf8" });

const guide = readFileSync(join(PACKAGE, "../../docs/web.md"), "utf8");
const examples = [...guide.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code]) => code);
const { devDependencies } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
const tarball = run("npm", ["pack", "--silent", "--pack-destination", project], PACKAGE).trim();
writeFileSync(join(project, "package.json"), `{ "type": "module" }`);
const others = ["vite", "three", "@types/three"].map(
  (name) => `${name}@${devDependencies[name].slice(1)}`,
);
run("npm", [
  "install",
  "--no-audit",
  "--no-fund",
  "--prefer-offline",
  "--loglevel=error",
  `./${tarball}`,
  ...others,
]);
cpSync(join(FIXTURES, "assets"), join(project, "public/assets"), { recursive: true });
cpSync(join(FIXTURES, "gate.yaml"), join(project, "public/scene.yaml"));
const page = `<!doctype html><body style="margin: 0"><script type="module" src="/main.ts"></script>`;
writeFileSync(join(project, "index.html"), page);
writeFileSync(join(project, "main.ts"), examples.find((code) => code.includes("ThreeStage")) ?? "");

/** The example logs each event, and the scene unlocks its gate at 6.2 s. @param {string} url @param {string} name */
async function assertPlays(url, name) {
  const shown = await visit(browser, url, { viewport: { width: 320, height: 180 } });
  await shown.waitForEvent("console", (line) => line.text().includes("unlock"));
  const { data } = await screenshot(shown, name);
  await shown.close();
  assert.ok(
    new Set(new Uint32Array(new Uint8Array(data).buffer)).size > 500,
    "the picture is blank",
  );
}

test("the guide's examples have the right types", () => {
  const names = examples.map(
    (code, index) => (
      writeFileSync(join(project, `example${index}.ts`), code),
      `example${index}.ts`
    ),
  );
  const options =
    "--noEmit --strict --skipDefaultLibCheck --target es2022 --module preserve --lib es2023,dom".split(
      " ",
    );
  assert.ok(names.length >= 3);
  run(join(PACKAGE, "node_modules/.bin/tsc"), [...options, ...names]);
});

test("Vite's build plays a scene", async () => {
  run("npx", ["vite", "build", "--logLevel", "error"]);
  await assertPlays((await serve({ "/": join(project, "dist") })).url, "vite-build");
});

test("Vite's development server plays a scene", async () => {
  const words = ["node_modules/vite/bin/vite.js", "--host", "127.0.0.1"];
  const server = spawn(process.execPath, words, {
    cwd: project,
    env: { ...process.env, NO_COLOR: "1" },
  });
  after(() => server.kill());
  /** @type {string} */
  const url = await new Promise((done, fail) => {
    let said = "";
    server.on("exit", () => fail(new Error(`Vite has stopped: ${said}`)));
    server.stdout.on("data", (/** @type {Buffer} */ text) => {
      const [found] = /http:\/\/127\.0\.0\.1:\d+\//.exec((said += text.toString())) ?? [];
      if (found) done(found);
    });
  });
  await assertPlays(url, "vite-dev");
});

test("Node imports every entry, as a server that renders pages does", () => {
  const code = `import "timeline-web/player"; import "timeline-web/three"; import { load } from "timeline-web";
    console.log((await load("public/scene.yaml")).name)`;
  assert.equal(run(process.execPath, ["--input-type=module", "--eval", code]), "gate\n");
});
