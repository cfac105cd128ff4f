import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { VERSIONS } from './strict/game-data.js';
import { join } from './strict/player.js';
import { needsSharedData, scratchFolder } from './support/files.js';
import { box, osmFile } from './support/osm.js';
import { batteryPark, figures, SHAPED_VERSION, Watch } from './support/pedestrians.js';
import { serve } from './support/server.js';
import { configure, latLonOf, PLAIN_ELEVATION_M, terrainWorld } from './support/worlds.js';

const ZONE = 'Asia/Kathmandu';
const BUDGET = 50;
const STREET_Y = 63 + PLAIN_ELEVATION_M;
const line = (tags, ...points) => ({ tags, points });

// Two pavements beside a road, which one crossing joins, and a path that goes on over a pond.
const WAYS = [
  line({ highway: 'primary', width: '8', sidewalk: 'both' }, [-60, 0], [0, 0], [60, 0]),
  line({ highway: 'footway', footway: 'crossing' }, [0, -5], [0, 0], [0, 5]),
  line({ highway: 'footway' }, [0, -60], [0, -5]),
  line({ highway: 'footway' }, [0, 5], [0, 18]),
  line({ highway: 'footway', bridge: 'yes' }, [0, 18], [0, 32]),
  line({ highway: 'footway' }, [0, 32], [0, 60]),
  line({ natural: 'water' }, ...box(-20, 21, 20, 29)),
  line({ building: 'office', 'building:levels': '4', 'building:material': 'brick' }, ...box(18, -30, 42, -12)),
  line({ building: 'yes', man_made: 'tower', 'tower:type': 'clock', height: '20' }, ...box(-30, -26, -24, -20)),
];

function clockNode(id, x, z, tags) {
  const [lat, lon] = latLonOf(x, z).split(',');
  const pairs = Object.entries({ amenity: 'clock', ...tags }).map(([key, value]) => `<tag k="${key}" v="${value}"/>`);
  return `<node id="${id}" lat="${lat}" lon="${lon}">${pairs.join('')}</node>`;
}

function town(t) {
  const clocks = clockNode(900, -10, 10, { faces: 2 }) + clockNode(901, 30, -12, { support: 'wall', display: 'digital' });
  const file = joinPath(scratchFolder(t), 'town.osm');
  writeFileSync(file, osmFile(WAYS, 100).replace('<way ', `${clocks}<way `));
  return terrainWorld(t, 70, () => PLAIN_ELEVATION_M, ['--osm', file]);
}

const displays = (player, x, z, reach) =>
  [...player.entities.values()].filter((one) => one.type.endsWith('_display') && Math.hypot(one.x - x, one.z - z) < reach);

const localTime = (timeZone) => new Date().toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short' });

// Where a quaternion turns a vector.
function turned({ x, y, z, w }, [a, b, c]) {
  const [tx, ty, tz] = [2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)];
  return [a + w * tx + y * tz - z * ty, b + w * ty + z * tx - x * tz, c + w * tz + x * ty - y * tx];
}

// As somebody reads it who stands before it. The hands are the two black parts that are narrow, the shorter first.
function readDial(parts) {
  const hands = parts.filter(({ block, scale }) => block?.name === 'black_concrete' && scale.x < scale.y / 2);
  const [hour, minute] = hands
    .toSorted((a, b) => a.scale.y - b.scale.y)
    .map(({ rotation }) => {
      const [tip, front] = [turned(rotation, [0, 1, 0]), turned(rotation, [0, 0, 1])];
      return (Math.atan2(tip[0] * front[2] - tip[2] * front[0], tip[1]) / (2 * Math.PI) + 1) % 1;
    });
  return hands.length === 2 && [Math.floor(hour * 12 + 1e-3) % 12, Math.round(minute * 60) % 60].join();
}

const dialTime = (zone) => localTime(zone).split(':').map((part, i) => part % (i ? 60 : 12)).join();

