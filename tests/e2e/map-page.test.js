// The flat map and the admin's panel in Chromium.
import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { Vec3 } from 'vec3';
import { joinBot } from './support/bots.js';
import { colourAt, DESKTOP, launchBrowser, openPage, PHONE, settled, shows, untilAt } from './support/browser.js';
import { scratchFolder } from './support/files.js';
import { ask, askAsAdmin, get } from './support/map-api.js';
import { box, osmFile } from './support/osm.js';
import { HOST, serve } from './support/server.js';
import { until } from './support/wait.js';
import { listen, proxyUnder } from './support/web-servers.js';
import { configure, latLonOf, makeWorld, PLAIN_ELEVATION_M, terrainWorld } from './support/worlds.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const BUILDINGS = [
  { name: MARKUP, x: 60, z: 40, height: 12 },
  { name: 'Harbour Office', x: -80, z: 60, height: 20 },
  { name: 'Harbour Tower', x: -80, z: 120, height: 30 },
];
const MIDDLE = { x: DESKTOP.viewport.width / 2, y: DESKTOP.viewport.height / 2 };

// Each is 20 blocks square around its x and z.
function buildingsFile(t) {
  const ways = BUILDINGS.map(({ name, x, z, height }) => ({
    tags: { building: 'office', name, height: String(height) },
    points: box(x - 9.5, z - 9.5, x + 10.5, z + 10.5),
  }));
  const path = join(scratchFolder(t), 'town.osm');
  writeFileSync(path, osmFile(ways, 150));
  return path;
}

// The fragment that puts the middle of a column in the middle of the window.
const viewOf = (x, z, zoom) => `#at=${latLonOf(x, z)}&zoom=${zoom}`;
const button = (page, name) => page.getByRole('button', { name, exact: true });
const isRed = ([red, green, blue]) => red > 2 * green && red > 2 * blue;

async function lookAt(page, x, z, zoom) {
  const url = new URL(viewOf(x, z, zoom), page.url());
  await page.goto(url.href);
  await settled(page);
}

// What a press of the button puts on the clipboard, as pasting gives it back.
async function copiedBy(page, name) {
  await button(page, name).click();
  const search = page.getByRole('combobox');
  await search.press('Control+A');
  await search.press('Control+V');
  const pasted = await search.inputValue();
  await search.clear();
  await search.blur();
  return pasted;
}

async function fly(bot, x, z) {
  bot.creative.startFlying();
  await bot.creative.flyTo(new Vec3(x, bot.entity.position.y, z));
}

async function showsPlayers({ page, bot }) {
  await lookAt(page, 0, 0, 3);
  const marker = page.locator('.player', { hasText: 'Pilot' });
  await fly(bot, 4.5, 0.5);
  await untilAt(marker, { x: MIDDLE.x + 32, y: MIDDLE.y });
  await fly(bot, 4.5, -5.5);
  await untilAt(marker, { x: MIDDLE.x + 32, y: MIDDLE.y - 48 });

  await bot.lookAt(bot.entity.position.offset(50, 1.6, 0), true);
  const turn = () => marker.locator('.heading').evaluate(({ style }) => (parseFloat(style.rotate) + 720) % 360);
  await until(async () => Math.abs((await turn()) - 90) < 2, 'the marker to point east');

  await page.getByRole('button', { name: /^Players/ }).click();
  await page.getByRole('button', { name: /Pilot x 4, y \d+, z -6/ }).click();
  await fly(bot, -2.5, 0.5);
  await until(() => page.url().includes(`at=${latLonOf(-3, 0).slice(0, 9)}`), 'the view to follow');
  await untilAt(marker, MIDDLE);
  await page.getByRole('application').press('ArrowLeft');
  await page.getByText('Following Pilot').waitFor({ state: 'hidden' });
}

async function showsEdits({ page, bot, server }) {
  const ground = bot.blockAt(bot.entity.position.offset(0, -1, 3));
  await lookAt(page, ground.position.x, ground.position.z, 5);
  assert.ok(!isRed(await colourAt(page, MIDDLE)));
  const sample = ground.position.offset(0, 0, -5);
  const corner = sample.toArray().join(' ');
  await server.type(`fill ${corner} ${corner} red_concrete`, /1 block/);
  await bot.until(() => bot.blockAt(sample).name === 'red_concrete', 'a block to pick');
  bot._client.write('pick_item_from_block', { position: sample, includeData: false });
  await bot.until(() => bot.heldItem?.name === 'red_concrete', 'the picked block');
  await bot.placeBlock(ground, new Vec3(0, 1, 0));
  await until(async () => isRed(await colourAt(page, { x: MIDDLE.x - 13, y: MIDDLE.y - 13 })), 'the red block');
  assert.ok(isRed(await colourAt(page, { x: MIDDLE.x + 13, y: MIDDLE.y + 13 })));
  for (const offset of [-19, 19]) {
    assert.ok(!isRed(await colourAt(page, { x: MIDDLE.x + offset, y: MIDDLE.y })));
    assert.ok(!isRed(await colourAt(page, { x: MIDDLE.x, y: MIDDLE.y + offset })));
  }
}

