// Draws the same things with `timeline render` and with three.js on Chromium's software GL. See `run`.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import { timedRender } from './timed.js';

const [mode, ...inputs] = process.argv.slice(2);
const here = path.dirname(fileURLToPath(import.meta.url));
const out = fs.mkdtempSync(path.join(os.tmpdir(), 'timeline-pictures-'));
const timeline = process.env.TIMELINE;

/** The folders that the page may read, by the first part of a URL's path. @type {Record<string, string>} */
const folders = { here, out, three: path.join(here, 'node_modules/three') };
const imports = { three: '/three/build/three.module.js', 'three/addons/': '/three/examples/jsm/' };
const server = http.createServer((request, response) => {
  const [, folder, ...rest] = path.posix.normalize(decodeURIComponent(request.url)).split('/');
  const file = folders[folder] && path.join(folders[folder], ...rest);
  if (!folder) response.setHeader('content-type', 'text/html').end(`<script type="importmap">${JSON.stringify({ imports })}</script>`);
  else if (!file || !fs.statSync(file, { throwIfNoEntry: false })?.isFile()) response.writeHead(404).end();
  else response.setHeader('content-type', file.endsWith('.js') ? 'text/javascript' : 'application/octet-stream').end(fs.readFileSync(file));
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium']).toString().trim(),
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic', '--disable-background-networking',
    '--disable-component-update', '--disable-sync', '--no-first-run'],
});
const page = await browser.newPage();
await page.goto(`http://127.0.0.1:${server.address().port}/`, { timeout: 0 });

/**
 * The overlap of two outlines, and the share of the pixels within either that are within 8 of 255.
 * @type {(a: Buffer, b: Buffer) => { overlap: number, close: number }}
 */
const compare = (a, b) => {
  let [both, either, close] = [0, 0, 0];
  for (let at = 0; at < a.length; at += 4) {
    const [inA, inB] = [a[at + 3] >= 128, b[at + 3] >= 128];
    if (!inA && !inB) continue;
    either += 1;
    both += Number(inA && inB);
    close += Number([0, 1, 2, 3].every((part) => Math.abs(a[at + part] - b[at + part]) <= 8));
  }
  return { overlap: both / either, close: close / either };
};

/** Whether every model meets the targets. @type {() => Promise<boolean>} */
const likeness = async () => {
  let isGood = true;
  console.log('| model | outlines overlap | pixels within 8 |\n| --- | --- | --- |');
  for (const [index, model] of inputs.map((it) => path.resolve(it)).entries()) {
    const name = path.basename(model);
    folders[`model${index}`] = path.dirname(model);
    const shot = await page.evaluate(async (url) => (await import('/here/page.js')).still(url, 512), `/model${index}/${name}`);
    const [sequence, ours, theirs] = ['json', 'ours.png', 'three.png'].map((end) => path.join(out, `${name}.${end}`));
    const isPosed = shot.animation >= 0;
    fs.writeFileSync(theirs, Buffer.from(shot.png, 'base64'));
    fs.writeFileSync(sequence, JSON.stringify({
      animations: isPosed ? { pose: { file: model, index: shot.animation } } : {},
      actors: { model: { model }, eye: { position: shot.eye, camera: { fov: 40, near: shot.near, far: shot.near * 10, look_at: shot.target } } },
      tracks: [
        { type: 'camera', clips: [{ actor: 'eye', duration: shot.time + 1 }] },
        ...(isPosed ? [{ type: 'animation', actor: 'model', clips: [{ animation: 'pose' }] }] : []),
      ],
    }));
    const options = `--size 512x512 --shading unlit --backdrop none --at ${shot.time}`.split(' ');
    execFileSync(timeline, ['render', sequence, '-o', ours, '--root', path.dirname(model), ...options], { stdio: 'pipe' });
    const { overlap, close } = compare(...[ours, theirs].map((file) => PNG.sync.read(fs.readFileSync(file)).data));
    isGood &&= overlap >= 0.97 && close >= 0.75;
    console.log(`| ${name} | ${(overlap * 100).toFixed(1)}% | ${(close * 100).toFixed(1)}% |`);
  }
  return isGood;
};

/**
 * Both draw FPS frames for each second of the run, by default 2. Our time includes loading and mixing the sound,
 * and theirs is for drawing alone.
 * @type {() => Promise<boolean>}
 */
const speed = async () => {
  const rate = Number(process.env.FPS ?? 2);
  execFileSync(timeline, ['render', ...inputs, '-o', path.join(out, 'run.glb')]);
  const duration = await page.evaluate(async () => {
    window.film = await (await import('/here/page.js')).film('/out/run.glb');
    window.film.draw([0, 1, window.film.duration / 2]);
    return window.film.duration;
  });
  const times = Array.from({ length: Math.ceil(duration * rate) }, (_, frame) => frame / rate);
  const session = await browser.newBrowserCDPSession();
  /** @type {() => Promise<number>} */
  const cpu = async () => (await session.send('SystemInfo.getProcessInfo')).processInfo.reduce((sum, it) => sum + it.cpuTime, 0);
  const [cpuBefore, began] = [await cpu(), performance.now()];
  await page.evaluate((times) => void window.film.draw(times), times);
  const theirs = [(performance.now() - began) / 1000, (await cpu()) - cpuBefore];
  fs.writeFileSync(path.join(out, 'three.png'), Buffer.from(await page.evaluate((time) => window.film.draw([time]), duration * 0.3), 'base64'));

  const timed = timedRender(out, [...inputs, '-o', path.join(out, 'run.mp4'), '--fps', String(rate)]);
  const ours = [timed.wall, timed.cpu];
  console.log(`${times.length} frames\n| a frame | timeline | three.js | ratio |\n| --- | --- | --- | --- |`);
  for (const [index, what] of ['wall time', 'CPU time'].entries()) {
    const [a, b] = [ours, theirs].map((side) => `${((side[index] / times.length) * 1000).toFixed(0)} ms`);
    console.log(`| ${what} | ${a} | ${b} | ${(theirs[index] / ours[index]).toFixed(1)} |`);
  }
  return theirs[1] / ours[1] >= 3;
};

try {
  process.exitCode = (await { likeness, speed }[mode]()) ? 0 : 1;
  console.log(`The pictures are in ${out}.`);
} finally {
  await browser.close();
  server.close();
}