test('a town has pedestrians and clocks', async (t) => {
  const folder = await town(t);
  configure(folder, { crowding: 200, max_pedestrians: BUDGET, time_zone: ZONE });
  const server = await serve(t, folder);
  const watcher = await join(t, server, { version: SHAPED_VERSION, viewDistance: 5 });

  await t.test('they keep to pavements, the crossing and the footbridge, within the budget', async () => {
    const watch = new Watch(watcher);
    const seen = { crossing: 0, bridge: 0, astray: [], most: 0 };
    const judge = watcher.onMove;
    watcher.onMove = (person) => {
      judge(person);
      const isOnPath = Math.abs(person.x) < 2.5;
      seen.crossing += isOnPath && Math.abs(person.z) < 2;
      seen.bridge += isOnPath && Math.abs(person.z - 25) < 2;
      // The pavement goes round the road's ends.
      const isOnRoad = Math.abs(person.z) < 4 && Math.abs(person.x) < 58;
      if (!isOnPath && (isOnRoad || Math.abs(person.z) > 13)) seen.astray.push(`${person.x} ${person.z}`);
      seen.most = Math.max(seen.most, figures(watcher).length);
    };
    // Looking away lets them appear close by.
    watcher.move({ x: -35, z: 12, yaw: 90 });
    await watcher.until(() => seen.crossing && seen.bridge && seen.most >= BUDGET, 'people on the crossing and the bridge');
    watcher.onMove = undefined;
    assert.deepEqual([watch.faults, seen.astray, seen.most], [[], [], BUDGET]);
  });

  for (const version of VERSIONS) {
    await t.test(`${version} sees figures, and the local time on posts, walls and towers`, async (t) => {
      const player = await join(t, server, { name: `On${version.replaceAll('.', '')}`, version, viewDistance: 4 });
      const { skin } = await player.until(() => figures(player).find((one) => one.skin), 'a figure');
      assert.match(skin.body, new RegExp(`^minecraft:entity/player/${skin.slim ? 'slim' : 'wide'}/[a-z]+$`));
      const shows = (x, z, reach) => () => readDial(displays(player, x, z, reach)) === dialTime(ZONE);
      await player.until(shows(-9.5, 10, 0.3), "the post's north face");
      await player.until(shows(-9.5, 11, 0.3), "the post's south face");
      await player.until(shows(-24, -23, 1.5), "the tower's east face");
      await player.until(() => displays(player, 30.5, -12, 1).some(({ text }) => text === localTime(ZONE)), 'digits');
    });
  }

  await t.test('a clock goes with its post', async () => {
    await watcher.flyTo({ x: -12, z: 10 });
    await watcher.until(() => displays(watcher, -9.5, 10.5, 1).length > 0, 'the clock');
    await watcher.dig({ x: -10, y: STREET_Y + 3, z: 10 });
    await watcher.until(() => displays(watcher, -9.5, 10.5, 1).length === 0, 'the clock to go');
  });

  await t.test("an office's clocks run only while somebody is near", async () => {
    const indoors = () => displays(watcher, 30, -21, 20).filter(({ light, block }) => light === -1 && block);
    assert.deepEqual(indoors(), []);
    await watcher.flyTo({ x: 30, y: STREET_Y + 6, z: -21 });
    const clock = await watcher.until(() => indoors()[0], 'a clock indoors');
    const [east, , south] = turned(clock.rotation, [0, 0, 0.1]);
    assert.ok(watcher.blockAt(clock).air && !watcher.blockAt({ ...clock, x: clock.x - east, z: clock.z - south }).air);
    assert.ok(clock.x > 18 && clock.x < 42 && clock.z > -30 && clock.z < -12);
  });

  await t.test('far above them, nobody and nothing is left', async () => {
    await watcher.flyTo({ y: STREET_Y + 200 });
    await watcher.until(() => watcher.entities.size === 1, 'all to go');
  });
});

test('in Battery Park nobody is stuck, in water or in a wall', needsSharedData(), async (t) => {
  const server = await serve(t, await batteryPark(t, 70, { crowding: 20, clocks: false }));
  const watch = new Watch(await join(t, server, { version: SHAPED_VERSION, viewDistance: 5 }));
  await watch.during(server, 160);
  assert.deepEqual(watch.faults, []);
  assert.ok(watch.people.size > 20 && watch.steps > 1000, `${watch.steps} steps of ${watch.people.size} people`);
});
