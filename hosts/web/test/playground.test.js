// The built playground, used as a visitor would.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { unzipSync, zipSync } from "fflate";

import { difference, LAPTOP, launch, PHONE, playerOf, screenshot, visit } from "./browser.js";
import { serve } from "./server.js";
import { CORPUS, FIXTURES, NEEDS_CORPUS, PACKAGE, scratch, SOUNDS, timeline } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const { url, requests } = await serve({ "/some/folder/": join(PACKAGE, "playground/dist") });
const browser = await launch();
/** Small, where no picture is kept, since it is drawn on the CPU. */
const SMALL = { viewport: { width: 900, height: 700 }, deviceScaleFactor: 0.25 };

/** With reduced motion nothing plays by itself. @param {string} scene @param {import("playwright-core").BrowserContextOptions} device */
function open(scene, device) {
  return visit(browser, `${url}/some/folder/#${scene}`, { ...device, reducedMotion: "reduce" });
}

/** Does something, and waits for the player to show what comes of it. @param {Page} page @param {() => Promise<unknown>} action */
async function changing(page, action) {
  const old = await (await playerOf(page)).evaluateHandle(({ director }) => director?.sequence);
  await action();
  await page.waitForFunction(
    (before) =>
      ![before, undefined].includes(document.querySelector("timeline-player")?.director?.sequence),
    old,
  );
}

/** Drops files on the editor. @param {Page} page @param {Record<string, Uint8Array>} files */
async function drop(page, files) {
  const encoded = Object.entries(files).map(([name, bytes]) => [
    name,
    Buffer.from(bytes).toString("base64"),
  ]);
  const dataTransfer = await page.evaluateHandle((list) => {
    const transfer = new DataTransfer();
    for (const [name, text] of list)
      transfer.items.add(new File([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))], name));
    return transfer;
  }, encoded);
  await page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
}

/** Downloads the scene, and returns the folder that it is unpacked in. @param {Page} page */
async function download(page) {
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByLabel("Download").click(),
  ]);
  const folder = scratch();
  for (const [path, bytes] of Object.entries(unzipSync(readFileSync(await saved.path())))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** @param {Page} page */
const textOf = (page) =>
  page.evaluate(async () => {
    const sequence = document.querySelector("timeline-player")?.director?.sequence;
    return new TextDecoder().decode(
      await sequence?.read(document.querySelector("#tabs button")?.textContent ?? ""),
    );
  });

test("an edit shows at once, completes, is checked at its line, and survives a reload", async () => {
  const page = await open("gate", LAPTOP);
  const player = await playerOf(page);
  const time = () => player.evaluate(({ currentTime }) => currentTime);
  await page.locator(".clip", { hasText: "Am I late?" }).click();
  const at = await time();
  assert.ok(at > 2.4 && at < 4.1);
  assert.match(await page.locator(".cm-line.marked").innerText(), /speaker: Courier/);
  await screenshot(page, "playground-laptop");

  await page.locator(".cm-content").focus();
  // The line wraps, so its end takes two presses.
  for (const key of ["End", "End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await page.keyboard.type(", ease_");
  await page.getByRole("option", { name: "ease_out" }).waitFor();
  await screenshot(page, "playground-completion");
  await page.getByRole("option", { name: "ease_out" }).click();
  await page.getByRole("option", { name: "hail" }).waitFor();
  await page.keyboard.type("hial");
  await page.locator("#problems", { hasText: "did you mean hail?" }).waitFor();
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "hial");
  assert.match(await page.locator("#problems b").innerText(), /^line \d+$/);
  await screenshot(page, "playground-error");

  await changing(page, async () => {
    for (let count = 0; count < 4; count++) await page.keyboard.press("Backspace");
    await page.keyboard.type("2f");
  });
  await page.locator("#problems li").waitFor({ state: "detached" });
  assert.equal(await time(), at);

  await page.getByText("Saved in this browser").waitFor();
  await page.reload();
  await playerOf(page);
  assert.match(await textOf(page), /duration: 1.7, ease_out: 2f }/);
  page.once("dialog", (dialog) => void dialog.accept());
  await changing(page, () => page.getByLabel("Start over").click());
  assert.equal(await textOf(page), readFileSync(join(FIXTURES, "gate.yaml"), "utf8"));
});

test("every scene loads with no problem, and every suggestion can be made and taken back", async () => {
  const page = await open("gate", SMALL);
  await playerOf(page);
  const scenes = await page
    .locator("#scenes option")
    .evaluateAll((all) => all.map((it) => it.getAttribute("value") ?? ""));
  assert.equal(scenes.length, 11);
  for (const scene of scenes) {
    if (scene !== "gate")
      await changing(page, () => page.getByLabel("Scene").first().selectOption(scene));
    const text = await textOf(page);
    for (const button of await page.locator("#guide button:not(.next)").all()) {
      const isMistake = (await button.innerText()).includes("Misspell");
      await (isMistake ? button.click() : changing(page, () => button.click()));
      await page
        .locator("#problems .error")
        .waitFor({ state: isMistake ? "attached" : "detached" });
      assert.notEqual(await textOf(page), text);
      await changing(page, () => button.click());
    }
    assert.equal(await textOf(page), text);
    assert.deepEqual(await page.locator("#problems li").allInnerTexts(), [], scene);
  }
  // The manual gives this length for the tutorial's finished sequence.
  assert.equal(await (await playerOf(page)).evaluate(({ duration }) => duration), 6.5);
});

test("a download is a project that the command line can test, in every locale", async () => {
  const page = await open("dialogue", SMALL);
  await playerOf(page);
  const folder = await download(page);
  const { status, stdout, stderr } = timeline(["test", "dialogue.yaml", "--update"], folder);
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout + stderr, /4 created/);
});

