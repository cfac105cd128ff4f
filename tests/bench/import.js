import { createWriteStream, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { scratchFolder, sharedData } from '../e2e/support/files.js';
import { Run } from '../e2e/support/program.js';
import { makeWorld } from '../e2e/support/worlds.js';
import { median, repeat, whole } from './common.js';
import { peakOf } from './prewarm.js';

const RUNS = 3;
const BUILDINGS_PER_SECOND = 1000;
const SPEED_UP = 1.7;
const GROWTH_LIMIT = 5;
const MEMORY_LIMIT_MB = 400;
const GIGABYTE = 2 ** 30;
const INCH_M = 0.0254;
const COPIES_IN_A_ROW = 24;
const DELFT = [52.0095, 4.3635];
const BERLIN = [52.5136, 13.3877];
const ROTTERDAM = [51.9067, 4.4562];

const read = (name) => readFileSync(sharedData(`models/${name}`), 'utf8');
const shiftOf = (copy, metres) => [(copy % COPIES_IN_A_ROW) * metres, Math.floor(copy / COPIES_IN_A_ROW) * metres];

async function written(t, name, pieces) {
  const path = join(scratchFolder(t), name);
  await pipeline(pieces, createWriteStream(path));
  return path;
}

// 3DBAG's buildings with all four levels of detail, as they are published.
function* delftLines(copies) {
  const [head, ...features] = read('cityjson/3dbag_delft_lods.city.jsonl').trim().split('\n').map(JSON.parse);
  yield `${JSON.stringify(head)}\n`;
  for (let copy = 0; copy < copies; copy++) {
    const [east, north] = shiftOf(copy, 700 / head.transform.scale[0]);
    for (const feature of features) {
      const vertices = feature.vertices.map(([x, y, z]) => [x + east, y + north, z]);
      yield `${JSON.stringify({ ...feature, vertices })}\n`;
    }
  }
}

function* berlinGml(bytes) {
  const text = read('citygml/berlin_lod2.citygml');
  const [start, end] = [text.search(/<(\w+:)?cityObjectMember>/), text.search(/<\/(\w+:)?CityModel>/)];
  const pieces = text.slice(start, end).split(/(?<=<gml:posList[^>]*>)([^<]+)/);
  const parts = pieces.map((piece, i) => (i % 2 ? piece.trim().split(/\s+/).map(Number) : piece));
  yield text.slice(0, start);
  for (let copy = 0, size = 0; size < bytes; copy++) {
    const shift = [...shiftOf(copy, 350), 0];
    const moved = parts.map((part, i) => (i % 2 ? part.map((value, n) => value + shift[n % 3]).join(' ') : part));
    const members = moved.join('').replaceAll('gml:id="', `gml:id="c${copy}-`).replaceAll('"#', `"#c${copy}-`);
    size += members.length;
    yield members;
  }
  yield text.slice(end);
}

// One text, with the vertices of all copies after all the objects.
function* rotterdamJson(copies) {
  const { CityObjects, vertices, transform, metadata } = JSON.parse(read('cityjson/rotterdam/delfshaven.city.json'));
  const renumbered = (value, by) => (Array.isArray(value) ? value.map((inner) => renumbered(inner, by)) : value + by);
  yield `${JSON.stringify({ type: 'CityJSON', version: '2.0', transform, metadata }).slice(0, -1)},"CityObjects":{`;
  for (let copy = 0; copy < copies; copy++) {
    const objects = Object.entries(CityObjects).map(([id, object]) => {
      const geometry = object.geometry.map((one) => ({
        ...one,
        boundaries: renumbered(one.boundaries, copy * vertices.length),
      }));
      return `"${id}-${copy}":${JSON.stringify({ ...object, geometry })}`;
    });
    yield (copy ? ',' : '') + objects.join();
  }
  yield '},"vertices":[';
  for (let copy = 0; copy < copies; copy++) {
    const [east, north] = shiftOf(copy, 1100 / transform.scale[0]);
    yield (copy ? ',' : '') + vertices.map(([x, y, z]) => `[${x + east},${y + north},${z}]`).join();
  }
  yield ']}';
}

// Into a new, flat world.
async function imported(t, [lat, lon], args) {
  const ground = join(scratchFolder(t), 'ground.asc');
  writeFileSync(ground, `ncols 2\nnrows 2\nxllcorner ${lon - 1e-3}\nyllcorner ${lat - 1e-3}\ncellsize 1e-3\n1 1\n1 1\n`);
  const world = await makeWorld(t, ['--elevation', ground, '--crs', 'EPSG:4326', '--border', 40000]);
  const start = performance.now();
  const run = new Run(['import', world, ...args, '--json']);
  const peak = await peakOf(run);
  const seconds = (performance.now() - start) / 1000;
  rmSync(world, { recursive: true });
  const { buildings } = JSON.parse(run.stdout);
  return { peak, seconds, buildings, rate: buildings / seconds };
}

async function threads(t) {
  const file = await written(t, 'delft.city.jsonl', delftLines(200));
  const rateOn = async (count) =>
    median(await repeat(RUNS, async () => (await imported(t, DELFT, [file, '--threads', count])).rate));
  const [one, two] = [await rateOn(1), await rateOn(2)];
  const baseline = `one thread: ${whole(one)} buildings/s`;
  return [
    {
      measure: '`import` of LoD2 buildings on two threads',
      figure: `${whole(two)} buildings/s`,
      baseline,
      target: `${whole(BUILDINGS_PER_SECOND)} buildings/s`,
      met: two >= BUILDINGS_PER_SECOND,
    },
    {
      measure: 'The same against one thread',
      figure: `${(two / one).toFixed(2)} x`,
      baseline,
      target: `${SPEED_UP} x`,
      met: two >= SPEED_UP * one,
    },
  ];
}

async function doubling(t) {
  const args = [sharedData('models/collada/macky/CU Macky.dae'), '--at', DELFT.join(), '--unit'];
  const secondsAt = async (times) =>
    median(await repeat(RUNS, async () => (await imported(t, DELFT, [...args, INCH_M * times])).seconds));
  const [overhead, small, large] = [await secondsAt(0.05), await secondsAt(4), await secondsAt(8)];
  const growth = (large - overhead) / (small - overhead);
  return {
    measure: 'Time for a textured model of twice the size, without that of starting',
    figure: `${growth.toFixed(1)} x`,
    baseline: `${(small - overhead).toFixed(2)} s`,
    target: 'about 4 x',
    met: growth <= GROWTH_LIMIT,
  };
}

async function peak(t, what, place, small, large) {
  const [few, many] = [await written(t, 'small', small), await written(t, 'large', large)];
  const [base, run] = [await imported(t, place, [few]), await imported(t, place, [many])];
  rmSync(many);
  return {
    measure: `Peak memory for ${what}`,
    figure: `${whole(run.peak)} MB for ${whole(run.buildings)} buildings, at ${whole(run.rate)} a second`,
    baseline: `${whole(base.peak)} MB for ${whole(base.buildings)}`,
    target: `${MEMORY_LIMIT_MB} MB`,
    met: run.peak <= MEMORY_LIMIT_MB,
  };
}

export async function importing(t) {
  return [
    ...(await threads(t)),
    await doubling(t),
    await peak(t, '1 GB of CityGML', BERLIN, berlinGml(GIGABYTE / 100), berlinGml(GIGABYTE)),
    await peak(t, 'one CityJSON text of 200 MB', ROTTERDAM, rotterdamJson(1), rotterdamJson(120)),
  ];
}
