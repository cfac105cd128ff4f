// The 3D view and the globe in Chromium. Where things belong is worked out here, with no code of the page's.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { sunOverhead } from '../../web/globe/sun.js';
import { join as joinStrictly } from './strict/player.js';
import { joinBot } from './support/bots.js';
import { colourAt, DESKTOP, launchBrowser, openPage, settled, shows, untilAt } from './support/browser.js';
import { scratchFolder } from './support/files.js';
import { box, osmFile } from './support/osm.js';
import { serve } from './support/server.js';
import { until } from './support/wait.js';
import { configure, PLAIN_ELEVATION_M, terrainWorld } from './support/worlds.js';

const { width: WIDTH, height: HEIGHT } = DESKTOP.viewport;
const DEGREE = Math.PI / 180;
const GROUND_Y = 62 + PLAIN_ELEVATION_M + 1;
const TOWER = {
  tags: { building: 'office', name: 'Blue Roof', height: '40', 'roof:shape': 'flat', 'roof:colour': '#2030c0' },
  points: box(-12, -62, 12, -38),
};

const isBlue = ([red, green, blue]) => blue > 1.5 * red && blue > 1.2 * green;
const isRed = ([red, green, blue]) => red > 2 * green && red > 2 * blue;
const isGreen = ([red, green, blue]) => green > red && green > 1.3 * blue;
const isSandy = ([red, green, blue]) => red > 110 && red > green && green > blue;

function untilColour(page, pixel, isRight) {
  let colour;
  return until(
    async () => isRight((colour = await colourAt(page, pixel))),
    () => `${colour} at ${JSON.stringify(pixel)} to pass ${isRight.name}`,
  );
}

// A pinhole camera 45° high that circles the ground at 0,0, where a block is two pixels wide.
function pinhole(bearing, tilt) {
  const focal = HEIGHT / 2 / Math.tan(22.5 * DEGREE);
  const [sin, cos] = [Math.sin, Math.cos].map((f) => (degrees) => f(degrees * DEGREE));
  return (x, up, z) => {
    const [right, ahead] = [x * cos(bearing) + z * sin(bearing), x * sin(bearing) - z * cos(bearing)];
    const depth = focal / 2 + ahead * sin(tilt) - up * cos(tilt);
    const above = up * sin(tilt) + ahead * cos(tilt);
    return { x: WIDTH / 2 + (focal * right) / depth, y: HEIGHT / 2 - (focal * above) / depth };
  };
}

async function showsTheCity({ browser, server, bot }, t) {
  const link = (bearing) => `${server.mapUrl}#view=3d&at=0,0&zoom=1&tilt=50&turn=${bearing}`;
  const page = await openPage(t, browser, link(0));
  await server.type(`fill 50 ${GROUND_Y} 20 59 ${GROUND_Y + 19} 29 red_concrete`, /2,?000 blocks/);
  for (const bearing of [0, 120]) {
    await page.goto(link(bearing));
    await settled(page);
    const pixelOf = pinhole(bearing, 50);
    await untilColour(page, pixelOf(-8, 40, -58), isBlue);
    await untilColour(page, pixelOf(55, 10, 25), isRed);
    await untilColour(page, pixelOf(55, 20, 25), isRed);
    assert.ok(!isRed(await colourAt(page, pixelOf(55, 30, 25))));
    assert.ok(!isBlue(await colourAt(page, pixelOf(0, 70, -50))));
    const { x, y, z } = bot.entity.position;
    await untilAt(page.locator('#view-3d .player'), pixelOf(x, y + 1 - GROUND_Y, z), 4);
  }
  const roof = pinhole(120, 50)(0, 40, -50);
  await page.mouse.click(roof.x, roof.y);
  await shows(page.locator('#place'), /^Blue Roof/);
  await t.test('a tour is flown, to a photo by night, and again when nobody stirs', (sub) =>
    fliesATour({ page, server }, sub),
  );
}

// It ends looking north at a corner of the tower's roof, from 65 blocks away and 50 above.
async function recordTour(t, server) {
  const player = await joinStrictly(t, server, { viewDistance: 2 });
  const y = GROUND_Y + 90 - 1.62;
  for (const x of [2, -8]) {
    player.move({ x, y, z: 7, yaw: 180, pitch: Math.atan(50 / 65) / DEGREE });
    await player.command('tour add roof', /Added waypoint/);
  }
}

