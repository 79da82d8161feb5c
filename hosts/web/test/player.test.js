// <timeline-player>, Web Audio and workers in a browser, with no bundler.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { PNG } from "pngjs";

import { difference, launch, PHONE, playerOf, screenshot, visit } from "./browser.js";
import { serve } from "./server.js";
import { CORPUS, FIXTURES, NEEDS_CORPUS, PACKAGE, scratch, SOUNDS, timeline } from "./support.js";

const IMPORTS = {
  "timeline-web": "/package/dist/index.js",
  "timeline-web/player": "/package/dist/player.js",
  three: "/package/node_modules/three/build/three.module.js",
  "three/addons/": "/package/node_modules/three/examples/jsm/",
};
const HEAD = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
  <body style="margin: 0"><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;
const STANDALONE = `${HEAD}<script type="module" src="/package/dist/standalone/player.js"></script>`;

const folders = {
  "/package/": PACKAGE,
  "/fixtures/": FIXTURES,
  "/corpus/": CORPUS,
  "/sounds/": SOUNDS,
};
const { url, files } = await serve(folders);
const browser = await launch({ needsGesture: true });

/** @param {string} html @param {import("playwright-core").BrowserContextOptions} [options] */
function open(html, options) {
  files["/index.html"] = html;
  return visit(browser, url, options);
}

/**
 * Seeks a player, and holds its picture against the command line's.
 *
 * @param {import("playwright-core").Page} page @param {string} file @param {number} time @param {string} name
 */
async function assertLooksAlike(page, file, time, name) {
  const folder = scratch();
  const words = [
    "render",
    file,
    "--at",
    String(time),
    "--size",
    "640x360",
    "--root",
    folder,
    "-o",
    join(folder, "still.png"),
  ];
  const { status, stderr } = timeline(words, dirname(file));
  assert.equal(status, 0, stderr);
  await (await playerOf(page)).evaluate((player, at) => void (player.currentTime = at), time);
  const share = difference(
    await screenshot(page, name),
    PNG.sync.read(readFileSync(join(folder, "still.png"))),
    48,
  );
  assert.ok(share < 0.06, `${share} of the pixels differ`);
  return share;
}

test("one script tag draws what the command line does", async (t) => {
  const page = await open(
    `${STANDALONE}<timeline-player src="/fixtures/gate.yaml" no-controls></timeline-player>`,
  );
  t.diagnostic(
    `${await assertLooksAlike(page, join(FIXTURES, "gate.yaml"), 8, "player-gate")} differ`,
  );
  // This shot is level, and has the backdrop's ground.
  await (await playerOf(page)).evaluate((player) => void (player.src = "/fixtures/dialogue.yaml"));
  t.diagnostic(
    `${await assertLooksAlike(page, join(FIXTURES, "dialogue.yaml"), 0, "player-ground")} differ`,
  );
});

test("so does the keep, with its textures, props and retargeting", NEEDS_CORPUS, async (t) => {
  const page = await open(
    `${STANDALONE}<timeline-player src="/corpus/keep/keep.yaml" no-controls></timeline-player>`,
  );
  t.diagnostic(
    `${await assertLooksAlike(page, join(CORPUS, "keep/keep.yaml"), 17, "player-keep")} differ`,
  );
});

test("keys, choices, locales and the scrub bar drive a dialogue", async () => {
  const script = `<script type="module">import "timeline-web/player"</script>`;
  const page = await open(
    `${HEAD}${script}<timeline-player src="/fixtures/dialogue.yaml"></timeline-player>`,
    { ...PHONE, deviceScaleFactor: 1.5 },
  );
  const player = await playerOf(page);
  const time = () => player.evaluate(({ currentTime }) => currentTime);
  await screenshot(page, "player-start");
  await page.locator("timeline-player").focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft", ...Array(12).fill(".")])
    await page.keyboard.press(key);
  assert.equal(await time(), 1.4);
  await page.getByText("Is the ferry still running?").waitFor();

  await page.getByLabel("Language").selectOption("fr");
  await page.getByText("Est-ce que le bac traverse encore ce soir ?").waitFor();
  assert.equal(await time(), 1.4);

  const bar = (await page.getByLabel("Playhead").boundingBox()) ?? assert.fail();
  await page.touchscreen.tap(bar.x + bar.width / 2, bar.y + bar.height / 2);
  assert.ok(
    Math.abs((await time()) / (await player.evaluate(({ duration }) => duration)) - 0.5) < 0.01,
  );

  const ask = await player.evaluate(
    (it) => (it.currentTime = (it.director?.sequence.labels.ask ?? NaN) - 0.1) + 0.1,
  );
  await page.locator("timeline-player").focus();
  await page.keyboard.press(" ");
  await page.getByRole("button", { name: "refuse" }).waitFor();
  await page.keyboard.press(" ");
  assert.ok(Math.abs((await time()) - ask) < 1e-9);
  await screenshot(page, "player-choice");
  // It is listening before the key is pressed.
  const chosen = await player.evaluateHandle((it) => {
    /** @type {string[]} */
    const choices = [];
    it.addEventListener("stageevent", ({ detail }) => detail.choice && choices.push(detail.choice));
    return choices;
  });
  await page.keyboard.press("1");
  await page.waitForFunction((choices) => choices.length > 0, chosen);
  assert.deepEqual(await chosen.jsonValue(), ["pay"]);

  await page.keyboard.press("End");
  await page.getByRole("button", { name: "Watch again" }).waitFor();
  await page.keyboard.press("Home");
  assert.deepEqual(await player.evaluate((it) => [it.currentTime, it.ended, it.paused]), [
    0,
    false,
    true,
  ]);
});

