import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsSharedData, sharedData } from './support/files.js';
import { report } from './support/program.js';
import { makeWorld } from './support/worlds.js';

const SEA_LEVEL_Y = 62;

// The probes of the site's README, with the tops of its models above the datum.
const DELFT = [
  ['52.011313,4.367930', 'building', 13.25],
  ['52.011913,4.366649', 'building', 8.67],
  ['52.011369,4.366596', 'building', 8.84],
  ['52.011891,4.365157', 'building', 10.62],
  ['52.011065,4.366843', 'bridge', 1.39],
];

test("Delft's buildings and bridge stand on its ground model", needsSharedData(), async (t) => {
  const world = await makeWorld(t, ['--elevation', sharedData('sites/delft/dtm-50cm.tif')]);
  await report(['import', world, sharedData('sites/delft/delft.city.json')]);
  for (const [place, kind, top] of DELFT) {
    const found = await report(['probe', world, place]);
    assert.equal(found.kind, kind, place);
    assert.equal(found.top_y - SEA_LEVEL_Y, Math.round(top), place);
  }
});
