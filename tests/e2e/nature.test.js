import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { needsSharedData, scratchFolder, sharedData } from './support/files.js';
import { checkLasting } from './support/lasting.js';
import { succeed, terrablock } from './support/program.js';
import { canopyErrors, chicoWorld, portlandWorld, scoreCrops } from './support/trees.js';
import { configure, makeWorld, plainWorld } from './support/worlds.js';

test('trees finds those that were marked in an aerial picture', needsSharedData(), async (t) => {
  const folder = await chicoWorld(t, sharedData('sites/chico-naip/naip/chico_2020_34.tif'));
  const { score, marked } = await scoreCrops(t, folder, [34]);
  assert.ok(marked > 50 && score > 0.68, `F is ${score} for ${marked} trees`);
});

test('trees explains a wrong name or folder, and leaves no file', async (t) => {
  const [folder, cwd] = [await plainWorld(t, 20), scratchFolder(t)];
  const run = (file) => terrablock(['trees', folder, '--radius', 10, '-o', file], { cwd });
  assert.match((await run('trees.png')).stderr, /must end in \.geojson/);
  assert.match((await run('nowhere/trees.geojson')).stderr, /cannot write nowhere\/trees\.geojson/);
  assert.deepEqual(readdirSync(cwd), []);
});

test("tree tops have the heights of Portland's canopy", needsSharedData(), async (t) => {
  const folder = await portlandWorld(t);
  configure(folder, { grass: false, undergrowth: false });
  await succeed(['prewarm', folder, '--at', '45.5202,-122.7008', '--radius', 70]);
  const errors = canopyErrors(t, folder);
  assert.ok(errors.length > 15, `${errors.length} tops`);
  assert.ok(errors.filter((error) => Math.abs(error) > 3).length <= errors.length / 20, errors.join(' '));
});

test('what grows by City Hall is in its place, and lasts', needsSharedData(), async (t) => {
  const extract = join(scratchFolder(t), 'park.osm.pbf');
  const box = '-74.0075,40.7114,-74.0047,40.7134';
  execFileSync('osmium', ['extract', '-s', 'simple', '-b', box, sharedData('sites/new-york/downtown.osm.pbf'), '-o', extract]);
  // From this origin the area lies within one tile.
  const folder = await makeWorld(t, ['--at', '40.71355,-74.0076', '--osm', extract]);
  await succeed(['prewarm', folder, '--at', '40.7124,-74.0061', '--radius', 70]);
  const { counts, faults } = checkLasting(t, folder, extract);
  assert.deepEqual(faults, {});
  assert.ok(counts.plants > 200 && counts.leaves > 2000, JSON.stringify(counts));
});

test('the plants of a desert last', needsSharedData(), async (t) => {
  const site = (name) => sharedData(`sites/mountain-zion/${name}.tif`);
  const sources = ['--elevation', site('elevation-srtm'), '--landcover', site('landcover-nlcd2011')];
  const folder = await makeWorld(t, ['--at', '37.15,-113.10', '--border', 300, ...sources]);
  await succeed(['prewarm', folder, '--at', '37.151,-113.0986', '--radius', 60]);
  const { counts, faults } = checkLasting(t, folder);
  assert.deepEqual(faults, {});
  assert.ok(counts.cacti > 0 && counts.plants > 100, JSON.stringify(counts));
});
