// Worlds of earlier releases must open, with nothing lost. The values are those that were typed to make them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Vec3 } from 'vec3';
import { joinBot, tryLogin } from './support/bots.js';
import { PROJECT, scratchFolder } from './support/files.js';
import { storedWorld } from './support/fixtures.js';
import { askAsAdmin, get } from './support/map-api.js';
import { report, succeed, terrablock } from './support/program.js';
import { serveWithAuth } from './support/session-service.js';
import { until } from './support/wait.js';

const GROUND = 112; // 50 m above the sea, which is at 62
const FEET = GROUND + 1;

const sql = (world, query) => execFileSync('sqlite3', [join(world, 'store.sqlite'), query], { encoding: 'utf8' }).trim();
const pick = (list, ...keys) => list.map((item) => keys.map((key) => item[key]));

async function command(bot, line, answer) {
  const from = bot.heard.length;
  bot.chat(`/${line}`);
  await bot.until(
    () => answer.test(bot.heard.slice(from).join('\n')),
    () => `${answer} after /${line}, in:\n${bot.heard.join('\n')}`,
  );
}

const blockAt = (bot, x, y, z) => bot.blockAt(new Vec3(x, y, z));
const sees = (bot, [x, y, z], name) =>
  bot.until(
    () => RegExp(name).test(blockAt(bot, x, y, z)?.name),
    () => `${name} at ${[x, y, z]}, not ${blockAt(bot, x, y, z)?.name}`,
  );

async function checkLists(t, server) {
  await server.type('op', /Alex.*4[^]*Kim.*2/);
  await server.type('whitelist list', /: Sam/);
  await server.type('banlist', /Rex.*dug up the lawn[^]*192\.0\.2\.7.*spam[^]*Max.*shouting/);
  assert.match((await tryLogin(t, server, 'Stranger')).farewell, /white/);
}

async function checkPlayers(server, alex) {
  assert.deepEqual(alex.entity.position.toArray(), [3.5, FEET, 2.5]);
  assert.deepEqual([alex.game.gameMode, alex.game.maxPlayers], ['creative', 7]);
  await alex.until(() => alex.heldItem?.name === 'lantern', 'the lantern in hand');
  assert.deepEqual([alex.quickBarSlot, alex.inventory.slots[36].name], [4, 'spruce_door']);
  await command(alex, 'speed', /\b2\b/);
  const players = await until(async () => (await askAsAdmin(server, 'players')).json.players[0], 'Alex on the map');
  assert.deepEqual(pick([players], 'name', 'yaw', 'hidden'), [['Alex', 90, true]]);
}

async function checkEdits(alex) {
  await sees(alex, [6, FEET, 4], 'gold_block');
  await sees(alex, [4, GROUND, 7], 'air');
  assert.equal(blockAt(alex, 6, FEET, 6).getSignText()[0], 'Grüße\nfrom "format"\n\none');
  for (const y of [FEET, FEET + 1]) assert.equal(blockAt(alex, 2, y, 4).getProperties().open, true);
  await sees(alex, [8, FEET, 2], 'air');
  await command(alex, `inspect 6 ${FEET} 4`, /2026-12-25.*Alex placed gold_block/);

  // The fill of lapis was undone. Before it came a /regen of half the bricks, and before that the bricks.
  await sees(alex, [-2, FEET, 10], 'air');
  await command(alex, 'undo', /regen/);
  await sees(alex, [-2, FEET, 10], '^bricks');
  await sees(alex, [1, FEET, 10], '^bricks');
  await command(alex, 'undo', /fill/);
  await sees(alex, [1, FEET, 10], 'air');
  await sees(alex, [4, FEET, 0], 'iron_block');
  await command(alex, 'rollback Sam all', /Sam/);
  await sees(alex, [4, FEET, 0], 'air');
  await command(alex, 'protect list', /Green: x 0 to 7, z 12 to 15/);
}

// The wall is 12 m long and 5 m high. It was put at 16,12, turned to run north, and moved 4 m east and 2 m up.
async function checkModels(world, server, alex) {
  const { models } = await report(['models', world]);
  assert.deepEqual(pick(models, 'number', 'name', 'id', 'kind', 'east_m', 'up_m', 'turn_deg'), [
    [1, 'wall.obj', null, 'model', 4, 2, 90],
    [2, 'Tower', 'tower-1', 'building', 0, 0, 0],
  ]);
  await sees(alex, [20, GROUND + 7, 8], 'red');
  await sees(alex, [12, GROUND + 5, 11], 'air');
  const { top_y: tower } = (await get(server, 'api/point?x=18&z=-23')).json;
  assert.ok([7, 8].includes(tower - GROUND), `the tower ends at ${tower}`);
  // Another turn makes the blocks anew, from the stored mesh and texture.
  await command(alex, 'model turn 90 1', /180/);
  await sees(alex, [25, GROUND + 7, 12], 'red');
  await sees(alex, [20, GROUND + 7, 8], 'air');
}

