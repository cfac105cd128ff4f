// GPS markers, camera tours and the profile.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { Projection } from '../../web/app/projection.js';
import { VERSIONS } from './strict/game-data.js';
import { join } from './strict/player.js';
import { defer } from './support/cleanup.js';
import { needsSharedData, scratchFolder, sharedData } from './support/files.js';
import { ask, get, statusOf, watchEvents } from './support/map-api.js';
import { HOST, serve } from './support/server.js';
import { until } from './support/wait.js';
import { configure, latLonOf, makeWorld, PLAIN_ELEVATION_M, plainWorld } from './support/worlds.js';

const TOKEN = 'a-token-for-phones';
const FEET_Y = 63 + PLAIN_ELEVATION_M;
const EYE = 1.62;

const apart = (a, b) => Math.hypot(a.x - b.x, (a.y ?? b.y) - (b.y ?? a.y), a.z - b.z);
const labelOf = (player, name) => [...player.entities.values()].find(({ text }) => text?.startsWith(`${name}\n`));
const bandsUnder = (player, label) =>
  [...player.entities.values()].filter(({ block, range, x, z }) => block && range === label.range && x === label.x && z === label.z);
const poleAt = (player, name, at) =>
  player.until(() => labelOf(player, name) && apart(labelOf(player, name), at) < 0.05, `${name} at ${at.x} ${at.z}`);
const markers = async (server) => (await get(server, 'api/gps')).json.markers;