test("a model and a sound that are dropped are used and kept, and are sent nowhere", async () => {
  const page = await open("step-1", SMALL);
  const asset = (/** @type {string} */ name) => readFileSync(join(FIXTURES, "assets", name));
  await changing(page, () => drop(page, { "my héro #1.glb": asset("character.glb") }));
  await (await playerOf(page)).evaluate((player) => void (player.currentTime = 1.5));
  await changing(page, () => drop(page, { "ding: dong.wav": asset("chime.wav") }));
  await drop(page, { "broken.glb": asset("character.glb").subarray(0, 5000) });
  await page.locator("#toast", { hasText: "broken.glb" }).waitFor();

  await page.reload();
  const found = await (
    await playerOf(page)
  ).evaluate(({ director }) => {
    const audio = director?.sequence.tracks.find(({ type }) => type === "audio");
    return [director?.sequence.actors[0].model, audio?.clips[0].start];
  });
  assert.deepEqual(found, ["my héro #1.glb", 1.5]);
  assert.equal(timeline(["check", "my héro #1.yaml"], await download(page)).status, 0);
  page.once("dialog", (dialog) => void dialog.accept());
  await changing(page, () => page.getByRole("button", { name: "Remove my files" }).click());
  await page.reload();
  await playerOf(page);
  assert.equal(await page.locator("optgroup[label=Yours]").count(), 0);
  assert.deepEqual(
    requests.filter((line) => !/^GET \/some\/folder\/(index\.html|assets\/[\w.-]+)$/.test(line)),
    [],
  );
});

test(
  "public models are drawn: Draco with its buffer beside it, a fox in centimetres, a VRM",
  NEEDS_CORPUS,
  async () => {
    const page = await open("step-1", { viewport: { width: 1000, height: 560 } });
    for (const names of [
      ["gltf/RiggedFigure-draco.gltf", "gltf/RiggedFigure0.bin"],
      ["gltf/Fox.glb"],
      ["vrm/expressions.vrm"],
    ]) {
      const files = Object.fromEntries(
        names.map((name) => [name.split("/")[1], readFileSync(join(CORPUS, name))]),
      );
      await changing(page, () => drop(page, files));
      const types = await (
        await playerOf(page)
      ).evaluate((player) => {
        player.currentTime = 1;
        const meshes = /** @type {import("three").Mesh[]} */ (
          player.stage?.root.getObjectsByProperty("isMesh", true)
        );
        return [...new Set(meshes.map(({ geometry }) => geometry.type))];
      });
      await screenshot(page, `playground-${names[0].replace(/^.*\/|\..*$/g, "")}`);
      assert.deepEqual(
        [types, await page.locator("#problems li").allInnerTexts()],
        [["BufferGeometry"], []],
      );
    }
  },
);

