import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HOUSE_HEIGHT_M, HOUSES, PLATEAU_M, Village } from './services/village.js';
import { joinBot } from './support/bots.js';
import { scratchFolder } from './support/files.js';
import { askAsAdmin, statusOf } from './support/map-api.js';
import { newVillage, seenBy, standIns, villageWorld } from './support/open-data.js';
import { report } from './support/program.js';
import { blockIn, savedBlockNames, savedChunks } from './support/saves.js';
import { serve } from './support/server.js';
import { until } from './support/wait.js';

const GROUND_Y = 62 + PLATEAU_M;
const SURVEY_RISE_M = 4;

// Its centre lies between two columns of tiles. Those to the west have a survey, which disagrees with the rest.
function halfSurveyedVillage(t) {
  const village = new Village(scratchFolder(t), -33.5, -22.5);
  village.survey = { box: [-23, -34, -22.500001, -33], zoom: 13, elevation: () => PLATEAU_M + SURVEY_RISE_M };
  return village;
}

function topOf(blockAt) {
  let y = GROUND_Y + 2 * HOUSE_HEIGHT_M;
  while (y > 0 && blockAt(y)?.boundingBox !== 'block') y--;
  return y;
}

test('after a fault of each kind, the data is right, and a survey blends into coarser heights', async (t) => {
  const village = Object.assign(halfSurveyedVillage(t), { canopy: () => 0 });
  const services = await standIns(t, [village]);
  const faults = [services.fault(/^overpass/, 'partial', { times: 1 })];
  const { folder, at, probe } = await villageWorld(t, village, { services, border: 128, timeout: 1 });
  const spoilt = { 'mapterhorn.com/13': 'html', 'mapterhorn.com/12': 'stall', worldcover: 'cut', dataforgood: 503 };
  for (const [service, kind] of Object.entries({ ...spoilt, '\\d.osm.pbf': 'cut' })) {
    faults.push(services.fault(new RegExp(service), kind, { times: 1 }));
  }

  await report(['prewarm', folder, '--bbox', `${at(-120, 100)},${at(120, 100)}`]);
  assert.deepEqual(
    faults.filter(({ hits }) => hits === 0),
    [],
  );
  const line = Array.from({ length: 240 }, (_, i) => ({ x: i - 120, z: 100 }));
  const chunks = await savedChunks(
    folder,
    line.filter(({ x }, i) => i === 0 || x % 16 === 0),
  );
  const tops = line.map(({ x, z }) => topOf((y) => blockIn(chunks[(x >> 4) - (-120 >> 4)], { x, y, z })));
  assert.deepEqual([tops[0], tops.at(-1)], [GROUND_Y + SURVEY_RISE_M, GROUND_Y]);
  const steps = line.filter((_, i) => i > 0 && tops[i] !== tops[i - 1]).map(({ x }) => x);
  assert.ok(steps.length === SURVEY_RISE_M && steps.at(-1) - steps[0] > 12, `the ground steps at x = ${steps}`);

  const house = await probe(...HOUSES.next);
  assert.deepEqual([house.osm, house.landcover, house.sources.canopy.values], ['way/2', 'grass', [0]]);
  assert.equal(services.asked(/^overpass/).length, 2, 'half an answer is no answer');
});

test('where no height tile exists is sea, and is asked about once', async (t) => {
  const { services, probe } = await villageWorld(t, newVillage(t, { reach: 0.005 }), { border: 13000 });
  const sea = await probe(12500, 0);
  assert.deepEqual([sea.kind, sea.elevation_m], ['water', 0]);
  assert.ok(sea.water_depth > 20, `${sea.water_depth} blocks deep`);
  const missing = services
    .asked(/mapterhorn/)
    .filter(({ status }) => status === 404)
    .map(({ url }) => url);
  assert.ok(missing.length > 0 && new Set(missing).size === missing.length, `${missing}`);
});

test('while services refuse, a player is told, and sees a stopgap that is replaced and never saved', async (t) => {
  const village = halfSurveyedVillage(t);
  village.survey.box[2] = -22;
  const services = await standIns(t, [village]);
  services.fault(/^overpass/, 'partial');
  const stall = services.fault(/\.osm\.pbf/, 'stall');
  const refusal = services.fault(/mapterhorn.com\/13/, 429, { retryAfter: 2 });
  const { folder } = await villageWorld(t, village, { services, border: 48 });
  const server = await serve(t, folder);
  const bot = await joinBot(t, server, 'Walker');
  let actionBar = '';
  bot._client.on('action_bar', ({ text }) => (actionBar += JSON.stringify(text)));
  bot.on('actionBar', (text) => (actionBar += text));
  const [x, z] = HOUSES.near;
  const seesTop = (y, what) => bot.until(() => topOf((at) => seenBy(bot, x, at, z)) === y, what);

  await seesTop(GROUND_Y, 'an empty plot on coarse ground');
  await bot.until(() => /Mapterhorn/.test(actionBar), 'word of the service');
  await server.logged(/Mapterhorn.*429/);
  // Its floor lies above the coarse ground, and below the surveyed one.
  const pit = { do: 'add', x: -12, z: -20, elevation_m: PLATEAU_M + 2, radius_m: 3, slope_deg: 60, mode: 'cut' };
  assert.equal((await askAsAdmin(server, 'design', { orders: [pit] })).status, 200);
  refusal.end();
  await seesTop(GROUND_Y + SURVEY_RISE_M, 'the surveyed ground');
  await bot.until(() => bot.entity.position.y > GROUND_Y + SURVEY_RISE_M, 'the player to be lifted out of it');
  await bot.until(() => topOf((y) => seenBy(bot, pit.x, y, pit.z)) === GROUND_Y + 2, 'the pit');
  await until(async () => (await statusOf(server)).queues.regions === 0, 'the regions to be dealt with');
  assert.deepEqual(await savedChunks(folder, [{ x, z }]), [undefined]);

  stall.end();
  const roof = { x, y: GROUND_Y + SURVEY_RISE_M + HOUSE_HEIGHT_M, z };
  await seesTop(roof.y, 'the house');
  await until(async () => (await statusOf(server)).regions_saved >= 4, 'the regions to be saved');
  assert.deepEqual(await savedBlockNames(folder, [roof]), [seenBy(bot, x, roof.y, z).name]);

  const tries = services.asked(/mapterhorn.com\/13/);
  for (const refused of tries.filter(({ status }) => status === 429)) {
    const next = tries.find(({ url, at }) => url === refused.url && at > refused.at);
    assert.ok(!next || next.at - refused.at >= 2000, `${refused.url} was asked for again during the pause`);
  }
});