async function describesPlaces({ page, bot }) {
  await lookAt(page, 0, 0, 1);
  await page.mouse.click(MIDDLE.x + 2 * 60, MIDDLE.y + 2 * 40);
  const card = page.locator('#place');
  await shows(card, /x 60, y \d+, z 40\s+Elevation\s+10 m\s+Height\s+1[123] m above the ground/);
  assert.equal(await card.getByRole('heading').innerText(), MARKUP);

  await page.getByRole('combobox').fill('onerror');
  await shows(page.getByRole('option'), /^<img src=x onerror=alert\(1\)>/);
  assert.equal(await page.locator('img[src=x]').count(), 0);
  await page.getByRole('combobox').blur();

  await page.mouse.click(MIDDLE.x + 2 * 20, MIDDLE.y - 2 * 30);
  await shows(card, /x 20, y \d+, z -30[^]*\/goto/);
  bot.chat(await copiedBy(page, 'Copy the command'));
  await bot.until(() => Math.hypot(bot.entity.position.x - 20.5, bot.entity.position.z + 29.5) < 1, 'the bot to go');
  await page.keyboard.press('Escape');
  await card.waitFor({ state: 'hidden' });
}

async function searches({ page }) {
  await page.keyboard.press('/');
  await page.keyboard.type('harbour');
  const [second] = await shows(page.getByRole('option').nth(1), /Harbour \w+/);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await shows(page.locator('#place'), new RegExp(`^${second}`));
  await page.getByRole('application').press('Enter');
  const { x, z } = BUILDINGS.find(({ name }) => name === second);
  const [, foundX, foundZ] = await shows(page.locator('#place'), /x (-?\d+), y \d+, z (-?\d+)/);
  assert.ok(Math.abs(foundX - x) <= 11 && Math.abs(foundZ - z) <= 11, `${foundX}, ${foundZ} is at ${second}`);

  await page.getByRole('combobox').fill(latLonOf(33, -77));
  await page.keyboard.press('Enter');
  await shows(page.locator('#place'), /x 33, y \d+, z -77/);
  await page.getByRole('combobox').fill('Atlantis');
  await page.getByText('Nothing in this world matches “Atlantis”.').waitFor();
  await page.getByRole('combobox').blur();
  await page.keyboard.press('Escape');
}

async function measures({ page }) {
  await lookAt(page, 0, 0, 1);
  assert.equal(await page.locator('#scale').innerText(), '50 m');
  assert.equal((await page.locator('#scale').boundingBox()).width, 100);
  await button(page, 'Measure a distance').click();
  await page.mouse.click(400, 400);
  await page.mouse.click(460, 480);
  await shows(page.locator('#tool'), /^50 m · 50 blocks/);
  await page.mouse.click(460, 280);
  await shows(page.locator('#tool'), /^150 m · 150 blocks/);
  await page.keyboard.press('Backspace');
  await shows(page.locator('#tool'), /^50 m/);
  await button(page, 'Done').click();
  assert.equal(await page.locator('.measure-stop').count(), 0);
  assert.ok(await page.locator('#place').isHidden());
}