test("a sequence's text stays text, and errors show at their places", async () => {
  const markup = "<img src=x onerror=alert(1)><b>&amp;";
  const wait = { type: "wait", time: 0, choices: { [markup]: 1 } };
  const clip = { text: { en: markup, [markup]: markup }, speaker: markup, duration: 2 };
  files["/text.yaml"] = JSON.stringify({
    tracks: [{ type: "subtitle", clips: [clip], markers: [wait] }],
  });
  files["/broken.yaml"] = `duration: "${markup}"`;
  const page = await open(`${STANDALONE}<timeline-player src="/text.yaml"></timeline-player>`, {
    viewport: { width: 320, height: 180 },
  });
  const player = await playerOf(page);
  await page.locator("[part=subtitle]").waitFor();
  assert.equal(await page.locator("[part=subtitle]").textContent(), markup + markup);
  await page.getByRole("button", { name: "Start" }).click();
  assert.equal(await page.locator("[part=choice] bdi").textContent(), markup);
  assert.equal(await page.locator("img, b").count(), 0);

  await player.evaluate((it) => void (it.src = "/broken.yaml"));
  assert.match(
    (await page.getByRole("alert").textContent()) ?? "",
    /^broken\.yaml:1:11: error[^]*<img src=x/,
  );
  assert.equal(await page.locator("img, b").count(), 0);
});

test("a player tells of a crash of the engine, and plays the next scene", async () => {
  files["/plain.yaml"] = files["/next.yaml"] = "{ duration: 1, actors: { box: {} } }";
  const page = await open(`${STANDALONE}<timeline-player src="/plain.yaml"></timeline-player>`);
  const player = await playerOf(page);
  const tooLarge = player.evaluate((it) => {
    // It claims to be larger than anything that fits in the engine.
    const pose = Object.defineProperty(new Float32Array(), "length", { value: 2 ** 29 + 8 });
    it.director?.actor("box").supplyPose(pose);
  });
  await assert.rejects(tooLarge);
  await page.getByRole("alert").filter({ hasText: "the engine panicked" }).waitFor();
  await player.evaluate((it) => void (it.src = "/next.yaml"));
  assert.equal(await (await playerOf(page)).evaluate(({ duration }) => duration), 1);
});

test("the GPU holds no more after many scenes than after one", async () => {
  files["/a.yaml"] = files["/b.yaml"] =
    "{ duration: 1, actors: { hero: { model: fixtures/assets/character.glb }, box: {} } }";
  const counter = `<script>
    window.held = 0;
    for (const [verb, step] of [["create", 1], ["delete", -1]]) for (const noun of ["Buffer", "Texture"]) {
      const call = WebGL2RenderingContext.prototype[verb + noun];
      WebGL2RenderingContext.prototype[verb + noun] = function (it) { held += step; return call.call(this, it); };
    }</script>`;
  const page = await open(
    `${STANDALONE}${counter}<timeline-player src="/a.yaml"></timeline-player>`,
    { viewport: { width: 64, height: 36 } },
  );
  const counts = await (
    await playerOf(page)
  ).evaluate(async (player) => {
    const held = [];
    for (const name of "bababa") {
      player.src = `/${name}.yaml`;
      await new Promise((done) => player.addEventListener("loaded", done, { once: true }));
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      held.push(Number(Reflect.get(window, "held")));
    }
    return held;
  });
  assert.ok(counts[1] > 0 && counts[5] === counts[1], counts.join());
});