async function fliesATour({ page, server }, t) {
  const middle = { x: WIDTH / 2, y: HEIGHT / 2 };
  const button = (name) => page.getByRole('button', { name });
  await recordTour(t, server);
  await button('Camera').click();
  await button(/^roof/).click();
  await until(() => page.url().includes('&tilt=52&'), 'the view to be on the tour');
  await page.locator('#ride').waitFor({ state: 'hidden' });
  await button('Photo mode').click();
  await page.locator('#controls').waitFor({ state: 'hidden' });
  await untilColour(page, middle, isBlue);
  await page.keyboard.press('Escape');
  await page.getByText('Night', { exact: true }).click();
  await untilColour(page, { x: 350, y: 4 }, (colour) => Math.max(...colour) < 80);

  await server.type('tour loop roof on', /looping/);
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  let now = Date.now();
  await until(async () => {
    await page.clock.setFixedTime((now += 61_000));
    return page.getByText('Tour: roof').isVisible();
  }, 'a tour for the idle');
  await page.keyboard.press('Shift');
  await page.locator('#ride').waitFor({ state: 'hidden' });
}

// Seen from far above 0° N 15° E, where the globe starts for a world at 0,0.
function onGlobe(lat, lon) {
  const radius = 0.41 * HEIGHT;
  return {
    x: WIDTH / 2 + radius * Math.cos(lat * DEGREE) * Math.sin((lon - 15) * DEGREE),
    y: HEIGHT / 2 - radius * Math.sin(lat * DEGREE),
  };
}

const onFlatMap = (lat, lon) => ({ x: WIDTH / 2 + (lon * WIDTH) / 360, y: HEIGHT / 2 - (lat * WIDTH) / 360 });

async function showsTheEarth({ browser, server }, t) {
  const [sahara, congo, atlantic, outback] = [
    [21, 12],
    [-1, 22],
    [-25, -10],
    [-25, 128],
  ];
  const page = await openPage(t, browser, `${server.mapUrl}#view=globe`);
  const flip = (name) => page.getByRole('switch', { name }).click();
  const canvas = page.locator('#view-globe canvas');
  assert.deepEqual(await canvas.evaluate(({ width, height }) => ({ width, height })), DESKTOP.viewport);
  await untilAt(page.locator('#view-globe .marker'), onGlobe(0, 0));
  await shows(page.locator('.world-label'), /1 player/);

  await page.clock.setFixedTime('2026-03-20T00:00:00Z');
  await flip('Clouds');
  await untilColour(page, onGlobe(...sahara), (colour) => Math.max(...colour) < 80);
  await page.clock.setFixedTime('2026-03-20T12:00:00Z');
  await flip('Relief'); // any switch has it drawn again
  await untilColour(page, onGlobe(...sahara), isSandy);
  await untilColour(page, onGlobe(...congo), isGreen);
  await untilColour(page, onGlobe(...atlantic), isBlue);

  await flip('Day and night');
  await flip('Flat map');
  await untilColour(page, onFlatMap(...outback), isSandy);
  await untilColour(page, onFlatMap(...atlantic), isBlue);
  await untilAt(page.locator('#view-globe .marker'), onFlatMap(0, 0));

  await page.locator('.world-label').click();
  await page.locator('#view-3d .player', { hasText: 'Pilot' }).waitFor();
}

test('the scenes of the map', async (t) => {
  const town = join(scratchFolder(t), 'town.osm');
  writeFileSync(town, osmFile([TOWER], 120));
  const world = await terrainWorld(t, 120, () => PLAIN_ELEVATION_M, ['--osm', town]);
  configure(world, { view_distance: 2, trees: false });
  const server = await serve(t, world);
  const shared = { server, browser: await launchBrowser(t), bot: await joinBot(t, server, 'Pilot') };
  await t.test('in 3D a building, an edit and a player stand where they are', (sub) => showsTheCity(shared, sub));
  await t.test('the globe has the continents, the night and this world in place', (sub) => showsTheEarth(shared, sub));
});

// The almanac's solstices and March equinox of 2024, and its equation of time on those days.
test('the sun stands where the almanac has it', () => {
  const almanac = [
    { time: '2024-03-20T03:06Z', lat: 0, minutesFast: -7.4 },
    { time: '2024-06-20T20:51Z', lat: 23.44, minutesFast: -1.8 },
    { time: '2024-12-21T09:20Z', lat: -23.44, minutesFast: 1.8 },
  ];
  for (const { time, lat, minutesFast } of almanac) {
    const date = new Date(time);
    const lon = (720 - 60 * date.getUTCHours() - date.getUTCMinutes() - minutesFast) / 4;
    const sun = sunOverhead(date);
    assert.ok(Math.abs(sun.lat - lat) < 0.02 && Math.abs(sun.lon - lon) < 0.1, `${time}: ${JSON.stringify(sun)}`);
  }
});
