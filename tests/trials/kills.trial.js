// kill -9 at random moments. ROUNDS and SEED choose how many, and which.
import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { scratchFolder } from '../e2e/support/files.js';
import { report, Run, succeed } from '../e2e/support/program.js';
import { hashOfSave, regionNames } from '../e2e/support/regions.js';
import { savedBlockNames } from '../e2e/support/saves.js';
import { serve } from '../e2e/support/server.js';
import { latLonOf, terrainWorld } from '../e2e/support/worlds.js';

const ROUNDS = Number(process.env.ROUNDS ?? 200);
const RADIUS = 200;
const HOUSES = 900;
const EDIT_Y = 200;

let seed = Number(process.env.SEED ?? 1);
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

function townKml() {
  const corner = (x, z) => `${latLonOf(x, z).split(',').reverse()},9`;
  const house = (_, i) => {
    const [x, z] = [(i % 30) * 12 - 180, Math.floor(i / 30) * 12 - 180];
    const ring = [corner(x, z), corner(x + 8, z), corner(x + 8, z + 8), corner(x, z + 8), corner(x, z)].join(' ');
    return `<Placemark><name>${i}</name><Polygon><extrude>1</extrude><altitudeMode>relativeToGround</altitudeMode>
<outerBoundaryIs><LinearRing><coordinates>${ring}</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>`;
  };
  return `<kml><Document>${Array.from({ length: HOUSES }, house).join('\n')}</Document></kml>`;
}

// Returns whether it was still at work. The longest wait follows the time that the command takes.
async function killWithin(milliseconds, args) {
  const run = new Run(args);
  await Promise.race([pause(random() * milliseconds), run.closed]);
  run.child.kill('SIGKILL');
  await run.ended();
  assert.ok(run.signal || run.status === 0, run.output);
  return Boolean(run.signal);
}

async function killWhileBuilding(t, folder, edits) {
  const server = await serve(t, folder);
  const killed = pause(random() * 1500).then(() => server.kill());
  while (!server.killed) {
    const at = { x: (edits.tried % 37) * 10 - 180, y: EDIT_Y + Math.floor(edits.tried / 1369), z: (Math.floor(edits.tried / 37) % 37) * 10 - 180 };
    edits.tried++;
    const line = `fill ${at.x} ${at.y} ${at.z} ${at.x + 1} ${at.y} ${at.z} gold_block`;
    if (await server.type(line, /2 blocks/).catch(() => false)) edits.acknowledged.push(at);
    if (random() < 0.05 && !server.killed) server.child.stdin.write('save-all\n');
    await pause(5);
  }
  await killed;
  return true;
}

async function timed(args) {
  const start = performance.now();
  await succeed(args);
  return performance.now() - start;
}

test(`${ROUNDS} kills lose no edit and tear no file`, async (t) => {
  const folder = await terrainWorld(t, RADIUS, (x, z) => 30 + x / 20 + z / 30);
  const town = join(scratchFolder(t), 'town.kml');
  writeFileSync(town, townKml());
  const [importing, warming] = [['import', folder, town], ['prewarm', folder, '--radius', RADIUS]];
  const [importMs, warmMs] = [await timed(importing), await timed(warming)];
  const edits = { tried: 0, acknowledged: [] };
  const rounds = {
    serving: () => killWhileBuilding(t, folder, edits),
    importing: () => killWithin(importMs, importing),
    'pre-warming': () => killWithin(warmMs, [...warming, '--force']),
  };
  const kills = { serving: 0, importing: 0, 'pre-warming': 0 };
  for (let round = 0; round < ROUNDS; ) {
    const kind = Object.keys(rounds)[round % 3];
    if (await rounds[kind]()) [round, kills[kind]] = [round + 1, kills[kind] + 1];
    assert.deepEqual((await report(['check', folder])).problems, [], `after round ${round}`);
    hashOfSave(folder);
  }

  assert.equal((await report(importing)).buildings, HOUSES);
  await succeed(warming);
  assert.ok(edits.acknowledged.length > 0);
  assert.deepEqual(new Set(await savedBlockNames(folder, edits.acknowledged)), new Set(['gold_block']));
  assert.deepEqual(regionNames(folder).filter((name) => !name.endsWith('.mca')), []);
  cpSync(folder, `${folder}-anew`, { recursive: true, filter: (path) => !/\/(cache|region)$|\.sock$/.test(path) });
  await succeed(['prewarm', `${folder}-anew`, '--radius', RADIUS]);
  assert.equal(hashOfSave(folder), hashOfSave(`${folder}-anew`));
  t.diagnostic(`${JSON.stringify(kills)}; ${edits.acknowledged.length} acknowledged edits`);
});