async function checkDesigns(server) {
  const state = async () => (await get(server, 'api/design')).json;
  const groundAt = async (x, z) => (await get(server, `api/point?x=${x}&z=${z}`)).json.ground_y - GROUND;
  const { designs, points, stamps } = await state();
  assert.deepEqual(pick(designs, 'name', 'on'), [['dam', true], ['hills', true], ['pit', false]]);
  assert.deepEqual(pick(points, 'name', 'design', 'x', 'z', 'elevation_m', 'radius_m', 'slope_deg', 'mode', 'links'), [
    ['North', 'dam', -22, 2, 54, 2, 60, 'fill', [2]],
    ['South', 'dam', -22, 10, 54, 2, 60, 'fill', [1]],
    ['Pit', 'pit', -8, 2, 47, 2, 60, 'cut', []],
  ]);
  assert.deepEqual(pick(stamps, 'design', 'heightmap', 'x', 'z', 'width_m'), [['hills', 'mound', -9, 21, 12]]);
  assert.deepEqual([await groundAt(-22, 6), await groundAt(-9, 21), await groundAt(-8, 2)], [4, 3, 0]);
  await server.type('design redo', /Redone: delete the design dam/);
  await until(async () => (await state()).points.length === 1, 'the dam to go');
}

async function checkToursAndJobs(server) {
  const { tours } = (await get(server, 'api/tours')).json;
  assert.deepEqual(pick(tours, 'name', 'speed', 'loop'), [['Round', 4, true]]);
  const eye = 130 + 1.62;
  assert.deepEqual(pick(tours[0].waypoints, 'x', 'y', 'z', 'yaw', 'pitch'), [
    [-10, eye, 5, 0, 30],
    [0, eye, 5, 45, 30],
    [10, eye, 5, 90, 30],
  ]);
  const jobs = async () => (await askAsAdmin(server, 'jobs')).json.jobs;
  const triangle = [[-30, -30], [30, -30], [0, 30]];
  assert.deepEqual(pick(await jobs(), 'id', 'state', 'force', 'polygon'), [
    [1, 'done', false, null],
    [2, 'paused', true, triangle],
    [3, 'paused', true, triangle],
  ]);
  await askAsAdmin(server, 'jobs/2/resume', '');
  await until(async () => (await jobs())[1].state === 'done', 'the job to end');
}

test('a world of format 1 opens with everything in it', async (t) => {
  const world = storedWorld(t, 1);
  const { ok, regions, chunks, edited_chunks: edited } = await report(['check', world]);
  assert.deepEqual([ok, regions, chunks, edited], [true, 4, 16, 2]);
  assert.equal((await report(['prewarm', world, '--radius', 32])).skipped, 16, 'saved chunks stay as saved');

  const server = await serveWithAuth(t, world);
  await checkLists(t, server);
  const alex = Object.assign(await joinBot(t, server, 'Alex'), { heard: [] });
  alex.on('messagestr', (text) => alex.heard.push(text));
  await checkPlayers(server, alex);
  await checkEdits(alex);

  const mill = (await get(server, 'api/point?x=-22&z=-22')).json;
  assert.ok(mill.name === 'Old Mill' && mill.top_y >= GROUND + 11, `as corrected: ${JSON.stringify(mill)}`);
  await sees(alex, [0, GROUND, -11], 'cobblestone');
  await checkModels(world, server, alex);
  await checkDesigns(server);
  await checkToursAndJobs(server);

  const sam = await joinBot(t, server, 'Sam');
  assert.deepEqual([sam.game.gameMode, ...sam.entity.position.toArray()], ['adventure', 2.5, FEET, 0.5]);
  alex.physicsEnabled = false;
  alex.chat('/warp café');
  await alex.until(() => alex.entity.position.equals(new Vec3(10, 130, 5)), 'the warp');
});

test('the present format has a fixture with the same tables, and a later one is refused', async (t) => {
  const world = join(scratchFolder(t), 'new');
  await succeed(['init', world, '--flat', '--size', 32]);
  const format = Number(sql(world, 'PRAGMA user_version'));
  assert.ok(existsSync(join(PROJECT, `tests/fixtures/format-${format}.tar.gz`)), 'see docs/compatibility.md');
  const columns = (folder) =>
    sql(folder, "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'").split('\n');
  const stored = columns(storedWorld(t, format));
  assert.deepEqual(columns(world).filter((column) => !stored.includes(column)), [], 'new columns need a new format');

  sql(world, `PRAGMA user_version = ${format + 1}`);
  const { status, stderr } = await terrablock(['models', world]);
  assert.equal(status, 1);
  assert.match(stderr, /use a newer Terrablock/);
});