test("a model in meshopt with a KTX2 texture is drawn, under the page's security policy", async () => {
  const page = await open("step-1", { viewport: { width: 1000, height: 560 } });
  const card = readFileSync(join(PACKAGE, "test/models/card.glb"));
  await changing(page, () => drop(page, { "card.glb": card }));
  await (await playerOf(page)).evaluate((player) => void (player.currentTime = 0.9));
  const { data } = await screenshot(page, "playground-ktx2");
  const greens = data.filter(
    (red, at) => at % 4 === 0 && red < 50 && data[at + 1] > 90 && data[at + 2] < 50,
  );
  assert.ok(greens.length > 1000, `${greens.length} green pixels`);
  assert.deepEqual(await page.locator("#problems li").allInnerTexts(), []);
});

test("a folder and a zip file each open their outermost sequence", async () => {
  const page = await open("step-1", SMALL);
  const project = (/** @type {string} */ name) => ({
    [`${name}/main.yaml`]: Buffer.from(
      `{ name: ${name}, tracks: [{ type: control, clips: [{ sequence: shots/a.yaml }] }] }`,
    ),
    [`${name}/shots/a.yaml`]:
      Buffer.from(`# Longer than the sequence that plays it, by this comment.
tracks: [{ type: audio, clips: [{ file: ../sounds/é.m4a }] }]`),
    [`${name}/sounds/é.m4a`]: readFileSync(join(SOUNDS, "aac.m4a")),
    [`${name}/.git/x.yaml`]: Buffer.from("not: [a sequence"),
  });
  const folder = scratch();
  for (const [path, bytes] of Object.entries({
    ...project("folder"),
    "a.zip": zipSync(project("zipped")),
  })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  // Only the browser itself can make a drop that holds a folder.
  const browserSide = await page.context().newCDPSession(page);
  for (const [dropped, name] of [
    ["folder", "folder"],
    ["a.zip", "zipped"],
  ]) {
    const data = { items: [], files: [join(folder, dropped)], dragOperationsMask: 1 };
    await changing(page, async () => {
      for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"]))
        await browserSide.send("Input.dispatchDragEvent", { type, x: 100, y: 500, data });
    });
    const shown = await (await playerOf(page)).evaluate(({ director }) => director?.sequence.name);
    assert.deepEqual([shown, await page.locator("#problems li").allInnerTexts()], [name, []]);
  }
});

test("dragging the picture looks around and does not play, and a key fills the screen", async () => {
  const page = await open("gate", { viewport: { width: 1000, height: 560 } });
  const player = await playerOf(page);
  await player.evaluate((it) => void (it.currentTime = 3));
  const shot = await screenshot(page, "playground-shot");
  const box = (await page.locator("timeline-player").boundingBox()) ?? assert.fail();
  await page.mouse.move(box.x + 0.3 * box.width, box.y + 0.4 * box.height);
  await page.mouse.down();
  await page.mouse.move(box.x + 0.38 * box.width, box.y + 0.5 * box.height, { steps: 2 });
  await page.mouse.up();
  assert.ok(difference(shot, await screenshot(page, "playground-orbit"), 32) > 0.04);
  assert.ok(await player.evaluate(({ paused }) => paused));
  await page.getByRole("button", { name: "Back to the shot" }).click();
  assert.ok(difference(shot, await screenshot(page, "playground-shot"), 32) < 0.01);

  await page.keyboard.press("f");
  await page.waitForFunction(() => document.fullscreenElement?.clientWidth === innerWidth);
  await screenshot(page, "playground-fullscreen");
  await page.keyboard.press("f");
  await page.waitForFunction(() => !document.fullscreenElement);
});

test("it fits a phone, and its lanes scrub", async () => {
  const page = await open("step-2", PHONE);
  const player = await playerOf(page);
  const before = await screenshot(page, "playground-phone");
  assert.deepEqual(
    await page.evaluate(() => [document.body.scrollWidth, document.body.scrollHeight]),
    [390, 750],
  );
  await page.getByRole("button", { name: "Lanes" }).tap();
  const ruler = (await page.locator(".ruler .span").boundingBox()) ?? assert.fail();
  await page.touchscreen.tap(ruler.x + 0.7 * ruler.width, ruler.y + ruler.height / 2);
  assert.ok(Math.abs((await player.evaluate(({ currentTime }) => currentTime)) - 0.7 * 6.5) < 0.05);
  assert.ok(difference(before, await screenshot(page, "playground-phone-lanes"), 32) > 0.05);
});
