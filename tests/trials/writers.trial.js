// Two writers on one world, and copies of a world that is being written.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { defer } from '../e2e/support/cleanup.js';
import { scratchFolder } from '../e2e/support/files.js';
import { fails, report, Run, succeed } from '../e2e/support/program.js';
import { serve } from '../e2e/support/server.js';
import { until } from '../e2e/support/wait.js';
import { demoWorld, plainWorld } from '../e2e/support/worlds.js';

const IN_USE = /in use by another Terrablock/;
const serving = (folder) => ['serve', folder, '--bind', '127.0.0.1', '--port', 0, '--no-auth'];

function start(t, args) {
  const run = new Run(args);
  defer(t, () => run.child.kill('SIGKILL') && run.ended());
  return run;
}

test('of servers that start at once, by any path to the world, one runs', async (t) => {
  const folder = await plainWorld(t, 32);
  const [link, mounted] = [`${folder}-link`, scratchFolder(t)];
  symlinkSync(folder, link);
  execFileSync('mount', ['--bind', folder, mounted]);
  defer(t, () => execFileSync('umount', [mounted]));
  const runs = [folder, folder, link, mounted, `${link}/world/..`].map((path) => start(t, serving(path)));
  await until(() => runs.every((run) => !run.running || /Listening/.test(run.stdout)), 'each to serve or end');
  assert.equal(runs.filter((run) => run.running).length, 1);
  for (const run of runs.filter((run) => !run.running)) assert.match(run.stderr, IN_USE);

  await succeed(['prewarm', link, '--radius', 16]);
  for (const name of ['terrablock.lock', 'terrablock.sock']) rmSync(join(folder, name));
  await fails(serving(folder), IN_USE);
  await fails(['prewarm', folder, '--radius', 16], IN_USE);
});

test('while a command writes, no server or other command does', async (t) => {
  const folder = await demoWorld(t);
  const models = execFileSync('find', [folder, '-name', '*.kmz']).toString().trim();
  const commands = [['prewarm', folder, '--radius', 100], ['import', folder, models]];
  for (const args of commands) {
    const run = start(t, args);
    const lock = join(folder, 'terrablock.lock');
    await until(() => readFileSync(lock, 'utf8') === String(run.child.pid) && run.child.kill('SIGSTOP'), 'its lock');
    for (const other of [serving(folder), ...commands]) await fails(other, new RegExp(`process ${run.child.pid}`));
    run.child.kill('SIGCONT');
    assert.equal((await run.ended()).status, 0, run.output);
  }
  await succeed(['check', folder]);
});

test('a backup of a server that takes edits holds all that came before it, and none in part', async (t) => {
  const folder = await plainWorld(t, 100);
  await succeed(['prewarm', folder, '--radius', 100]);
  const server = await serve(t, folder);
  let [acknowledged, isOver] = [0, false];
  const building = (async () => {
    while (!isOver) {
      await server.type(`fill -1 100 -1 0 100 0 ${acknowledged % 2 ? 'gold' : 'iron'}_block`, /4 blocks/);
      if (++acknowledged % 10 === 0) server.child.stdin.write('save-all\n');
    }
  })();
  for (let i = 0; i < 5; i++) {
    await until(() => acknowledged > 0, 'an edit');
    const [copy, before] = [join(scratchFolder(t), 'copy'), acknowledged];
    await succeed(['backup', folder, copy]);
    const sql = 'SELECT count(*), (SELECT count(*) FROM edits) FROM actions';
    const [actions, parts] = execFileSync('sqlite3', [join(copy, 'store.sqlite'), sql]).toString().split('|').map(Number);
    assert.ok(actions >= before, `${actions} of ${before}`);
    assert.equal(parts, 4 * actions);
    for (const world of [copy, folder]) assert.deepEqual((await report(['check', world])).problems, []);
  }
  isOver = true;
  await building;
  t.diagnostic(`${acknowledged} edits`);
});
