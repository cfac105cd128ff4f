import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import * as field from './strict/fields.js';
import { join } from './strict/player.js';
import { needsSharedData, scratchFolder } from './support/files.js';
import { ask, askAsAdmin, watchEvents } from './support/map-api.js';
import { report, succeed, terrablock } from './support/program.js';
import { serve } from './support/server.js';
import { configure, latLonOf, makeWorld } from './support/worlds.js';

// A flat world lies at 50 m, which is y = 112.
const GROUND_Y = 112;
const [DROP, SWAP_HANDS] = [5, 7]; // in the newest version

const flatWorld = (t) => makeWorld(t, ['--flat', '--at', '0,0', '--size', 200, '--border', 64]);

function fileWith(t, name, content) {
  const path = joinPath(scratchFolder(t), name);
  writeFileSync(path, content);
  return path;
}

// The elevations of the 96 x 96 columns around the origin, read by another PNG decoder.
async function heightsOf(t, world) {
  const path = joinPath(scratchFolder(t), 'heights.png');
  const { lowest_m: lowest, highest_m: highest } = await report(['design', world, 'export', path, '--radius', 48]);
  const { width, depth, colorType, data } = PNG.sync.read(readFileSync(path), { skipRescale: true });
  assert.deepEqual([depth, colorType], [16, 0]);
  const at = (x, z) => lowest + (data[4 * ((z + (width >> 1)) * width + x + (width >> 1))] / 65535) * (highest - lowest);
  return { at, all: Array.from({ length: 96 * 96 }, (_, i) => at((i % 96) - 48, Math.floor(i / 96) - 48)) };
}

const near = (actual, expected, by = 0.02) => assert.ok(Math.abs(actual - expected) <= by, `${actual}, not ${expected}`);

test('points come from a spreadsheet, go out and back as GeoJSON, and their GeoTIFF makes the same ground', async (t) => {
  const world = await flatWorld(t);
  const place = (x, z) => latLonOf(x, z).replace(',', ';').replaceAll('.', ',');
  const rows = [
    '\ufeffThe dam;;;;;;',
    'Name;Latitude;Longitude;Elevation (m);Radius (m);Slope (°);Path',
    `"West; ""old""";${place(-20, 0)};62,5;3;45;dam`,
    ';;;;;;',
    `=east;${place(20, 0)};62,5;3;45;dam`,
    `Pit;${place(0, 30)};44;2,0;45°;`,
  ];
  const sheet = fileWith(t, 'Plan A.csv', rows.join('\r\n'));
  const moved = await report(['design', world, 'import', sheet]);
  near(moved.cut_m3, (Math.PI * 6 * (4 + 16 + 64)) / 3, 10);

  const asUnicodeText = Buffer.from(rows.join('\n').replace('45°', '90'), 'utf16le');
  const bad = await terrablock(['design', world, 'import', fileWith(t, 'Plan A.txt', asUnicodeText)]);
  assert.equal(bad.status, 1);
  assert.match(bad.stderr, /row 6: slope_deg must be from 1 to 89, not 90/);

  const shapes = joinPath(scratchFolder(t), 'out.geojson');
  await succeed(['design', world, 'export', shapes]);
  const [west] = JSON.parse(readFileSync(shapes, 'utf8')).features;
  assert.deepEqual(west.properties, {
    ...{ id: 1, design: 'plan-a', name: 'West; "old"', links: '2' },
    ...{ elevation_m: 62.5, radius_m: 3, slope_deg: 45, mode: 'auto' },
  });
  const again = await report(['design', world, 'import', shapes]);
  assert.deepEqual([again.cut_m3, again.fill_m3], [0, 0]);

  const raster = joinPath(scratchFolder(t), 'ground.tif');
  await succeed(['design', world, 'export', raster]);
  const copy = await makeWorld(t, ['--elevation', raster]);
  const [ours, theirs] = await Promise.all([heightsOf(t, world), heightsOf(t, copy)]);
  near(ours.at(0, 0), 62.5);
  near(ours.at(5, 8), 57.5);
  near(ours.at(0, 30), 44);
  ours.all.forEach((height, i) => near(theirs.all[i], height));
});

test('a line from a GIS becomes a path that is clear of trees, and a fault is named by its place', async (t) => {
  const world = await flatWorld(t);
  const wood = { type: 'Polygon', coordinates: [[[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]].map((at) => at.map((n) => n / 2000))] };
  const geoJson = (name, geometry, properties) => fileWith(t, name, JSON.stringify({ type: 'Feature', geometry, properties }));
  const forest = await makeWorld(t, [
    ...['--elevation', joinPath(world, 'ground.tif'), '--border', 64],
    ...['--vector', geoJson('wood.geojson', wood, {}), '--tags', 'landuse=forest'],
  ]);
  const line = { type: 'LineString', coordinates: [[-0.0004, 0], [0, 0], [0, 0], [0.0004, 0]] };
  await succeed(['design', forest, 'import', geoJson('dam.geojson', line, { elevation_m: 53, radius_m: 12, slope_deg: 45 })]);
  const listed = joinPath(scratchFolder(t), 'trees.geojson');
  await succeed(['trees', forest, '--radius', 40, '-o', listed]);
  const metresAside = JSON.parse(readFileSync(listed, 'utf8')).features.map(({ geometry }) => Math.abs(geometry.coordinates[1]) * 110574);
  assert.equal(metresAside.filter((metres) => metres < 4).length, 0);
  assert.ok(metresAside.filter((metres) => metres < 12).length > 10);

  const twice = `lat,lon,elevation_m,radius_m,slope_deg,path\n${'0.0001,0.0002,55,2,45,a\n'.repeat(2)}`;
  const bad = await terrablock(['design', forest, 'import', fileWith(t, 'twice.csv', twice)]);
  assert.match(bad.stderr, /at 0\.000100,0\.000200: the linked points .* same place/);
});

