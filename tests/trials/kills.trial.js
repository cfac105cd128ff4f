// kill -9 at random moments. ROUNDS and SEED choose how many, and which.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { join as joinGame, offset } from '../e2e/strict/player.js';
import { scratchFolder } from '../e2e/support/files.js';
import { report, Run, succeed } from '../e2e/support/program.js';
import { hashOfSave, regionNames } from '../e2e/support/regions.js';
import { blockIn, savedChunks } from '../e2e/support/saves.js';
import { serve } from '../e2e/support/server.js';
import { configure, latLonOf, terrainWorld } from '../e2e/support/worlds.js';
import { followWrites, killSomewhere, measure, random } from './support/moments.js';

const ROUNDS = Number(process.env.ROUNDS ?? 200);
const RADIUS = 160;
const HOUSES = 400;
const RAISED_M = 5;
const MOST_EDITS_IN_ROUND = 60;

// All houses of an edition are as tall, so a mixture of two shows.
function writeTown(path, edition) {
  const corner = (x, z) => `${latLonOf(x, z).split(',').reverse()},${6 + (edition % 7)}`;
  const house = (_, i) => {
    const [x, z] = [(i % 20) * 7 - 150, Math.floor(i / 20) * 7 + 10];
    const ring = [corner(x, z), corner(x + 6, z), corner(x + 6, z + 6), corner(x, z + 6), corner(x, z)].join(' ');
    return `<Placemark><name>House ${i}</name><Polygon><extrude>1</extrude><altitudeMode>relativeToGround</altitudeMode>
<outerBoundaryIs><LinearRing><coordinates>${ring}</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>`;
  };
  writeFileSync(path, `<kml><Document>${Array.from({ length: HOUSES }, house).join('\n')}</Document></kml>`);
}

const query = (folder, sql) =>
  JSON.parse(execFileSync('sqlite3', ['-json', join(folder, 'store.sqlite'), sql], { maxBuffer: 1e8 }).toString() || '[]');

const isTuned = (folder) =>
  query(folder, `SELECT up FROM model_tunings t JOIN models m ON m.id = model JOIN model_files f ON f.id = file
    WHERE f.path GLOB '/*' AND t.seat IS NOT NULL`)[0]?.up === RAISED_M;

// Two blocks that no other edit has, across the edge of a chunk.
const placeOfEdit = (n) => ({
  x: (n % 5) * 64 - 129,
  y: 120 + Math.floor(n / 400),
  z: (Math.floor(n / 5) % 5) * 64 - 128 + (Math.floor(n / 25) % 16),
});

async function buildFromConsole(server, edits) {
  for (;;) {
    const at = placeOfEdit(edits.tried++);
    await server.type(`fill ${at.x} ${at.y} ${at.z} ${at.x + 1} ${at.y} ${at.z} gold_block`, /2 blocks/);
    edits.filled.push(at, offset(at, { x: 1 }));
    edits.onAcknowledged();
    if (random() < 0.1) server.child.stdin.write('save-all\n');
  }
}

// A block whose change was not acknowledged may be either way, and is forgotten.
async function buildInGame(player, edits) {
  for (const { at, name } of edits.clicked.values()) assert.equal(player.blockAt(at).name, name, JSON.stringify(at));
  for (;;) {
    const step = Math.floor(random() * 10);
    const at = offset(player.feet, { x: (step % 5) - 2, z: step < 5 ? -2 : 2 });
    const name = player.blockAt(at).name === 'air' ? 'bricks' : 'air';
    edits.clicked.delete(step);
    await (name === 'air' ? player.dig(at) : player.place(name, at));
    assert.equal(player.blockAt(at).name, name);
    edits.clicked.set(step, { at, name });
    edits.clicks++;
  }
}

// After some edits it is killed: at once, at its next write to the save, or at some write while it stops.
async function killServer(t, folder, edits) {
  const server = await serve(t, folder);
  server.child.stdin.on('error', () => {});
  const player = random() < 0.25 && (await joinGame(t, server, { name: 'Builder' }));
  let left = random() * MOST_EDITS_IN_ROUND;
  const hasBuilt = new Promise((resolve) => (edits.onAcknowledged = () => --left < 0 && resolve()));
  let isEnding = false;
  const builders = Promise.all(
    [buildFromConsole(server, edits), player && buildInGame(player, edits)].map((work) =>
      Promise.resolve(work).catch((failure) => {
        if (!isEnding) throw failure;
      }),
    ),
  );
  await Promise.race([hasBuilt, builders]);
  isEnding = true;
  const way = Math.floor(random() * 3);
  if (way > 0) {
    let writes = random() * 6;
    followWrites(server, folder, (path) => path.startsWith('world/') && --writes < 0 && server.child.kill('SIGKILL'));
    if (way === 2) server.child.kill('SIGINT');
    await server.closed;
  }
  await pause(random() * 3);
  await server.kill();
  if (player) await player.leave().catch(() => {});
  await builders;
  return server;
}

