import { availableParallelism, cpus } from 'node:os';
import { arriving } from './anywhere.js';
import { city, midtown } from './city.js';
import { designing } from './design.js';
import { importing } from './import.js';
import { joining, starting, teleporting } from './latency.js';
import { pointClouds } from './lidar.js';
import { load } from './load.js';
import { mapping } from './map.js';
import { crowd, watching } from './pedestrians.js';
import { lasting, livingGround, realTrees } from './nature.js';
import { memory, prewarming, scaling, wholeCity } from './prewarm.js';
import { rushHour } from './rush-hour.js';
import { voxelizing } from './voxelizing.js';

const PARTS = {
  city,
  prewarm: prewarming,
  scaling,
  'whole-city': wholeCity,
  memory,
  midtown,
  'rush-hour': rushHour,
  join: joining,
  teleport: teleporting,
  start: starting,
  load,
  import: importing,
  crowd,
  pedestrians: watching,
  map: mapping,
  anywhere: arriving,
  lidar: pointClouds,
  voxelize: voxelizing,
  nature: livingGround,
  trees: realTrees,
  lasting,
  design: designing,
};

const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

// The harness cleans up through a test's `after`; a part gets the same.
async function runPart(part) {
  const hooks = [];
  try {
    return await part({ after: (hook) => hooks.push(hook) });
  } finally {
    for (const hook of hooks) await hook();
  }
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!names.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`Usage: tests/bench/run [${Object.keys(PARTS).join('|')}]...`);
  process.exit(2);
}
console.log(`${availableParallelism()} cores of ${cpus()[0].model}\n`);
printRow(['Measure', 'Terrablock', 'Baseline', 'Target', 'Met']);
printRow(Array(5).fill('---'));
for (const name of names) {
  for (const { measure, figure, baseline = '', target, met } of await runPart(PARTS[name])) {
    printRow([measure, figure, baseline, target, met ? 'yes' : '**no**']);
  }
}
