import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedData } from '../e2e/support/files.js';
import { checkLasting } from '../e2e/support/lasting.js';
import { succeed } from '../e2e/support/program.js';
import { canopyErrors, chicoWorld, portlandWorld, scoreCrops } from '../e2e/support/trees.js';
import { configure } from '../e2e/support/worlds.js';
import { BUILD, DOWNTOWN, extracts, mappedNewYork, median, newYork, repeat, whole } from './common.js';

const RUNS = 3;
const MOST_LOST = 0.15;
const MASK_LIMIT_MS = 10;
const LEAST_SCORE = 0.7;
const HEIGHT_LIMIT_M = 3;
const PORTLAND = '45.5190,-122.7050,45.5242,-122.6910';
// All of Manhattan that the extract holds.
const ALL_DOWNTOWN = '40.699,-74.020,40.730,-73.971';
const PARTS = ['trees', 'crowns', 'grass', 'undergrowth', 'alpine', 'desert_plants', 'crops', 'parks', 'yards', 'ivy'];

const percent = (share) => `${(100 * share).toFixed(1)}%`;

// In the kernel's ticks, of the programs that have ended.
function childrenTicks() {
  const [user, system] = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ').slice(13);
  return Number(user) + Number(system);
}

async function prewarmTicks(t, isOn) {
  const folder = await newYork(t, Object.fromEntries(PARTS.map((part) => [part, isOn])), extracts());
  const before = childrenTicks();
  await succeed(['prewarm', folder, '--bbox', DOWNTOWN]);
  return childrenTicks() - before;
}

export async function livingGround(t) {
  const lost = median(await repeat(RUNS, async () => 1 - (await prewarmTicks(t, false)) / (await prewarmTicks(t, true))));
  const queries = JSON.parse(execFileSync(join(BUILD, 'blocker_queries')));
  return [
    {
      measure: '`prewarm` of downtown with trees, plants, parks, yards and ivy',
      figure: `${percent(lost)} fewer chunks for the processor's time`,
      baseline: 'all of them off',
      target: `at most ${percent(MOST_LOST)}`,
      met: lost <= MOST_LOST,
    },
    {
      measure: 'A million queries of the blocker mask',
      figure: `${queries.mask_ms} ms`,
      baseline: `of an array of bytes: ${queries.bytes_ms} ms`,
      target: `${MASK_LIMIT_MS} ms`,
      met: queries.mask_ms <= MASK_LIMIT_MS,
    },
  ];
}

async function chico(t) {
  const numbers = readdirSync(sharedData('sites/chico-naip/naip')).map((name) => Number(name.match(/(\d+)\.tif$/)[1]));
  const odd = numbers.filter((number) => number % 2);
  const { score, matched, found, marked } = await scoreCrops(t, await chicoWorld(t), odd);
  return {
    measure: `Trees in the ${odd.length} aerial crops of Chico that the filter did not learn from`,
    figure: `F ${score.toFixed(3)}: ${whole(matched)} of ${whole(found)} found match one of ${whole(marked)} marked`,
    target: `F ${LEAST_SCORE.toFixed(2)}`,
    met: score >= LEAST_SCORE,
  };
}

async function portland(t, what, more) {
  const folder = await portlandWorld(t, more);
  configure(folder, { grass: false, undergrowth: false });
  await succeed(['prewarm', folder, '--bbox', PORTLAND]);
  const errors = canopyErrors(t, folder).map(Math.abs);
  const share = errors.filter((error) => error <= HEIGHT_LIMIT_M).length / errors.length;
  return {
    measure: `Tree tops in Portland's canopy heights, ${what}`,
    figure: `${percent(share)} of ${whole(errors.length)} within ${HEIGHT_LIMIT_M} m; median error ${median(errors).toFixed(1)} m`,
    target: `19 in 20 within ${HEIGHT_LIMIT_M} m`,
    met: share >= 0.95,
  };
}

export async function realTrees(t) {
  const built = [
    ...['--landcover', sharedData('sites/portland/landcover-1m.tif')],
    ...['--legend', '110=park,120=urban,130=bare,200=park,300=water,400-500=road,600-622=building'],
    ...['--osm', sharedData('sites/portland/streets.osm.pbf')],
  ];
  return [await chico(t), await portland(t, 'on bare ground'), await portland(t, 'with streets and roofs', built)];
}

export async function lasting(t) {
  const folder = await mappedNewYork(t);
  await succeed(['prewarm', folder, '--bbox', ALL_DOWNTOWN]);
  const { chunks, counts, faults } = checkLasting(t, folder, sharedData('sites/new-york/downtown.osm.pbf'));
  const listed = Object.entries(faults).map(([fault, places]) => `${places.length} of ${fault}, as at ${places[0].join(' ')}`);
  const seen = Object.entries(counts).map(([kind, count]) => `${whole(count)} ${kind}`);
  return [
    {
      measure: `What is out of place, or would not last, in ${whole(chunks)} saved chunks of downtown`,
      figure: listed.join('; ') || 'nothing',
      baseline: seen.join(', '),
      target: 'nothing',
      met: listed.length === 0,
    },
  ];
}
