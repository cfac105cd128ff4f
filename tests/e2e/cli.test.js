import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { scratchFolder } from './support/files.js';
import { report, succeed, terrablock } from './support/program.js';
import { configure, latLonOf, plainWorld, terrainWorld } from './support/worlds.js';

async function fails(status, args, message) {
  const run = await terrablock(args);
  assert.deepEqual([run.status, run.stdout], [status, ''], run.output);
  assert.match(run.stderr, message);
}

test('wrong usage exits with 2 and names the mistake', async () => {
  const render = ['render', 'nowhere', '-o', 'x.png'];
  await fails(2, [], /Usage: terrablock COMMAND/);
  await fails(2, ['rendr'], /did you mean render\?/);
  await fails(2, ['probe', 'nowhere'], /needs more arguments/);
  await fails(2, ['probe', 'nowhere', 'here'], /"here" is not a position/);
  await fails(2, ['probe', 'nowhere', '1,2', '--json=yes'], /--json takes no value/);
  await fails(2, [...render], /--bbox or --radius/);
  await fails(2, [...render, '--raduis', '5'], /did you mean --radius\?/);
  await fails(2, [...render, '--radius'], /--radius needs a value/);
  await fails(2, [...render, '--radius', '-5'], /--radius: -5 is not between/);
  await fails(2, [...render, '--radius', '5', '--bbox', '1,2,3,4'], /not both/);
  await fails(2, [...render, '--radius', '5', '--view', 'side'], /expected top, iso or eye/);
  await fails(2, [...render, '--radius', '5', 'extra'], /unexpected argument "extra"/);
});

test('an unknown setting is named with its line', async (t) => {
  const folder = await plainWorld(t);
  const path = join(folder, 'terrablock.conf');
  const text = readFileSync(path, 'utf8');
  appendFileSync(path, 'server { view-distance = 8 }\n');
  const line = text.split('\n').length;
  await fails(1, ['probe', folder, '0,0'], new RegExp(`terrablock.conf:${line}: .*did you mean view_distance`));
});

test('probe reports a column, also south of the equator', async (t) => {
  const folder = await terrainWorld(t, 100, (x) => 20 + x / 10);
  const found = await report(['probe', folder, latLonOf(-50, 30)]);
  assert.deepEqual([found.x, found.z, found.kind, found.ground_y, found.water_depth], [-50, 30, 'ground', 77, 0]);
  assert.ok(Math.abs(found.elevation_m - 15.05) < 0.1, `${found.elevation_m} m`);
  assert.match(found.sources.elevation.file, /elevation\.asc$/);
  assert.deepEqual(found.sources.elevation.values, [15.5]);

  const { stdout } = await succeed(['probe', folder, '-0.0001,', '-0.0001']);
  assert.match(stdout, /x -12, z 11\n/);
  await fails(1, ['probe', folder, '1,1'], /1\.000000,1\.000000 lies outside the world's border/);
});

test('render lights the slope that faces north-west, and refuses what it cannot draw', async (t) => {
  const folder = await terrainWorld(t, 100, (x, z) => 40 - Math.hypot(x - 40, z) / 3);
  configure(folder, { trees: false });
  const picture = join(scratchFolder(t), 'hill.png');
  const area = ['--radius', '32', '--at', latLonOf(40, 0)];
  await succeed(['render', folder, ...area, '--size', '64', '-o', picture]);
  const { width, height, data } = PNG.sync.read(readFileSync(picture));
  assert.deepEqual([width, height], [64, 64]);
  const green = (from) => {
    const pixels = Array.from({ length: 256 }, (_, i) => (from + (i >> 4)) * width + from + (i % 16));
    return pixels.reduce((sum, pixel) => sum + data[4 * pixel + 1], 0) / pixels.length;
  };
  assert.ok(green(8) > green(40) + 15, `${green(8)} against ${green(40)}`);

  const lost = join(scratchFolder(t), 'missing', 'hill.png');
  await fails(1, ['render', folder, ...area, '-o', lost], /cannot write .*No such file/);
  await fails(1, ['render', folder, '--bbox', '1,1,2,2', '-o', `${picture}.png`], /outside the world's border/);
  assert.ok(!existsSync(`${picture}.png`));
});
