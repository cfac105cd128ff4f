import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { scratchFolder } from './support/files.js';
import { report, succeed, terrablock } from './support/program.js';
import { hashOfSave, regionNames } from './support/regions.js';
import { savedBlockNames } from './support/saves.js';
import { serve } from './support/server.js';
import { plainWorld, terrainWorld } from './support/worlds.js';

async function fails(args, message, status = 1) {
  const run = await terrablock(args);
  assert.equal(run.status, status, run.output);
  assert.match(run.stderr, message);
}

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
  await fails(warm('--shard', '0/2'), /in use by another Terrablock/);
});

test('a backup of a running world holds its edits, and check finds damage', async (t) => {
  const folder = await plainWorld(t, 32);
  await succeed(['prewarm', folder, '--radius', 32]);
  const server = await serve(t, folder);
  await server.type('fill 3 90 3 4 90 3 gold_block', /2 blocks/);
  const copy = join(scratchFolder(t), 'copy');
  assert.match((await succeed(['backup', folder, '-o', copy])).stderr, /elevation\.asc lies outside/);
  await fails(['backup', folder, copy], /exists already/);
  assert.ok(!existsSync(join(copy, 'cache')));
  assert.deepEqual(await report(['check', copy]), { ok: true, regions: 4, chunks: 16, edited_chunks: 1, problems: [] });

  overwrite(join(copy, 'world/region/r.0.0.mca'), 9 * 4096 + 50, 8);
  await fails(['check', copy], /r\.0\.0\.mca is damaged/);
  await succeed(['prewarm', copy, '--radius', 32]);
  assert.deepEqual(await savedBlockNames(copy, [{ x: 4, y: 90, z: 3 }]), ['gold_block']);

  const store = join(copy, 'store.sqlite');
  const page = Number(execFileSync('sqlite3', [store, "SELECT rootpage FROM sqlite_schema WHERE name = 'edits'"]));
  overwrite(store, (page - 1) * 4096, 64);
  await fails(['check', copy], /store\.sqlite.*restore it from a backup/);
});
