import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { sharedData } from '../e2e/support/files.js';
import { programPath } from '../e2e/support/program.js';
import { configure, makeWorld } from '../e2e/support/worlds.js';

export const BUILD = dirname(programPath());
export const DOWNTOWN = '40.712,-74.010,40.729,-73.982';
// Both extracts, and what lies between them.
export const MANHATTAN = '40.700,-74.020,40.765,-73.960';
// As much as earlier work made of New York.
export const WHOLE_CITY = '40.6406,-74.1046,40.7884,-73.9096';
export const VIEW_DISTANCE = 10;
export const TICK_MS = 50;

const DOWNTOWN_CENTRE = '40.7205,-73.996';
const SOURCES = { elevation: 'elevation.tif', bathymetry: 'topobathy.tif', imagery: 'rgb-25m.tif' };

export const whole = (number) => Math.round(number).toLocaleString('en-US');
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function repeat(count, measure) {
  const results = [];
  for (let i = 0; i < count; i++) results.push(await measure(i));
  return results;
}

export const extracts = () =>
  ['downtown', 'midtown'].flatMap((name) => ['--osm', sharedData(`sites/new-york/${name}.osm.pbf`)]);

// New York's rasters and any more sources, with nothing cached.
export async function newYork(t, settings = {}, more = []) {
  const sources = Object.entries(SOURCES).flatMap(([role, file]) => [
    `--${role}`,
    sharedData(`sites/new-york/${file}`),
  ]);
  const folder = await makeWorld(t, ['--at', DOWNTOWN_CENTRE, '--border', 10000, ...sources, ...more]);
  configure(folder, { view_distance: VIEW_DISTANCE, ...settings });
  return folder;
}

export const mappedNewYork = (t, settings = {}) => newYork(t, settings, extracts());

// The kernel's own high-water mark of resident memory; 0 once the process has ended.
export function peakMegabytes({ child }) {
  try {
    return Number(readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}
