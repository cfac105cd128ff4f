import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as field from '../e2e/strict/fields.js';
import { scratchFolder } from '../e2e/support/files.js';
import { statusOf } from '../e2e/support/map-api.js';
import { report, succeed } from '../e2e/support/program.js';
import { serve } from '../e2e/support/server.js';
import { until } from '../e2e/support/wait.js';
import { mappedNewYork, median, newYork, repeat, timed, whole } from './common.js';
import { LightBot } from './light-bot.js';

const RUNS = 5;
const LIMIT_MS = 200;
const RADIUS_M = 25;
const MOST_SLOWDOWN = 1.05;

const isIdle = ({ queues }) => queues.chunks === 0;

// From the command to the last of the chunks whose ground moves, as another player gets them.
async function changeDelay(server, designer, watcher, height) {
  await until(async () => isIdle(await statusOf(server)), 'the server to be idle');
  const seen = watcher.chunks.length;
  const { x, z } = designer.place;
  const chunksAlong = (middle) => new Set([-RADIUS_M, -8, 8, RADIUS_M].map((by) => Math.floor((middle + by) / 16)));
  const wanted = [...chunksAlong(x)].flatMap((across) => [...chunksAlong(z)].map((down) => [across, down]));
  const arrivals = () => wanted.map(([a, b]) => watcher.chunks.slice(seen).find((pos) => pos.x === a && pos.z === b));
  const start = performance.now();
  designer.send('chat_command', field.string(`design place ${height} ${RADIUS_M - height} 45`));
  await watcher.until(() => arrivals().every(Boolean), 'the changed chunks');
  const delay = Math.max(...arrivals().map(({ time }) => time)) - start;
  await until(async () => isIdle(await statusOf(server)), 'the server to be idle');
  return { delay, sent: watcher.chunks.length - seen };
}

async function changing(t, where, folder) {
  const server = await serve(t, folder);
  const [designer, watcher] = ['Designer', 'Watcher'].map((name) => new LightBot(t, server.port, { name }));
  for (const bot of [designer, watcher]) await bot.until(() => bot.chunks.length >= 300, 'the view');
  const runs = await repeat(RUNS, (i) => changeDelay(server, designer, watcher, 6 + i));
  await server.kill();
  const delays = runs.map(({ delay }) => delay);
  return {
    measure: `From placing a hill 50 m across ${where} to a watcher having all of it`,
    figure: `${whole(median(delays))} ms, at worst ${whole(Math.max(...delays))} ms; ${runs.at(-1).sent} chunks sent again`,
    target: `${LIMIT_MS} ms`,
    met: median(delays) <= LIMIT_MS,
  };
}

async function pointsElsewhere(t) {
  const [plain, designed] = [await newYork(t), await newYork(t)];
  const rows = Array.from({ length: 1000 }, (_, i) => `${2000 + (i % 40) * 30},${2000 + Math.floor(i / 40) * 30},8,3,40`);
  const file = join(scratchFolder(t), 'far.csv');
  writeFileSync(file, ['x,z,height_m,radius_m,slope_deg', ...rows].join('\n'));
  await report(['design', designed, 'import', file]);
  const prewarm = (folder) => timed(() => succeed(['prewarm', folder, '--radius', 700, '--force']));
  const runs = await repeat(RUNS + 1, async () => [await prewarm(plain), await prewarm(designed)]);
  const [without, among] = [0, 1].map((side) => median(runs.slice(1).map((run) => run[side])));
  return {
    measure: 'Pre-warming 2 km² with 1,000 control points elsewhere',
    figure: `${whole(among)} ms, ${(among / without).toFixed(2)} times the baseline`,
    baseline: `without them: ${whole(without)} ms`,
    target: `${MOST_SLOWDOWN} times`,
    met: among <= MOST_SLOWDOWN * without,
  };
}

export const designing = async (t) => [
  await changing(t, 'on open ground', await newYork(t)),
  await changing(t, 'in Manhattan', await mappedNewYork(t)),
  await pointsElsewhere(t),
];
