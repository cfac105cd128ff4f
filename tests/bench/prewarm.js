import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sharedData } from '../e2e/support/files.js';
import { Run } from '../e2e/support/program.js';
import {
  BUILD, DOWNTOWN, MANHATTAN, mappedNewYork, median, newYork, peakMegabytes, repeat, whole, WHOLE_CITY,
} from './common.js';

const RUNS = 3;
const SHARE_OF_FLOOR = 0.5;
const LEAST_SPEED_UP = 1.85;
const CITY_LIMIT_S = 300;
const CITY_LIMIT_MB = 500;
// What still counts as "the same" memory, and the same time for each chunk.
const GROWTH = 1.1;

export async function deflateFloor() {
  const region = sharedData('minecraft/world_1.21.11/region/r.1.1.mca');
  return JSON.parse((await promisify(execFile)(join(BUILD, 'deflate_floor'), [region])).stdout).chunks_per_second;
}

// In megabytes, once the run has succeeded.
export async function peakOf(run) {
  let peak = 0;
  const watch = setInterval(() => (peak = Math.max(peak, peakMegabytes(run))), 20);
  await run.ended().finally(() => clearInterval(watch));
  assert.equal(run.status, 0, run.output);
  return peak;
}

const megabytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + statSync(join(folder, name)).blocks / 2048, 0);

// The whole command. It uses up the world, so that large ones do not fill the disk.
export async function prewarm(folder, area, threads, { onOneCore = false } = {}) {
  const start = performance.now();
  const run = new Run(['prewarm', folder, ...area, '--threads', threads, '--json']);
  if (onOneCore) execFileSync('taskset', ['--all-tasks', '--pid', '--cpu-list', '0', String(run.child.pid)]);
  const peak = await peakOf(run);
  const [seconds, { chunks }] = [(performance.now() - start) / 1000, JSON.parse(run.stdout)];
  const disk = megabytesIn(folder);
  rmSync(folder, { recursive: true });
  return { seconds, chunks, rate: chunks / seconds, peak, disk };
}

export async function prewarming(t) {
  const floor = median(await repeat(RUNS, deflateFloor));
  return repeat(2, async (i) => {
    const runs = await repeat(RUNS, async () => prewarm(await newYork(t), ['--bbox', DOWNTOWN], i + 1));
    const rate = median(runs.map((run) => run.rate)) / (i + 1);
    return {
      measure: `\`prewarm\` of terrain alone, per core, ${['1 thread', '2 threads'][i]}`,
      figure: `${whole(rate)} chunks/s, ${(rate / floor).toFixed(2)} of the floor`,
      baseline: `deflate floor: ${whole(floor)} chunks/s`,
      target: `${SHARE_OF_FLOOR} of the floor`,
      met: rate >= SHARE_OF_FLOOR * floor,
    };
  });
}

// Left free, a single worker's regions are written on the other core.
export async function scaling(t) {
  const timeOf = async (...how) => (await prewarm(await mappedNewYork(t), ['--bbox', MANHATTAN], ...how)).seconds;
  const rounds = await repeat(2, async () => [await timeOf(1, { onOneCore: true }), await timeOf(1), await timeOf(2)]);
  const [held, free, two] = [0, 1, 2].map((i) => Math.min(...rounds.map((round) => round[i])));
  const row = (measure, one, more = '') => ({
    measure,
    figure: `${(one / two).toFixed(2)} times${more}`,
    baseline: `${one.toFixed(1)} s`,
    target: `${LEAST_SPEED_UP} times`,
    met: one / two >= LEAST_SPEED_UP,
  });
  // Amdahl's law, solved for the share that gives this speed-up on two cores.
  const serial = Math.max((2 * two) / held - 1, 0);
  const on = (cores) => (1 / (serial + (1 - serial) / cores)).toFixed(0);
  return [
    row(
      '`prewarm` of Manhattan up to Midtown: two threads against one, held to one core',
      held,
      `; a serial share of ${(100 * serial).toFixed(1)}%, which would give ${on(16)} times on 16 cores and ${on(64)} on 64`,
    ),
    row('The same against one thread whose writing has the other core', free),
  ];
}

export async function wholeCity(t) {
  const floor = await deflateFloor();
  const { seconds, chunks, peak, disk } = await prewarm(await mappedNewYork(t), ['--bbox', WHOLE_CITY], 2);
  return [
    {
      measure: `\`prewarm\` of ${whole(chunks * 256e-6)} km² of New York, 2 threads`,
      figure: `${whole(seconds)} s and ${whole(peak)} MB for ${whole(chunks)} chunks; ${(disk / 1024).toFixed(1)} GB on disk`,
      baseline: `the deflate floor on both cores: ${whole(chunks / floor / 2)} s`,
      target: `${CITY_LIMIT_S} s and ${CITY_LIMIT_MB} MB`,
      met: seconds < CITY_LIMIT_S && peak < CITY_LIMIT_MB,
    },
  ];
}

export async function memory(t) {
  const of = async (squareKilometres) =>
    prewarm(await newYork(t), ['--radius', Math.round(500 * Math.sqrt(squareKilometres))], 2);
  const [small, large] = [await of(27), await of(270)];
  return [
    {
      measure: '`prewarm` of ten times the area: 270 km² of terrain',
      figure: `${(large.seconds / small.seconds).toFixed(1)} times as long, in ${whole(large.peak)} MB`,
      baseline: `27 km²: ${small.seconds.toFixed(1)} s, in ${whole(small.peak)} MB`,
      target: '10 times and the same memory, within a tenth',
      met: large.seconds <= 10 * GROWTH * small.seconds && large.peak <= GROWTH * small.peak,
    },
  ];
}