// It looks at a copy, so that the next round finds the world just as the kill left it. Returns what was under way.
async function inspect(folder, edits) {
  const copy = `${folder}-copy`;
  rmSync(copy, { recursive: true, force: true });
  cpSync(folder, copy, { recursive: true, filter: (path) => !path.endsWith('.sock') });
  const amidRegion = regionNames(copy).some((name) => !name.endsWith('.mca'));
  assert.deepEqual((await report(['check', copy])).problems, []);
  hashOfSave(copy);

  const stored = new Set(query(copy, "SELECT min_x || ' ' || min_y || ' ' || min_z AS at FROM edits").map(({ at }) => at));
  assert.deepEqual(edits.filled.filter(({ x, y, z }) => !stored.has(`${x} ${y} ${z}`)), [], 'lost edits');
  const files = query(copy, `SELECT substr(path, 1, 1) AS state, count(*) AS houses, count(DISTINCT height) AS editions
    FROM model_files f JOIN models ON file = f.id JOIN model_summaries s ON s.id = models.id GROUP BY 1 ORDER BY 1`);
  assert.deepEqual(files.find(({ state }) => state === '/'), { state: '/', houses: HOUSES, editions: 1 });
  const beforeTuning = !isTuned(copy);
  if (beforeTuning) await succeed(['prewarm', copy, '--radius', 1]);
  assert.ok(isTuned(copy));
  return { amidRegion, amidImport: files.length > 1, beforeTuning };
}

async function assertSaved(folder, places) {
  const byChunk = Map.groupBy(places, ({ x, z }) => `${x >> 4} ${z >> 4}`);
  const chunks = await savedChunks(folder, [...byChunk.values()].map(([first]) => first));
  const missing = [...byChunk.values()].flatMap((group, i) => group.filter((at) => blockIn(chunks[i], at)?.name !== 'gold_block'));
  assert.deepEqual(missing, []);
}

test(`${ROUNDS} kills lose no edit and tear no file`, async (t) => {
  const folder = await terrainWorld(t, RADIUS, (x, z) => 30 + x / 20 + z / 30);
  configure(folder, { view_distance: 3 });
  const town = join(scratchFolder(t), 'town.kml');
  const [importing, warming] = [['import', folder, town], ['prewarm', folder, '--radius', RADIUS, '--force']];
  let edition = 0;
  writeTown(town, edition);
  await succeed(importing);
  await succeed(['models', folder, 'raise', 'House 7', RAISED_M]);
  await succeed(warming);
  const work = { idle: await measure(folder, ['--version']) };
  for (const args of [importing, warming]) work[args[0]] = await measure(folder, args);

  const edits = { tried: 0, filled: [], clicked: new Map(), clicks: 0 };
  const killCommand = async (args) => {
    const run = new Run(args);
    await killSomewhere(run, folder, work[args[0]], work.idle);
    return run;
  };
  const rounds = Object.entries({
    serving: () => killServer(t, folder, edits),
    importing() {
      if (random() < 0.7) writeTown(town, ++edition);
      return killCommand(importing);
    },
    prewarming() {
      if (random() < 0.3) rmSync(join(folder, 'cache'), { recursive: true, force: true });
      return killCommand(warming);
    },
  });
  const seen = { serving: 0, importing: 0, prewarming: 0, tooLate: 0, amidRegion: 0, amidImport: 0, beforeTuning: 0 };
  for (let round = 0; round < ROUNDS; ) {
    const [kind, play] = rounds[round % rounds.length];
    const run = await play();
    assert.doesNotMatch(run.stderr, /damaged|error/i);
    assert.ok(run.signal === 'SIGKILL' || run.status === 0, run.output);
    seen[run.signal ? kind : 'tooLate']++;
    if (!run.signal) continue;
    round++;
    const { amidRegion, amidImport, beforeTuning } = await inspect(folder, edits);
    const found = kind === 'importing' ? { amidImport, beforeTuning } : { amidRegion };
    for (const [what, isSo] of Object.entries(found)) seen[what] += isSo;
  }

  assert.equal((await report(importing)).buildings, HOUSES);
  const rest = warming.slice(0, -1);
  await succeed(rest);
  await assertSaved(folder, edits.filled);
  assert.deepEqual(readdirSync(join(folder, 'world/region')).filter((name) => !name.endsWith('.mca')), []);
  assert.deepEqual(query(folder, 'SELECT count(*) AS n FROM models'), [{ n: HOUSES }]);
  cpSync(folder, `${folder}-anew`, { recursive: true, filter: (path) => !/\/(cache|region)$|\.sock$/.test(path) });
  await succeed(rest.with(1, `${folder}-anew`));
  assert.equal(hashOfSave(folder), hashOfSave(`${folder}-anew`));
  t.diagnostic(JSON.stringify({ ...seen, fills: edits.filled.length / 2, clicks: edits.clicks, work }));
});