test('phones and logs move poles', async (t) => {
  const folder = await plainWorld(t);
  configure(folder, { tracker_token: TOKEN, stale_after: 60 });
  const server = await serve(t, folder);
  const [player, events] = [await join(t, server, { viewDistance: 3 }), await watchEvents(t, server)];
  const fields = (x, z) => latLonOf(x, z).replace(/(.*),/, 'lat=$1&lon=');
  const report = (query, body) => ask(server, `api/gps/report?${query}`, { method: body ? 'POST' : 'GET', body });

  await t.test('a report shows in the world and on the map, as a query, a form or JSON', async () => {
    assert.equal((await report(`token=${TOKEN}&id=Ann&${fields(5, -7)}&altitude=31.5&speed=2`)).status, 200);
    await poleAt(player, 'Ann', { x: 5.5, z: -6.5 });
    const bands = bandsUnder(player, labelOf(player, 'Ann'));
    assert.deepEqual([bands[0].y, bands[1].block.name], [FEET_Y, 'red_concrete']);
    const [seen] = (await events.next('gps', (data) => data.markers[0]?.y)).markers;
    assert.deepEqual([seen.name, seen.x, seen.y, seen.z, seen.altitude_m, seen.stale], ['Ann', 5.5, FEET_Y, -6.5, 31.5, false]);

    await report(`token=${TOKEN}`, `id=Ann&${fields(20, 3)}`);
    await poleAt(player, 'Ann', { x: 20.5, z: 3.5 });
    const [latitude, longitude] = latLonOf(-9, 9).split(',').map(Number);
    await report(`token=${TOKEN}`, JSON.stringify({ device_id: 'Ann', location: { coords: { latitude, longitude } } }));
    await poleAt(player, 'Ann', { x: -8.5, z: 9.5 });
  });

  await t.test('a bad report is refused, and moves nothing', async () => {
    for (const token of ['', 'token=', `token=${TOKEN}x`]) assert.equal((await report(`${token}&${fields(1, 1)}`)).status, 401);
    for (const place of ['', 'lat=1', 'lat=&lon=', 'lat=0&lon=0', 'lat=91&lon=1', 'lat=nan&lon=1', `${fields(1, 1)}&valid=false`]) {
      const { status, json } = await report(`token=${TOKEN}&id=Ann&${place}`);
      assert.deepEqual([status, /no position/.test(json.error)], [400, true], place);
    }
    assert.match((await report(`token=${TOKEN}&id=Far&lat=50&lon=8`)).json.warning, /outside the world's border/);
    assert.deepEqual((await markers(server)).map(({ name, x }) => [name, x]), [['Ann', -8.5]]);
  });

  await t.test('an old position is stale, and an older one is dropped', async () => {
    const ago = (seconds) => `token=${TOKEN}&id=%3Cb%3E%C2%A7Bo&timestamp=${Date.now() - 1000 * seconds}`;
    await report(`${ago(300)}&${fields(2, 2)}`);
    await report(`${ago(900)}&${fields(30, 30)}`);
    await poleAt(player, '<b>Bo', { x: 2.5, z: 2.5 });
    const label = labelOf(player, '<b>Bo');
    assert.match(label.text, /stale: \d min old/);
    assert.equal(bandsUnder(player, label)[1].block.name, 'gray_concrete');
    assert.ok((await markers(server)).at(-1).stale);
    await player.command('gps remove <b>bo', /Removed/);
    await player.until(() => !labelOf(player, '<b>Bo'), 'the pole to go');
  });

  await t.test('a GPX file is replayed', async () => {
    const point = (x) => latLonOf(x, 0).replace(/(.*),(.*)/, '<trkpt lat="$1" lon="$2"/>');
    writeFileSync(joinPath(folder, 'my walk.gpx'), `<gpx><trk><trkseg>${[1, 6, 11].map(point).join('')}</trkseg></trk></gpx>`);
    await player.command('gps replay my walk.gpx 20', /Replaying 3 positions as my_walk/);
    await poleAt(player, 'my_walk', { x: 11.5, z: 0.5 });
    await player.command('gps replay terrablock.conf', /terrablock.conf: it holds no position/i);
    await player.travel('gps goto my_walk');
    assert.deepEqual(player.feet, { x: 11, y: FEET_Y, z: 0 });
  });

  await t.test('a control point is dropped at a pole, which then stands on the new ground', async () => {
    await player.command('gps drop ann 4');
    await player.until(() => bandsUnder(player, labelOf(player, 'Ann'))[0].y === FEET_Y + 4, 'the pole to rise');
    await player.until(() => player.blockAt({ x: -9, y: FEET_Y + 3, z: 9 })?.air === false, 'the mound');
    await player.command('gps drop 2', /Placed point 2;.*\(\+2\.0\)/);
    await player.command('design set slope 90°', /^slope_deg must be from 1 to 89, not 90/);
  });
});

async function listen(t, onSocket) {
  const listener = createServer(onSocket).listen(0, HOST);
  await once(listener, 'listening');
  defer(t, () => listener.close());
  return listener;
}

test('a real gpsd that replays a log moves the pole', needsSharedData(), async (t) => {
  const origin = { lat: 41.4121, lon: -81.8707 };
  const raster = joinPath(scratchFolder(t), 'flat.asc');
  writeFileSync(raster, `ncols 8\nnrows 8\nxllcorner -200\nyllcorner -200\ncellsize 50\n${'9 9 9 9 9 9 9 9\n'.repeat(8)}`);
  const crs = `+proj=tmerc +lat_0=${origin.lat} +lon_0=${origin.lon} +datum=WGS84`;
  const folder = await makeWorld(t, ['--at', `${origin.lat},${origin.lon}`, '--elevation', raster, '--crs', crs]);
  const spare = await listen(t);
  const { port } = spare.address();
  await once(spare.close(), 'close');
  configure(folder, { gpsd: `${HOST}:${port}`, stale_after: 1 });
  const server = await serve(t, folder);
  await server.logged(/gpsd at .* does not answer/);
  const player = await join(t, server, { viewDistance: 3 });

  let receiver;
  const device = await listen(t, (socket) => (receiver = socket.on('error', () => {})));
  const daemon = spawn('/usr/sbin/gpsd', ['-N', '-n', '-b', '-S', port, `tcp://${HOST}:${device.address().port}`]);
  defer(t, () => daemon.kill());
  await server.logged(/gpsd at .* is connected/);
  await until(() => receiver, 'gpsd to open its receiver');

  const projection = new Projection({ origin, scale: 1, rotate: 0 });
  const log = readFileSync(sharedData('osm/garmin-gps15h.nmea'), 'latin1');
  // What the log says at 18:35:47 and 18:36:37.
  const stops = [
    ['$GPRMC,183548', { lat: 41 + 24.7251 / 60, lon: -81 - 52.2434 / 60 }],
    ['$GPRMC,183638', { lat: 41 + 24.732 / 60, lon: -81 - 52.2466 / 60 }],
  ];
  for (const [next, place] of stops) {
    // Over and over, since gpsd drops what comes before it has taken the server's request.
    const stretch = log.slice(log.lastIndexOf('$GPRMC', log.indexOf(next) - 2000), log.indexOf(next));
    const sending = setInterval(() => receiver.write(stretch), 300);
    await poleAt(player, 'gpsd', projection.toPoint(place)).finally(() => clearInterval(sending));
  }
  await player.until(() => /stale/.test(labelOf(player, 'gpsd').text), 'the pole to go stale');
  daemon.kill();
  await server.logged(/gpsd at .* is lost/);
});

const WAYPOINTS = [
  { x: 0, y: FEET_Y + 5, z: 0, yaw: 170, pitch: 0 },
  { x: 30, y: FEET_Y + 15, z: 10, yaw: -170, pitch: 20 },
  { x: 60, y: FEET_Y + 15, z: -10, yaw: -150, pitch: 10 },
];

function bezier(controls, t) {
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  const along = (axis) => controls.reduce((sum, control, i) => sum + weights[i] * control[axis], 0);
  return { x: along('x'), y: along('y'), z: along('z') };
}

// Every place of the camera from now on, one for each tick in which it moves.
function film(player) {
  const frames = [];
  player.onMove = (entity) => entity === player.camera && frames.push({ ...entity });
  return frames;
}

function sharpestJolt(frames) {
  const jolt = (at, i) => Math.hypot(...['x', 'y', 'z'].map((axis) => at[axis] - 2 * frames[i + 1][axis] + frames[i][axis]));
  return Math.max(...frames.slice(2).map(jolt));
}

test('camera tours and the profile', async (t) => {
  const folder = await plainWorld(t);
  let server = await serve(t, folder);
  const player = await join(t, server);
  for (const waypoint of WAYPOINTS) {
    player.move(waypoint);
    await player.command('tour add Hill', /Added waypoint/);
  }
  await player.command('tour speed hill 40', /3 waypoints, 2 s at 40/);
  const home = { ...WAYPOINTS[0], x: -3 };
  player.move(home);
  const [tour] = (await get(server, 'api/tours')).json.tours;

  await t.test('the camera follows the listed curve through the waypoints, and comes home', async () => {
    const eyes = WAYPOINTS.map((at) => ({ ...at, y: at.y + EYE }));
    assert.deepEqual(eyes.map((eye, i) => apart(eye, tour.waypoints[i]) < 0.01), [true, true, true]);
    const frames = film(player);
    await player.command('tour play hill', /The tour is over/);
    const curve = tour.legs.flatMap(({ controls }) => Array.from({ length: 501 }, (_, i) => bezier(controls, i / 500)));
    const onTour = frames.filter(({ x }) => x > 0);
    assert.ok(onTour.length > 20 && onTour.every((at) => curve.some((point) => apart(point, at) < 0.1)));
    assert.ok(eyes.every((eye) => frames.some((at) => apart(eye, at) < 1.5)));
    assert.ok(frames.every(({ yaw }) => Math.abs(yaw) >= 149), 'it turns the short way');
    assert.ok(sharpestJolt(frames) < 0.6);
    await player.until(() => apart(player.self, home) === 0, 'the way home');
    assert.deepEqual([player.mode, player.camera, player.entities.size], ['creative', player.self, 1]);
  });

  await t.test('a pause holds it, and a switch makes no jolt', async () => {
    await server.type('tour loop hill on', /looping/);
    const frames = film(player);
    await player.command('tour play hill', /Flying/);
    await player.until(() => frames.at(-1)?.x > 20, 'the first leg');
    await player.command('tour play hill', /Flying/);
    const switched = frames.length;
    await player.until(() => frames.length > switched + 5, 'the turn');
    await player.command('tour pause', /Paused/);
    await player.until(() => /is paused/.test(player.actionBar), 'the halt');
    const held = frames.length;
    player.actionBar = '';
    await player.until(() => /is paused/.test(player.actionBar), 'a second more');
    assert.equal(frames.length, held);
    await player.command('tour resume', /goes on/);
    await player.until(() => frames.length > held + 5, 'it to go on');
    assert.ok(sharpestJolt(frames) < 0.9, `${sharpestJolt(frames)}`);
  });

  await t.test('after a crash the tour is there, and its rider is as before', async () => {
    await server.type('save-all', /Saved/);
    await server.kill();
    player.fault = undefined;
    server = await serve(t, folder);
    const again = await join(t, server);
    assert.deepEqual([again.mode, apart(again.self, home)], ['creative', 0]);
    await again.command('tour', /Hill: 3 waypoints/);
    await again.command('tour move hill 4', /has no waypoint 4/);
    await again.command('tour speed hill 0', /blocks a second/i);
    await again.command('tour add HILL 1', /Added waypoint 1. Hill has 4/);
    await again.command('tour show hill', /^1: -3\.0 /);
    await again.command('tour remove hill 1', /Hill has 3/);
    assert.deepEqual((await get(server, 'api/tours')).json.tours[0].waypoints, tour.waypoints);
  });

  for (const version of VERSIONS) {
    await t.test(`${version} rides, and sees the profile`, async (t) => {
      const rider = await join(t, server, { name: `On${version.replaceAll('.', '')}`, version });
      const frames = film(rider);
      await rider.command('tour play hill', /Flying/);
      await rider.until(() => frames.length > 2 && rider.mode === 'spectator', 'the camera to move');
      rider.sneak(true);
      await rider.until(() => rider.camera === rider.self && rider.mode === 'creative', 'the end');

      await rider.command('profile', /sidebar/);
      const lines = () => [...rider.sidebar.scores.values()].toSorted((a, b) => b.value - a.value);
      await until(async () => {
        const { stages } = await statusOf(server);
        return stages.every(({ name, count }, i) => lines()[i].left === name && lines()[i].right.includes(` ${count} calls`));
      }, 'the figures of the status');
      await rider.command('profile', /hidden/);
      assert.equal(rider.sidebar, undefined);
    });
  }
});