async function sharesTheView({ page, browser }, t) {
  await lookAt(page, 30, -20, 2);
  await button(page, 'Layers').click();
  await page.locator('#base-layers label', { hasText: 'Height' }).click();
  await page.getByRole('switch', { name: /Contours/ }).check();
  await page.mouse.click(MIDDLE.x - 40, MIDDLE.y + 80);
  const link = await copiedBy(page, 'Copy a link to this view');
  assert.doesNotMatch(link, /token/);

  const friend = await openPage(t, browser, link);
  await shows(friend.locator('#place'), /x 20, y \d+, z 0\s/);
  await untilAt(friend.locator('.pinned-block'), { x: MIDDLE.x - 40, y: MIDDLE.y + 80 });
  await shows(friend.locator('#legend'), /^Height[^]* m/);
  await button(friend, 'Layers').click();
  assert.ok(await friend.getByRole('switch', { name: /Contours/ }).isChecked());
  assert.equal(await button(friend, 'Admin').count(), 0);

  await friend.goto(new URL('#at=north,1e999&zoom=&layer=../x&overlays=,,&pin=91,0&view=x&follow=<b>', link).href);
  await friend.getByText('Waiting for <b>').waitFor();
  await until(() => /#at=[-\d.,]+&zoom=2&follow=%3Cb%3E$/.test(friend.url()), 'a tidy address');
}

async function keepsTheToken({ page, server }) {
  await page.getByRole('region', { name: 'Admin' }).waitFor();
  assert.ok(!page.url().includes(server.token));
  const { entries } = await (await page.context().newCDPSession(page)).send('Page.getNavigationHistory');
  assert.ok(entries.every(({ url }) => !url.includes(server.token)));
  await page.reload();
  await shows(page.locator('#status-facts'), /Memory\s+[\d.]+ [MG]B/);
}

async function teleports({ page, bot }) {
  await lookAt(page, 0, 0, 1);
  await button(page, 'Admin').click();
  await button(page, 'Teleport Pilot').click();
  await page.mouse.click(MIDDLE.x - 2 * 45, MIDDLE.y - 2 * 70);
  await bot.until(() => Math.hypot(bot.entity.position.x + 44.5, bot.entity.position.z + 69.5) < 1, 'the teleport');
  await untilAt(page.locator('.player'), { x: MIDDLE.x - 90, y: MIDDLE.y - 140 });
}

async function prewarms({ page, world }) {
  const region = join(world, 'world/region/r.1.-2.mca');
  assert.ok(!existsSync(region));
  await lookAt(page, 560, -560, 0);
  await button(page, 'Box').click();
  await page.mouse.move(MIDDLE.x - 24, MIDDLE.y - 24);
  await page.mouse.down();
  await page.mouse.move(MIDDLE.x + 24, MIDDLE.y + 24, { steps: 3 });
  await page.mouse.up();
  // Blocks 536 to 584 lie in four chunks.
  await shows(page.locator('#estimate'), /49 m × 49 m\s+Chunks\s+16\s+Disk\s+about [\d.]+ [kM]B[^]*Time\s+about \d+ s/);
  await button(page, 'Pre-warm').click();
  await shows(page.locator('.job').first(), /Done\s+16 chunks/);
  assert.ok(existsSync(region));
}

async function steersJobs({ page }) {
  await button(page, 'Show the whole world').click();
  await button(page, 'In view').click();
  await button(page, 'Pre-warm').click();
  await button(page, 'Pause').click();
  const job = page.locator('.job').first();
  await shows(job, /Paused/);
  await page.getByText(/Pre-warm paused · \d+%/).waitFor();
  await button(page, 'Resume').click();
  await shows(job, /Running|Waiting/);
  await job.getByRole('button', { name: 'Cancel' }).click();
  await shows(job, /Cancelled/);
  await page.locator('.job-area').waitFor({ state: 'detached' });
}

async function designs({ page, bot, server }) {
  const pixelOf = (x, z) => ({ x: MIDDLE.x + 4 * x, y: MIDDLE.y + 4 * z });
  const click = (x, z) => page.mouse.click(pixelOf(x, z).x, pixelOf(x, z).y);
  const point = (name) => page.locator('.control-point', { hasText: name });
  const stored = async () => (await get(server, 'api/design')).json.points;
  const enter = async (label, text) => {
    await page.getByLabel(label).fill(text);
    await page.keyboard.press('Enter');
  };
  await lookAt(page, 0, 0, 2);
  await button(page, 'Design').click();
  await button(page, 'Draw a path').click();
  await click(-20, -30);
  await click(0, -30);
  await button(page, 'Done').click();
  await shows(page.locator('#point'), /^Point 2.*To Point 1\s+20 m, level/s);
  // A dam 5 m high with a top 6 m wide and sides of 35°: a prism, and half a cone at each end.
  const foot = 3 + 5 / Math.tan((35 * Math.PI) / 180);
  const volume = 20 * 5 * (3 + foot) + (Math.PI * 5 * (9 + 3 * foot + foot ** 2)) / 3;
  const [, fill] = await shows(page.locator('#volumes'), /cut 0 m³, fill (\d,\d+) m³/);
  assert.ok(Math.abs(fill.replace(',', '') / volume - 1) < 0.02, fill);
  const profile = 'Over 20 m: natural ground from 10 to 10 m, designed from 15 to 15 m';
  await page.getByRole('img', { name: profile }).waitFor();

  await point('Point 2').hover();
  await page.mouse.down();
  await page.mouse.move(pixelOf(10, -20).x, pixelOf(10, -20).y, { steps: 2 });
  await page.mouse.up();
  await enter('Height, m', '8');
  await point('Point 2 · 18 m').waitFor();
  const [, moved] = await stored();
  assert.deepEqual([moved.x, moved.z, moved.elevation_m, moved.links], [10.5, -19.5, 18, [1]]);
  const topY = 62 + 18;
  await bot.until(() => bot.blockAt(new Vec3(10, topY, -20))?.boundingBox === 'block', 'the dam in the game');

  await point('Point 2').press('Delete');
  await point('Point 2').waitFor({ state: 'detached' });
  await button(page, 'Undo').click();
  await untilAt(point('Point 2'), pixelOf(10, -20));

  await askAsAdmin(server, 'design', { orders: [{ do: 'change', id: 1, name: MARKUP, x: -9.5, z: -39.5 }] });
  await untilAt(point(MARKUP), pixelOf(-10, -40));

  const counted = (count) => until(async () => (await stored()).length === count, `${count} points`);
  await button(page, 'Draw a path').click();
  for (const x of [-20, -10]) await click(x, 20);
  await counted(4);
  await button(page, 'Undo').click();
  await counted(3);
  await click(0, 20);
  await counted(4);
  const [before, after] = (await stored()).slice(2);
  assert.deepEqual(after.links, [before.id], 'after an undo the path goes on from the point before');
  await button(page, 'Done').click();
  await page.getByRole('switch', { name: 'main' }).click();
  await shows(page.locator('#volumes'), /fill 0 m³/);
}

async function showsPoles({ page, server }) {
  const report = (more) =>
    ask(server, `api/gps/report?token=${server.token}&id=Ann&location=${latLonOf(10, 20)}${more}`);
  await lookAt(page, 0, 0, 2);
  await report(`&timestamp=${Math.floor(Date.now() / 1000) - 610}`);
  await shows(page.locator('.gps-pole.stale'), /^Ann: stale, 1\d min old$/);
  await report('');
  await shows(page.locator('.gps-pole:not(.stale)'), /^Ann$/);
  await untilAt(page.locator('.leaflet-marker-icon:has(.gps-pole)'), { x: MIDDLE.x + 40, y: MIDDLE.y + 80 });
}

async function worksOnAPhone({ browser, server }, t) {
  const page = await openPage(t, browser, `${server.mapUrl}${viewOf(0, 0, 0)}&token=${server.token}`, PHONE);
  await button(page, 'Lasso').tap();
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', { x: 100, y: 200 });
  await touch('touchMove', { x: 260, y: 200 });
  await touch('touchMove', { x: 100, y: 360 });
  await touch('touchEnd');
  // Half of 10 × 10 chunks, and those that the sides cut.
  const [, chunks] = await shows(page.locator('#estimate'), /161 m × 161 m\s+Chunks\s+(\d+)/);
  assert.ok(chunks >= 55 && chunks <= 80, `${chunks} chunks`);
  // Chromium may take a tap after a swipe for the end of its fling, and then makes no click of it.
  const tapUntil = (tap, locator, state) =>
    until(async () => {
      await tap();
      return locator.waitFor({ state, timeout: 5000 }).then(
        () => true,
        () => false,
      );
    }, 'a tap to count');
  await tapUntil(() => button(page, 'Lock').tap(), button(page, 'Lock'), 'hidden');
  await tapUntil(() => page.touchscreen.tap(195, 390 - 50), page.locator('#place'), 'visible');
  await shows(page.locator('#place'), /x 0, y \d+, z -50/);
  for (const part of await page.locator('#controls .card:visible').all()) {
    const { x, width } = await part.boundingBox();
    assert.ok(x >= 0 && x + width <= PHONE.viewport.width);
  }
}

async function outlastsAProxy({ browser, server }, t) {
  const proxy = await proxyUnder(t, '/games/map/', server.mapUrl);
  const tolerate = /status of 502|ERR_INCOMPLETE_CHUNKED_ENCODING/;
  const page = await openPage(t, browser, proxy.url + viewOf(-20, 20, 4), { tolerate });
  await button(page, 'Got it').click();
  await page.locator('.player').waitFor({ state: 'attached' });
  assert.ok(!isRed(await colourAt(page, MIDDLE)));

  proxy.isDown = true;
  proxy.closeAllConnections();
  await page.getByText('The connection is lost').waitFor();
  await server.type('fill -20 120 20 -20 120 20 red_concrete', /1 block/);
  proxy.isDown = false;
  await until(async () => isRed(await colourAt(page, MIDDLE)), 'the edit that was missed');
  assert.ok(await page.getByText('The connection is lost').isHidden());

  await page.reload();
  await settled(page);
  assert.ok(await button(page, 'Got it').isHidden());
}

async function refusesAWrongToken({ browser, server }, t) {
  const page = await openPage(t, browser, `${server.mapUrl}${viewOf(0, 0, 2)}&token=stale`, { tolerate: /of 401/ });
  await shows(page.locator('#notice'), /The admin link is not valid/);
  assert.equal(await button(page, 'Admin').count(), 0);
}

// Red north of the equator and green east of Greenwich.
function answerWithQuadrant(request, response) {
  const [zoom, x, y] = request.url.match(/\d+/g).map(Number);
  const colour = [y < 2 ** zoom / 2 ? 255 : 0, x >= 2 ** zoom / 2 ? 255 : 0, 0, 255];
  response.end(PNG.sync.write({ width: 1, height: 1, data: Buffer.from(colour) }));
}

async function turnsWithTheWorld({ browser }, t) {
  const background = await listen(t, answerWithQuadrant);
  const world = await makeWorld(t, ['--at', '0,0', '--border', 30, '--rotate', 30, '--osm', buildingsFile(t)]);
  configure(world, { background: `${background.origin}/{z}/{x}/{y}.png`, background_credit: '<i>Quadrants</i>' });
  const server = await serve(t, world);
  const page = await openPage(t, browser, `${server.mapUrl}#at=0,0&zoom=0`, { otherOrigins: [background.origin] });
  await page.getByRole('img', { name: 'North is 30° to the left' }).waitFor();
  await shows(page.locator('#credits'), /OpenStreetMap.*<i>Quadrants<\/i>/);

  const atBearing = (degrees) => {
    const radians = ((degrees - 30) * Math.PI) / 180;
    return colourAt(page, { x: MIDDLE.x + 200 * Math.sin(radians), y: MIDDLE.y - 200 * Math.cos(radians) });
  };
  const expected = { 1: '255,255,0', 89: '255,255,0', 91: '0,255,0', 181: '0,0,0', 359: '255,0,0' };
  for (const [bearing, colour] of Object.entries(expected)) {
    await until(async () => String(await atBearing(bearing)) === colour, `${colour} at a bearing of ${bearing}`);
  }

  await button(page, 'About').click();
  assert.equal(await copiedBy(page, 'Copy the address'), `${HOST}:${server.port}`);
}

test('the map in a browser', async (t) => {
  const world = await terrainWorld(t, 1500, () => PLAIN_ELEVATION_M, ['--osm', buildingsFile(t)]);
  configure(world, { view_distance: 2 });
  const server = await serve(t, world);
  const browser = await launchBrowser(t);
  const bot = await joinBot(t, server, 'Pilot');
  // The page may still ask for the profile of a point that has just been removed.
  const tolerate = /status of 400 .*design\/profile\?through=/;
  const page = await openPage(t, browser, `${server.mapUrl}#token=${server.token}`, { tolerate });
  const checks = {
    'the admin link unlocks the panel, and its token leaves the address and the history': keepsTheToken,
    'an area drawn with the mouse is estimated and pre-warmed': prewarms,
    'a job is paused, resumed and cancelled': steersJobs,
    'a marker moves and turns with its player, who can be followed': showsPlayers,
    'a placed block appears in its own square': showsEdits,
    'a click describes a place, markup stays text, and the copied command leads there': describesPlaces,
    'names and positions are found with the keyboard': searches,
    'the scale bar and the ruler give true distances': measures,
    'a shared link restores the view, and nonsense in one is ignored': sharesTheView,
    'a click teleports a player': teleports,
    'a finger draws an area and picks a place on a phone': worksOnAPhone,
    'it works under a sub-path, and catches up after a lost connection': outlastsAProxy,
    'a GPS pole stands at its fix, and says when that is stale': showsPoles,
    'a dam is drawn, dragged, raised, measured and taken back, in step with the server': designs,
    'a wrong token is refused with a reason': refusesAWrongToken,
    'the north arrow and the background map turn with the world': turnsWithTheWorld,
  };
  for (const [name, check] of Object.entries(checks)) {
    await t.test(name, (subtest) => check({ world, server, browser, bot, page }, subtest));
  }
});
