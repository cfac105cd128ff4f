// The trees of `terrablock trees`, and how they compare with real ones.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, sharedData } from './files.js';
import { succeed } from './program.js';
import { SavedBlocks } from './saved-blocks.js';
import { crsOf, makeWorld } from './worlds.js';

const MATCH_M = 6;
const LOWEST_TOP_M = 5;
const TOP_WINDOW_M = 3;

const readFeatures = (file) => JSON.parse(readFileSync(file, 'utf8')).features;

async function listTrees(t, folder, area) {
  const file = join(scratchFolder(t), 'trees.geojson');
  await succeed(['trees', folder, ...area, '-o', file]);
  return readFeatures(file);
}

function metresBetween([lon1, lat1], [lon2, lat2]) {
  return 111200 * Math.hypot(lat1 - lat2, (lon1 - lon2) * Math.cos((lat1 * Math.PI) / 180));
}

// The size of the largest one-to-one matching, by augmenting paths.
function countMatches(found, marked) {
  const near = found.map((a) => marked.flatMap((b, i) => (metresBetween(a, b) <= MATCH_M ? [i] : [])));
  const partners = new Map();
  const pair = (one, tried) =>
    near[one].some(
      (other) =>
        !tried.has(other) &&
        tried.add(other) &&
        (!partners.has(other) || pair(partners.get(other), tried)) &&
        partners.set(other, one),
    );
  return found.filter((_, one) => pair(one, new Set())).length;
}

export const chicoWorld = (t, imagery = sharedData('sites/chico-naip/naip')) =>
  makeWorld(t, ['--elevation', sharedData('sites/chico-naip/elevation.tif'), '--imagery', imagery, '--at', '39.735,-121.842']);

// Pooled over the crops with these numbers, each asked for by the box around it.
export async function scoreCrops(t, folder, numbers) {
  const all = readFeatures(sharedData('sites/chico-naip/trees.geojson'));
  const places = (features) => features.map((tree) => tree.geometry.coordinates);
  const sum = { matched: 0, found: 0, marked: 0 };
  for (const number of numbers) {
    const crop = `chico_2020_${number}`;
    const info = JSON.parse(execFileSync('gdalinfo', ['-json', sharedData(`sites/chico-naip/naip/${crop}.tif`)]));
    const corners = info.wgs84Extent.coordinates[0];
    const box = [Math.min, Math.max].flatMap((end) => [1, 0].map((axis) => end(...corners.map((at) => at[axis]))));
    const found = places(await listTrees(t, folder, ['--bbox', box.join(',')]));
    const marked = places(all.filter((tree) => tree.properties.crop === crop));
    sum.matched += countMatches(found, marked);
    sum.found += found.length;
    sum.marked += marked.length;
  }
  return { ...sum, score: (2 * sum.matched) / (sum.found + sum.marked) };
}

export const portlandWorld = (t, more = []) =>
  makeWorld(t, [
    ...['--elevation', sharedData('sites/portland/elevation.tif')],
    ...['--canopy', sharedData('sites/portland/canopy-height-1m.tif')],
    ...['--at', '45.5216,-122.698', ...more],
  ]);

// The highest leaves within a block of a column, above the ground under them.
function leafHeight(save, x, z) {
  let best = 0;
  for (let i = 0; i < 9; i++) {
    const column = Array.from({ length: 320 }, (_, y) => save.at(x - 1 + (i % 3), y, z - 1 + Math.floor(i / 3))?.name);
    if (!column[0]) return undefined;
    const top = column.findLastIndex((name) => name.endsWith('_leaves'));
    const ground = column.findLastIndex((name) => !/^air$|_(leaves|log|wood)$/.test(name));
    best = Math.max(best, top - ground);
  }
  return best;
}

// For each top in Portland's raster where chunks are saved: by how many metres the blocks differ. Low plants must be off.
export function canopyErrors(t, folder) {
  const file = join(scratchFolder(t), 'canopy.asc');
  const crs = crsOf(folder);
  const source = sharedData('sites/portland/canopy-height-1m.tif');
  execFileSync('gdalwarp', ['-q', '-t_srs', crs, '-tr', '1', '1', '-tap', '-dstnodata', '0', source, file]);
  const lines = readFileSync(file, 'utf8').trim().split('\n').map((line) => line.trim().split(/\s+/));
  const header = Object.fromEntries(lines.filter((words) => words.length === 2));
  const rows = lines.filter((words) => words.length > 2).map((words) => words.map(Number));
  const reach = Array.from({ length: 2 * TOP_WINDOW_M + 1 }, (_, i) => i - TOP_WINDOW_M);
  const save = new SavedBlocks(folder);
  const errors = [];
  rows.forEach((row, z) =>
    row.forEach((height, x) => {
      // Of equal heights, the first counts.
      const yields = (dx, dz) => rows[z + dz]?.[x + dx] < height + (dz > 0 || (dz === 0 && dx >= 0) ? 1e-3 : 0);
      if (height < LOWEST_TOP_M || !reach.every((dz) => reach.every((dx) => yields(dx, dz)))) return;
      const built = leafHeight(save, x + Number(header.xllcorner), z - rows.length - Number(header.yllcorner));
      if (built !== undefined) errors.push(built - height);
    }),
  );
  return errors;
}
