import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { glbBox } from './services/model-repository.js';
import { PLATEAU_M } from './services/village.js';
import { join } from './strict/player.js';
import { scratchFolder } from './support/files.js';
import { newVillage, villageWorld } from './support/open-data.js';
import { report, succeed, terrablock } from './support/program.js';
import { serve } from './support/server.js';
import { latLonOf, PLAIN_ELEVATION_M, plainWorld } from './support/worlds.js';

const GROUND_Y = 62 + PLAIN_ELEVATION_M;

// Each is [name, x of its middle], 16 blocks from west to east and 4 from north to south, with its middle at z = -12.
function writeHalls(path, halls, height) {
  const placemarks = halls.map(([name, x]) => {
    const ring = [-8, 8, 8, -8].map((dx, i) => latLonOf(x + dx, i < 2 ? -14 : -10).split(',').reverse());
    return `<Placemark><name>${name}</name><Polygon><extrude>1</extrude><altitudeMode>relativeToGround</altitudeMode>
      <outerBoundaryIs><LinearRing><coordinates>${ring.map((corner) => `${corner},${height}`).join(' ')}
      </coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>`;
  });
  writeFileSync(path, `<kml><Document>${placemarks.join('')}</Document></kml>`);
}

test('models are tuned from the shell and in the game, and stay so after a new import', async (t) => {
  const world = await plainWorld(t, 48);
  const file = joinPath(scratchFolder(t), 'halls.kml');
  const halls = Object.entries({ Hall: 0, Shed: -20 }).concat([['Shed', 20]]);
  writeHalls(file, halls, 6);
  await succeed(['import', world, file]);
  await succeed(['models', world, 'turn', 'hall', 90]);
  const server = await serve(t, world);
  const player = await join(t, server, { name: 'Alex' });
  const topAt = (x, z) => {
    const heights = Array.from({ length: 20 }, (_, up) => up);
    return heights.findLast((up) => !/air|grass$|fern/.test(player.blockAt({ x, y: GROUND_Y + up, z })?.name));
  };
  const seesRoof = (x, z, up) => player.until(() => topAt(x, z) >= up && topAt(x, z) <= up + 1, `${up} m at ${x},${z}`);
  await seesRoof(0, -18, 6);
  await seesRoof(6, -12, 0);

  assert.match((await terrablock(['models', world, 'hide', 'Shed'])).stderr, /2 models are called Shed/);
  await succeed(['models', world, 'remove', '--at', latLonOf(20, -12)]);
  await seesRoof(20, -12, 0);

  await server.type('op Alex', /operator/);
  await player.flyTo({ x: 0.5, y: GROUND_Y + 2, z: 4.5 });
  player.move({ yaw: 0, pitch: -60 });
  await player.command('model', /not looking at/);
  player.move({ yaw: 180, pitch: 0 });
  await player.command('model raise 4', /Hall .*4 m up, turned 90°/);
  await seesRoof(0, -18, 10);
  await player.command('model hide', /hidden/);
  await seesRoof(0, -18, 0);
  await player.command('model show', /90°$/);
  await player.command('model move right 7', /7 m east/);
  await seesRoof(7, -18, 10);
  await seesRoof(0, -18, 0);
  assert.match((await terrablock(['models', world, 'move', 'Hall', '--north', '1km'])).stderr, /outside the world/);

  writeHalls(file, halls.reverse(), 9);
  await succeed(['import', world, file]);
  await seesRoof(7, -18, 13);
  await seesRoof(-20, -12, 9);
  await seesRoof(20, -12, 0);
  const { models } = await report(['models', world]);
  assert.deepEqual(
    models.map(({ name, east_m, up_m, turn }) => [name, east_m, up_m, turn]),
    [
      ['Shed', 0, 0, 0],
      ['Hall', 7, 4, 90],
    ],
  );

  await succeed(['models', world, 'reset', '--tuned', '--all']);
  await seesRoof(20, -12, 9);
  await seesRoof(6, -12, 9);
  await seesRoof(7, -18, 0);
  assert.equal((await report(['models', world, 'drop', '--file', 'halls.kml', '--all'])).count, 3);
  await seesRoof(6, -12, 0);
});

test('landmarks come from the model repository, once', async (t) => {
  const village = newVillage(t);
  Object.assign(village.houses[0], { more: ',3dmr=7,direction=30' });
  Object.assign(village.houses[1], { more: ',3dmr=8' });
  village.writeMap();
  // Its middle is 10 m east of its file's zero. Doubled, it is 32 m long, and turned, that is from north to south.
  const glb = glbBox([2, 0, -3], [18, 12, 3]);
  village.landmarks = {
    7: { glb, title: '../Town Hall', license: 1, author: 55, rotation: 60, scale: 2, translation: [-10, 0, 0] },
  };
  const { services, folder, probe } = await villageWorld(t, village, { border: 64 });
  const server = await serve(t, folder);
  await server.logged(/Placed the landmark Town Hall[^]*way\/2, model 8, is left out: the repository has no such/);
  await succeed(['fetch', folder, '--radius', 64]);
  assert.equal(services.asked(/3dmr/).length, 3);

  const [{ lat, lon, width_m, depth_m }] = (await report(['models', folder])).models;
  const [wantedLat, wantedLon] = village.degrees(20, -20);
  assert.ok(Math.abs(lat - wantedLat) < 1.5e-5 && Math.abs(lon - wantedLon) < 1.5e-5, `${lat},${lon}`);
  assert.ok(Math.abs(width_m - 12.5) < 1 && Math.abs(depth_m - 32.5) < 1, `${width_m} x ${depth_m}`);
  assert.equal((await probe(20, -20)).top_y, 62 + PLATEAU_M + 24);
  assert.match(readFileSync(joinPath(folder, 'landmarks/way-1-model-7/CREDIT.txt'), 'utf8'), /user 55.*CC BY 4\.0/);
});
