import { appendFileSync, createReadStream, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { scratchFolder } from '../e2e/support/files.js';
import { Run } from '../e2e/support/program.js';
import { peakMegabytes, timed, whole } from './common.js';

const SIDE_M = 1400;
const PER_METRE = 4;
const ROW = SIDE_M * PER_METRE;
const HEADER_SIZE = 227;
const RECORD_SIZE = 34;
const CORNER = [500000, 5200000];

// A house and a tree on each plot of 40 m, on a gentle slope: [height in metres, class].
function townAt(x, y) {
  const ground = 400 + x / 100 + Math.random() / 10;
  const [east, north] = [x % 40, y % 40];
  if (east < 20 && north < 12) return [ground + 12 - Math.abs(north - 6), 6];
  const isInCrown = Math.hypot(east - 30, north - 28) < 6 && Math.random() < 0.7;
  return isInCrown ? [ground + 6 + 8 * Math.random(), 5] : [ground, 2];
}

// LAS 1.2 with colours, in centimetres.
function writeTown(path) {
  const header = Buffer.alloc(HEADER_SIZE);
  header.write('LASF');
  header.set([1, 2], 24);
  header.writeUInt16LE(HEADER_SIZE, 94);
  header.writeUInt32LE(HEADER_SIZE, 96);
  header.set([3, RECORD_SIZE], 104);
  header.writeUInt32LE(ROW * ROW, 107);
  const bounds = CORNER.flatMap((least) => [least + SIDE_M, least]);
  [0.01, 0.01, 0.01, ...CORNER, 0, ...bounds].forEach((value, i) => header.writeDoubleLE(value, 131 + 8 * i));
  writeFileSync(path, header);
  const records = Buffer.alloc(ROW * RECORD_SIZE);
  for (let row = 0; row < ROW; row++) {
    for (let column = 0, at = 0; column < ROW; column++, at += RECORD_SIZE) {
      const [x, y] = [(column + Math.random()) / PER_METRE, (row + Math.random()) / PER_METRE];
      const [z, kind] = townAt(x, y);
      records.writeInt32LE(Math.round(x * 100), at);
      records.writeInt32LE(Math.round(y * 100), at + 4);
      records.writeInt32LE(Math.round(z * 100), at + 8);
      records[at + 15] = kind;
      records.set([0, 25 * kind, 0, 120 + 30 * Math.random(), 0, 90], at + 28);
    }
    appendFileSync(path, records);
  }
}

// All of `init` counts: reading, finding buildings and trees, writing the rasters, and making the world.
export async function pointClouds(t) {
  const folder = scratchFolder(t);
  const path = join(folder, 'town.las');
  writeTown(path);
  const discard = new Writable({ write: (chunk, encoding, done) => done() });
  const readMs = await timed(() => pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), discard));
  let peak = 0;
  const initMs = await timed(async () => {
    const run = new Run(['init', join(folder, 'world'), '--lidar', path, '--crs', 'EPSG:32632']);
    const watch = setInterval(() => (peak = Math.max(peak, peakMegabytes(run))), 50);
    await run.ended();
    clearInterval(watch);
    if (run.status !== 0) throw new Error(run.output);
  });
  const millions = (ms) => (ROW * ROW) / ms / 1000;
  return [
    {
      measure: `A world from ${whole(ROW * ROW)} points of LAS`,
      figure: `${millions(initMs).toFixed(1)} million points/s, in ${whole(peak)} MB`,
      baseline: `${(initMs / readMs).toFixed(1)} times as long as only reading the file`,
      target: '5 million points/s',
      met: millions(initMs) >= 5,
    },
  ];
}