test("sound waits for a gesture, and then joins in at the playhead", async () => {
  files["/music.yaml"] =
    "tracks: [{ type: audio, clips: [{ file: fixtures/assets/music.wav, duration: 900, loop: true }] }]";
  // Whatever a test evaluates in a page counts as a gesture, so the page itself tells what comes before.
  const script = `<script type="module">
    import { load, Sound, Stage } from "timeline-web";
    const sequence = await load("/music.yaml");
    const stage = new Stage(), sound = new Sound(stage), director = stage.play(sequence);
    const pause = (ms) => new Promise((done) => setTimeout(done, ms));
    let last = performance.now();
    setInterval(() => sound.advance((-last + (last = performance.now())) / 1000), 10);
    await pause(300);
    console.log("before", sound.isUnlocked, sound.output, director.time > 0);
    while (!sound.isUnlocked) await pause(20);
    const meter = new AnalyserNode(sound.output.context), samples = new Float32Array(2048);
    sound.output.connect(meter);
    const isHeard = () => (meter.getFloatTimeDomainData(samples), samples.some((it) => Math.abs(it) > 0.01));
    while (!isHeard()) await pause(20);
    console.log("after", director.time > 0.3);
  </script>`;
  const page = await open(HEAD);
  files["/index.html"] = HEAD + script;
  const said = (/** @type {string} */ word) =>
    page.waitForEvent("console", (line) => line.text().startsWith(word));
  const [before] = await Promise.all([said("before"), page.goto(`${url}/index.html`)]);
  assert.equal(before.text(), "before false undefined true");
  const [after] = await Promise.all([said("after"), page.mouse.click(10, 10)]);
  assert.equal(after.text(), "after true");
});

test("Web Audio plays the engine's own samples, through a pause, a seek and a wait", async () => {
  files["/hall.yaml"] = `
    buses: { hall: { effects: [{ type: filter, cutoff: 3000 }] } }
    tracks:
      - { type: audio, bus: hall, clips: [{ file: fixtures/assets/music.wav }], markers: [{ type: wait, time: 2.2 }] }`;
  const page = await open(HEAD);
  const result = await page.evaluate(async () => {
    const { load, Sound, Stage } = await import("timeline-web");
    const [sequence, rate, context] = [
      await load("/hall.yaml"),
      48_000,
      new OfflineAudioContext(2, 96_000, 48_000),
    ];
    // It renders in its own time, and is held while each step is taken.
    Object.defineProperty(context, "state", { value: "running" });
    const stage = new Stage();
    const [sound, director] = [new Sound(stage, { context, latency: 0.1 }), stage.play(sequence)];
    /** @type {number[]} */
    const mixed = [];
    const take = stage.takeSamples.bind(stage);
    stage.takeSamples = () => {
      const samples = take();
      mixed.push(...samples.filter((_, index) => index % 2 === 0));
      return samples;
    };
    /** @type {Record<number, () => void>} */
    const commands = {
      15: () => director.pause(),
      25: () => director.resume(),
      35: () => director.seek(2),
      65: () => director.continue(),
    };
    /** @type {Record<number, number>} */
    const marks = {};
    for (let [step, frame] = [0, 0]; step < 90; step++) {
      const length = 128 * (4 + ((step * 7) % 6));
      void context.suspend((frame += length) / rate).then(() => {
        commands[step]?.();
        marks[step] = mixed.length;
        sound.advance(length / rate);
        return context.resume();
      });
    }
    const heard = (await context.startRendering()).getChannelData(0);
    const delay = 4800;
    const span = (/** @type {number} */ from, /** @type {number} */ to) =>
      heard.subarray(delay + marks[from], delay + marks[to]);
    const peak = (/** @type {Float32Array} */ samples) =>
      samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    return {
      error: peak(span(1, 89).map((sample, at) => sample - mixed[marks[1] + at])),
      isLoud: [span(2, 15), span(18, 25), span(26, 40), span(55, 65), span(66, 89)].map(
        (samples) => peak(samples) > 0.001,
      ),
      afterwards: peak(heard.subarray(delay + mixed.length)),
    };
  });
  assert.deepEqual(result.isLoud, [true, false, true, false, true]);
  assert.ok(result.error < 1e-6, `off by ${result.error}`);
  assert.equal(result.afterwards, 0);
});

test("it loads and plays in a worker, and a page reads Opus", async () => {
  files["/worker.js"] = `
    import { load, Stage } from "/package/dist/index.js";
    const sequence = await load("fixtures/gate.yaml"), stage = new Stage();
    stage.play(sequence);
    stage.advance(3);
    postMessage(stage.subtitles[0].text);`;
  files["/opus.yaml"] = "tracks: [{ type: audio, clips: [{ file: sounds/mono.opus }] }]";
  const page = await open(HEAD);
  const [line, duration] = await page.evaluate(async () => [
    await new Promise(
      (done) => (new Worker("/worker.js", { type: "module" }).onmessage = ({ data }) => done(data)),
    ),
    (await (await import("timeline-web")).load("/opus.yaml")).duration,
  ]);
  assert.equal(line, "Am I late?");
  assert.equal(
    duration,
    JSON.parse(timeline(["info", "mono.opus", "--format", "json"], folders["/sounds/"]).stdout)
      .duration,
  );
});
