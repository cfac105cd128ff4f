import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { scratchFolder } from './support/files.js';
import { fails, report, succeed } from './support/program.js';
import { hashOfSave, regionNames } from './support/regions.js';
import { savedBlockNames } from './support/saves.js';
import { serve } from './support/server.js';
import { latLonOf, plainWorld, terrainWorld } from './support/worlds.js';

const sql = (folder, text) => execFileSync('sqlite3', [join(folder, 'store.sqlite'), text]).toString().trim();

function overwrite(path, start, length) {
  writeFileSync(path, readFileSync(path).fill(0x5a, start, start + length));
}

test('shards share the regions, and make what one process makes', async (t) => {
  const folder = await terrainWorld(t, 48, (x, z) => 20 + x / 7 + z / 5);
  const alone = `${folder}-alone`;
  cpSync(folder, alone, { recursive: true });
  const warm = (...more) => ['prewarm', folder, '--radius', 48, ...more];
  await fails(warm('--shard', '2/2'), /counts from 0/, 2);
  await fails(warm('--shard', '0/2'), /--prepare/);
  assert.equal((await report(warm('--prepare'))).area_regions, 4);

  const store = readFileSync(join(folder, 'store.sqlite'));
  const shards = await Promise.all([0, 1].map((index) => report(warm('--shard', `${index}/2`))));
  assert.deepEqual(
    shards.map(({ regions, chunks }) => [regions, chunks]),
    [0, 1].map(() => [2, 18]),
  );
  assert.deepEqual(readFileSync(join(folder, 'store.sqlite')), store);
  await succeed(['prewarm', alone, '--radius', 48]);
  assert.equal(hashOfSave(folder), hashOfSave(alone));

  for (const name of ['r.-1.-1.mca', 'r.0.0.mca']) writeFileSync(join(folder, `world/region/${name}.terrablock-partial`), '');
  const again = await report(warm('--shard', '1/2'));
  assert.deepEqual([again.chunks, again.skipped], [0, 18]);
  const left = regionNames(folder).filter((name) => !name.endsWith('.mca'));
  assert.deepEqual(left, ['r.-1.-1.mca.terrablock-partial'], "another shard's file is left alone");

  await serve(t, folder);
  rmSync(join(folder, 'terrablock.lock'));
  await fails(warm('--shard', '0/2'), /in use by another Terrablock/);
});

test('a backup of a running world holds its edits, and check finds damage', async (t) => {
  const folder = await plainWorld(t, 32);
  await succeed(['prewarm', folder, '--radius', 32]);
  const server = await serve(t, folder);
  await server.type('fill 3 90 3 4 90 3 gold_block', /2 blocks/);
  const copy = join(scratchFolder(t), "Monday's copy");
  chmodSync(join(folder, 'terrablock.conf'), 0o600);
  assert.match((await succeed(['backup', folder, '-o', copy])).stderr, /elevation\.asc lies outside/);
  await fails(['backup', folder, copy], /exists already/);
  symlinkSync(folder, `${copy}-link`);
  await fails(['backup', folder, `${copy}-link/copy`], /lies inside the world/);
  assert.ok(!existsSync(join(copy, 'cache')));
  assert.equal(statSync(join(copy, 'terrablock.conf')).mode & 0o777, 0o600);
  const sound = { ok: true, regions: 4, chunks: 16, edited_chunks: 1, models: 0, problems: [] };
  assert.deepEqual(await report(['check', copy]), sound);

  mkdirSync(join(folder, 'cache/downloads/a.test'), { recursive: true });
  writeFileSync(join(folder, 'cache/downloads/a.test/tile'), 'kept');
  assert.match((await succeed(['backup', folder, `${copy}-lean`])).stderr, /--with-downloads/);
  await succeed(['backup', folder, `${copy}-full`, '--with-downloads']);
  const cached = readdirSync(join(`${copy}-full`, 'cache'), { recursive: true });
  assert.deepEqual(cached, ['downloads', 'downloads/a.test', 'downloads/a.test/tile']);
  writeFileSync(join(`${copy}-lean`, 'ops.json'), '[{"name": "Alex",}');
  await fails(['check', `${copy}-lean`], /ops\.json/);

  overwrite(join(copy, 'world/region/r.0.0.mca'), 9 * 4096 + 50, 8);
  const { stderr } = await fails(['check', copy], /r\.0\.0\.mca is damaged in 1 of its chunks/);
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${stderr.match(/`terrablock (.*)`/)[1]}`]);
  await succeed(words.toString().trim().split('\n'));
  assert.deepEqual(await savedBlockNames(copy, [{ x: 4, y: 90, z: 3 }]), ['gold_block']);

  const store = join(copy, 'store.sqlite');
  const page = Number(sql(copy, "SELECT rootpage FROM sqlite_schema WHERE name = 'edits'"));
  overwrite(store, (page - 1) * 4096, 64);
  await fails(['check', copy], /store\.sqlite.*restore it from a backup/);
  await fails(['backup', copy, `${copy}-2`], /restore it from a backup/);
  assert.ok(!existsSync(`${copy}-2`));
});

test('what a killed import left is completed or cleared away, and check finds a damaged model', async (t) => {
  const folder = await plainWorld(t, 20);
  const hall = join(scratchFolder(t), 'hall.kml');
  const ring = [-4, 4, 4, -4].map((x, i) => `${latLonOf(x, i < 2 ? -4 : 4).split(',').reverse()},6`).join(' ');
  writeFileSync(
    hall,
    `<kml><Placemark><name>Hall</name><Polygon><extrude>1</extrude><altitudeMode>relativeToGround</altitudeMode>
    <outerBoundaryIs><LinearRing><coordinates>${ring}</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></kml>`,
  );
  await succeed(['import', folder, hall]);
  // The tuning of a model that has just been replaced, and what was staged eight days ago and six.
  sql(
    folder,
    `INSERT INTO model_tunings (model, path, key, lat, lon, east, north, up, turn, state)
       SELECT 0, '${hall}', name, lat, lon, 0, 0, 10, 0, 0 FROM models;
     INSERT INTO model_files VALUES (NULL, '?/old', '', unixepoch() - 8 * 86400, 0, 0, 0, 0),
       (NULL, '?/recent', '', unixepoch() - 6 * 86400, 0, 0, 0, 0)`,
  );
  await succeed(['prewarm', folder, '--radius', 1]);
  const roof = await report(['probe', folder, '0,0']);
  assert.equal(roof.top_y - roof.ground_y, 16);
  assert.equal(sql(folder, 'SELECT path FROM model_files ORDER BY id'), `${hall}\n?/recent`);

  sql(folder, 'UPDATE models SET mesh = substr(mesh, 1, length(mesh) - 1)');
  await fails(['check', folder], /model is damaged; import .*hall\.kml again/);
});
