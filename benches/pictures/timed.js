import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/**
 * Runs `timeline render` under GNU time. A program in `folder` that throws the frames away stands in for ffmpeg.
 * @type {(folder: string, options: string[]) => { wall: number, cpu: number, megabytes: number }}
 */
export const timedRender = (folder, options) => {
  const sink = path.join(folder, 'sink');
  fs.writeFileSync(sink, '#!/bin/sh\nexec cat >/dev/null\n', { mode: 0o755 });
  const env = { ...process.env, TIMELINE_FFMPEG: sink };
  const { status, stderr } = spawnSync('time', ['-f', '%e %U %S %M', process.env.TIMELINE, 'render', ...options], { env, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  const [wall, user, system, kilobytes] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { wall, cpu: user + system, megabytes: kilobytes / 1024 };
};
