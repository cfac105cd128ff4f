// What a server meets when its disk or its files let it down.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { join as joinGame } from '../e2e/strict/player.js';
import { defer } from '../e2e/support/cleanup.js';
import { scratchFolder } from '../e2e/support/files.js';
import { succeed, terrablock } from '../e2e/support/program.js';
import { hashOfSave, regionNames } from '../e2e/support/regions.js';
import { savedBlockNames } from '../e2e/support/saves.js';
import { serve } from '../e2e/support/server.js';
import { demoWorld } from '../e2e/support/worlds.js';

const warm = (folder, ...more) => ['prewarm', folder, '--radius', 150, ...more];

async function worldOnItsOwnDisk(t) {
  const disk = join(scratchFolder(t), 'disk');
  mkdirSync(disk);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=200m', 'trial', disk]);
  defer(t, () => execFileSync('umount', [disk]));
  cpSync(await demoWorld(t), join(disk, 'world'), { recursive: true });
  return { disk, folder: join(disk, 'world') };
}

// Returns what frees it again.
function fill(disk) {
  spawnSync('dd', ['if=/dev/zero', `of=${disk}/ballast`, 'bs=4096']);
  return () => rmSync(`${disk}/ballast`);
}

async function fails(args, message) {
  const run = await terrablock(args);
  assert.equal(run.status, 1, run.output);
  assert.match(run.stderr, message);
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

test('on a full disk an edit is refused or kept, and saving goes on once there is room', async (t) => {
  const { disk, folder } = await worldOnItsOwnDisk(t);
  const server = await serve(t, folder);
  await server.type('fill 0 200 0 1 200 0 gold_block', /2 blocks/);
  const free = fill(disk);
  const [answer] = await server.type('fill 0 201 0 2 201 0 iron_block', /3 blocks|disk is full/);
  await server.type('save-all', /No space left/);
  const player = await joinGame(t, server);
  assert.ok(player.terrain.chunkAt(player.feet), 'players still get in');
  free();
  await server.type('fill 0 202 0 3 202 0 emerald_block', /4 blocks/);
  await server.kill();
  await succeed(warm(folder));
  const blocks = await savedBlockNames(folder, [200, 201, 202].map((y) => ({ x: 0, y, z: 0 })));
  assert.deepEqual(blocks, ['gold_block', answer === '3 blocks' ? 'iron_block' : 'air', 'emerald_block']);
  await succeed(['check', folder]);
});

test('on a full disk prewarm and backup fail, and leave what was saved', async (t) => {
  const { disk, folder } = await worldOnItsOwnDisk(t);
  await succeed(warm(folder));
  const [names, hash] = [regionNames(folder), hashOfSave(folder)];
  const free = fill(disk);
  await fails(warm(folder, '--force'), /No space left|disk is full/);
  await fails(['backup', folder, join(disk, 'copy')], /No space left|disk is full/);
  free();
  assert.deepEqual([regionNames(folder), hashOfSave(folder), readdirSync(disk)], [names, hash, ['world']]);
  await succeed(['check', folder]);
});

test('a read-only world is not served, but can be checked and copied', async (t) => {
  const { disk, folder } = await worldOnItsOwnDisk(t);
  await succeed(warm(folder));
  execFileSync('mount', ['-o', 'remount,ro', disk]);
  await fails(['serve', folder, '--bind', '127.0.0.1', '--port', 0, '--no-auth'], /Read-only file system/);
  await fails(warm(folder), /Read-only file system/);
  await succeed(['check', folder]);
  const copy = join(scratchFolder(t), 'copy');
  await succeed(['backup', folder, copy]);
  assert.equal(hashOfSave(copy), hashOfSave(folder));
});

test('sources that go while a server runs spoil no saved chunk', async (t) => {
  const [folder, whole] = [await demoWorld(t), await demoWorld(t)];
  await succeed(warm(whole));
  const server = await serve(t, folder);
  const rasters = filesIn(folder).filter((path) => path.endsWith('.tif') && !path.includes('/cache/'));
  assert.ok(rasters.length > 0);
  for (const path of rasters) renameSync(path, `${path}.gone`);
  const without = await terrablock(warm(folder));
  if (without.status !== 0) assert.match(without.stderr, /\.tif/);
  await fails(['check', folder], /\.tif/);
  for (const path of rasters) renameSync(`${path}.gone`, path);
  await succeed(warm(folder));
  await server.stop();
  server.killed = true;
  assert.equal(hashOfSave(folder), hashOfSave(whole));
});

for (const [fault, damage] of Object.entries({
  'cut short': (path) => truncateSync(path, statSync(path).size >> 1),
  emptied: (path) => truncateSync(path, 0),
  'partly overwritten': (path) => {
    const size = statSync(path).size;
    spawnSync('dd', ['if=/dev/urandom', `of=${path}`, 'bs=1', `seek=${size >> 1}`, 'count=300', 'conv=notrunc']);
  },
  'replaced by text': (path) => writeFileSync(path, 'not what it was\n'.repeat(99)),
})) {
  test(`cache files and regions that are ${fault} are made again`, async (t) => {
    const folder = await demoWorld(t);
    await succeed(warm(folder));
    const hash = hashOfSave(folder);
    for (const path of [...filesIn(join(folder, 'cache')), ...filesIn(join(folder, 'world/region'))]) damage(path);
    assert.match((await succeed(warm(folder, '--force'))).stderr, /damaged/);
    assert.equal(hashOfSave(folder), hash);
  });
}