test('a picture is stamped with position, turn and strength, and starts a world', async (t) => {
  // Black, with a white square in the middle of its upper half.
  const picture = new PNG({ width: 40, height: 40 });
  for (let i = 0; i < 1600; i++) {
    const isWhite = Math.abs((i % 40) - 19.5) < 4 && Math.abs(Math.floor(i / 40) - 9.5) < 4;
    picture.data.fill(isWhite ? 255 : 0, 4 * i, 4 * i + 3).fill(255, 4 * i + 3, 4 * i + 4);
  }
  const path = fileWith(t, 'block.png', PNG.sync.write(picture));
  const world = await makeWorld(t, ['--heightmap', path, '--at', '0,0', '--size', 120, '--height', 6]);
  await succeed(['design', world, 'stamp', path, '--at', latLonOf(0, 20), '--height', 10, '--turn', 90]);
  await succeed(['design', world, 'stamp', 'block', '--at', latLonOf(0, 20), '--strength', -0.5, '--turn', 180]);
  const { at } = await heightsOf(t, world);
  for (const [x, z, expected] of [[0, -30, 56], [10, 20, 60], [0, 30, 45], [-10, 20, 50]]) near(at(x, z), expected);
});

test('players design with the tool and commands, in step with the map, and it outlasts a crash', needsSharedData(), async (t) => {
  const world = await flatWorld(t);
  configure(world, { view_distance: 3, trees: false });
  const server = await serve(t, world);
  const events = await watchEvents(t, server);
  const [ada, guest] = await Promise.all(['Ada', 'Guest'].map((name) => join(t, server, { name })));
  await server.type('deop Guest', /Guest/);
  await guest.command('design place', /You may not use/);
  const isSolid = (player, x, y, z) => /grass_block|dirt|stone|andesite|gravel|tuff/.test(player.blockAt({ x, y, z })?.name);
  const labelOf = (player, start) => [...player.entities.values()].find(({ text }) => text?.startsWith(start))?.text;
  const press = (action) => ada.send('player_action', field.varInt(action), field.position(ada.feet), field.u8(0), field.varInt(0));

  await ada.command(`design at -20 ${GROUND_Y + 11} 20 3 45`, /Placed point 1/);
  await guest.until(() => isSolid(guest, -20, GROUND_Y + 10, 20), 'the cone');
  await events.next('design');

  // A click places a point like the picked one, and links it while sneaking.
  await ada.command('design', /Right-click/);
  await ada.flyTo({ x: 20.5, y: GROUND_Y + 1, z: 18.5 });
  ada.move({ pitch: 45, yaw: 0 });
  ada.sneak(true);
  await ada.use({ x: 20, y: GROUND_Y, z: 20 });
  await guest.until(() => isSolid(guest, 0, GROUND_Y + 10, 20), 'the dam');
  await ada.until(() => ada.self.y > GROUND_Y + 10, 'being lifted out');
  ada.sneak(false);
  await ada.command('design set raise 2', /Changed point 2/);
  await ada.until(() => /62\.0 m \(\+12\.0\)[^]*to 1: -5\.0% over 40 m/.test(labelOf(ada, 'point 2')), 'the label');
  assert.equal(labelOf(guest, 'point'), undefined);

  const profile = (await ask(server, 'api/design/profile?through=1')).json;
  assert.equal(profile.length_m, 40);
  assert.deepEqual(profile.samples[20], { distance_m: 20, x: 0.5, z: 20.5, natural_m: 50, designed_m: 61 });
  const lower = { orders: [{ do: 'change', id: 2, elevation_m: 60 }] };
  assert.equal((await askAsAdmin(server, 'design', lower, { authorization: '' })).status, 401);
  assert.equal((await askAsAdmin(server, 'design', lower)).status, 200);
  await ada.until(() => /to 1: \+0\.0%/.test(labelOf(ada, 'point 2')), 'the change from the map');

  // The preview and the contours are for one player.
  await ada.command('design preview', /glass/);
  await ada.command(`design at 0 ${GROUND_Y - 4} -20 2 45`, /would cut 3[45]\d m³/);
  await ada.until(() => [...ada.entities.values()].some(({ block }) => block?.name === 'red_stained_glass'), 'the glass');
  assert.equal((await ask(server, 'api/design')).json.points.length, 2);
  await ada.command('design apply', /Applied: place point 3/);
  await ada.command('design preview', /at once/);
  await guest.seesBlock({ x: 0, y: GROUND_Y - 3, z: -20 }, 'air');
  await guest.command('design contours', /on/);
  const contour = { x: 0, y: GROUND_Y + 5, z: 12 };
  await guest.seesBlock(contour, 'white_concrete');
  assert.ok(isSolid(ada, contour.x, contour.y, contour.z));
  await guest.command('design contours', /off/);
  await guest.until(() => isSolid(guest, contour.x, contour.y, contour.z), 'the contours to go');

  ada.move({ pitch: 20, yaw: 150 });
  press(SWAP_HANDS);
  await ada.hears(/Changed point 3/);
  press(DROP);
  await ada.hears(/delete point 3/);
  await succeed(['design', world, 'off', 'main']);
  await guest.seesBlock({ x: 0, y: GROUND_Y + 10, z: 20 }, 'air');
  await succeed(['design', world, 'undo']);
  await Promise.all([ada.leave(), guest.leave()]);
  await server.kill();
  near((await report(['design', world, 'volume'])).fill_m3, 40 * 10 * 16 + (Math.PI * 10 * (9 + 39 + 169)) / 3, 60);
});
