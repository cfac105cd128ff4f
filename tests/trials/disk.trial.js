// What a server meets when its disk or its files let it down.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { join as joinGame } from '../e2e/strict/player.js';
import { defer } from '../e2e/support/cleanup.js';
import { needsSharedData, scratchFolder, sharedData } from '../e2e/support/files.js';
import { newVillage, villageWorld } from '../e2e/support/open-data.js';
import { fails, succeed, terrablock } from '../e2e/support/program.js';
import { hashOfSave, regionNames } from '../e2e/support/regions.js';
import { savedBlockNames } from '../e2e/support/saves.js';
import { serve } from '../e2e/support/server.js';
import { demoWorld, makeWorld } from '../e2e/support/worlds.js';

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
  const server = await serve(t, folder);
  await server.type('fill 0 200 0 1 200 0 gold_block', /2 blocks/);
  await server.kill();
  execFileSync('mount', ['-o', 'remount,ro', disk]);
  await fails(['serve', folder, '--bind', '127.0.0.1', '--port', 0, '--no-auth'], /Read-only file system/);
  await fails(warm(folder), /Read-only file system/);
  await succeed(['check', folder]);
  const copy = join(scratchFolder(t), 'copy');
  await succeed(['backup', folder, copy]);
  assert.equal(hashOfSave(copy), hashOfSave(folder));
  execFileSync('mount', ['--bind', '-o', 'ro', copy, copy]);
  const { stderr } = await succeed(['check', copy]).finally(() => execFileSync('umount', [copy]));
  assert.match(stderr, /sources were not checked/);
  await succeed(warm(copy));
  assert.deepEqual(await savedBlockNames(copy, [{ x: 0, y: 200, z: 0 }]), ['gold_block']);
});

test('sources that go while a server runs spoil no saved chunk', async (t) => {
  const [folder, whole] = [await demoWorld(t), await demoWorld(t)];
  await succeed(warm(whole));
  const server = await serve(t, folder);
  assert.ok((await fetch(`${server.mapUrl}api/world`)).ok, 'it has found its spawn');
  const sources = filesIn(folder).filter((path) => /\.(tif|osm)$/.test(path) && !path.includes('/cache/'));
  assert.ok(sources.length > 0);
  for (const path of sources) renameSync(path, `${path}.gone`);
  const without = await terrablock(warm(folder));
  assert.match(without.stderr, /takes the job[^]*\.tif was changed or removed/);
  await fails(['check', folder], /\.(tif|osm)/);
  for (const path of sources) renameSync(`${path}.gone`, path);
  assert.match((await succeed(warm(folder))).stderr, /takes the job/);
  assert.equal(hashOfSave(folder), hashOfSave(whole));
});

const DAMAGES = Object.entries({
  'cut short': (path) => truncateSync(path, statSync(path).size >> 1),
  emptied: (path) => truncateSync(path, 0),
  'partly overwritten': (path) => {
    const bytes = readFileSync(path);
    const middle = bytes.length >> 1;
    writeFileSync(path, bytes.fill(0x5a, middle, Math.min(middle + 5000, bytes.length)));
  },
  'replaced by text': (path) => writeFileSync(path, 'not what it was\n'.repeat(99)),
});

// With each kind of damage to the files, `args` names them all, gives the same result, and leaves nothing to mend.
async function assertMended(t, folder, args, inner, { nameOf = (path) => path, result = () => hashOfSave(folder) } = {}) {
  await succeed(args);
  const first = result();
  for (const [fault, damage] of DAMAGES) {
    await t.test(`when ${fault}`, async () => {
      const paths = filesIn(join(folder, inner)).filter((path) => !path.endsWith('/lock'));
      assert.ok(paths.length > 0);
      paths.forEach(damage);
      const { stderr } = await succeed(args);
      assert.deepEqual(paths.filter((path) => !stderr.includes(nameOf(path))), [], stderr);
      assert.equal(result(), first);
    });
  }
  assert.doesNotMatch((await succeed(args)).stderr, /damaged/);
}

test('regions are made again, with their edits', async (t) => {
  const folder = await demoWorld(t);
  const server = await serve(t, folder);
  await server.type('fill -1 200 -1 0 200 0 gold_block', /4 blocks/);
  await server.kill();
  await assertMended(t, folder, warm(folder), 'world/region');
  assert.deepEqual(await savedBlockNames(folder, [{ x: -1, y: 200, z: 0 }]), ['gold_block']);
});

test('the atlas and the index of the map are made again', async (t) => {
  const folder = await demoWorld(t);
  rmSync(join(folder, 'cache/layers'), { recursive: true });
  await assertMended(t, folder, warm(folder, '--force'), 'cache');
});

test('the index of a downloaded map is made again', async (t) => {
  const { folder } = await villageWorld(t, newVillage(t), { border: 128 });
  await assertMended(t, folder, warm(folder, '--force'), 'cache/osm');
});

test('cached layers are made again', async (t) => {
  const folder = await demoWorld(t);
  const picture = join(scratchFolder(t), 'view.png');
  const args = ['render', folder, '--radius', 50, '--size', 200, '-o', picture];
  rmSync(join(folder, 'cache/layers'), { recursive: true });
  await assertMended(t, folder, args, 'cache/layers', { result: () => readFileSync(picture, 'base64') });
});

test('what was made of a point cloud is made again', needsSharedData(), async (t) => {
  const folder = await makeWorld(t, ['--lidar', sharedData('lidar/nebraska-ftus-1.4.las'), '--border', 20]);
  await assertMended(t, folder, warm(folder, '--force'), 'cache/lidar', { nameOf: () => 'cache/lidar' });
});
