// The recipes of docs/clusters.md, with a real Slurm of two nodes on loopback.
import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';
import { defer } from '../e2e/support/cleanup.js';
import { PROJECT, scratchFolder } from '../e2e/support/files.js';
import { programPath, succeed } from '../e2e/support/program.js';
import { hashOfSave, regionNames } from '../e2e/support/regions.js';
import { until } from '../e2e/support/wait.js';
import { demoWorld } from '../e2e/support/worlds.js';

const run = promisify(execFile);
const AREA = ['--radius', '700'];
const SHARDS = 4;

const slurmSettings = (folder) => `ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=${folder}/munge.sock
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool-%n
SlurmctldPidFile=${folder}/controller.pid
SlurmdPidFile=${folder}/%n.pid
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=16821 CPUs=1
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=16822 CPUs=1
PartitionName=all Nodes=n1,n2 Default=YES State=UP
`;

// Returns the options with which Slurm's commands reach it.
async function startSlurm(t) {
  const cwd = scratchFolder(t);
  chmodSync(cwd, 0o755);
  writeFileSync(join(cwd, 'slurm.conf'), slurmSettings(cwd));
  writeFileSync(join(cwd, 'cgroup.conf'), 'CgroupPlugin=cgroup/v1\n');
  writeFileSync(join(cwd, 'munge.key'), randomBytes(64), { mode: 0o600 });
  const options = { cwd, env: { ...process.env, SLURM_CONF: join(cwd, 'slurm.conf'), TERRABLOCK: programPath() } };
  const start = (program, ...args) => {
    const daemon = spawn(`/usr/sbin/${program}`, args, { ...options, stdio: 'ignore' });
    defer(t, () => daemon.kill('SIGKILL'));
  };
  const files = ['key', 'pid', 'seed', 'log'].map((kind) => `--${kind}-file=${cwd}/munge.${kind}`);
  start('munged', '--foreground', '--force', `--socket=${cwd}/munge.sock`, ...files);
  await until(() => existsSync(join(cwd, 'munge.sock')), 'munge');
  start('slurmctld', '-D');
  for (const node of ['n1', 'n2']) start('slurmd', '-D', '-N', node);
  const nodes = () => run('sinfo', ['--noheader', '--format=%D %t'], options).catch(() => ({}));
  await until(async () => (await nodes()).stdout === '2 idle\n', 'both nodes');
  return options;
}

test('shards give the blocks of one process', async (t) => {
  const alone = await demoWorld(t);
  const prepared = async (name) => {
    cpSync(alone, `${alone}-${name}`, { recursive: true });
    await succeed(['prewarm', `${alone}-${name}`, ...AREA, '--prepare']);
    return `${alone}-${name}`;
  };
  const [onSlurm, onParallel] = [await prepared('slurm'), await prepared('parallel')];
  await succeed(['prewarm', alone, ...AREA]);
  const expected = hashOfSave(alone);

  await t.test('under Slurm, with one killed and submitted again', async (t) => {
    const slurm = await startSlurm(t);
    const script = join(PROJECT, 'packaging/prewarm-slurm.sh');
    const submit = (tasks) => run('sbatch', ['--wait', `--array=${tasks}`, script, SHARDS, onSlurm, ...AREA], slurm);
    const first = assert.rejects(submit(`0-${SHARDS - 1}`));
    const victim = ['--full', `prewarm ${onSlurm} .*--shard 2/`];
    await until(() => run('pkill', ['-KILL', ...victim]).catch(() => false), 'the third shard');
    await first;
    assert.ok(regionNames(onSlurm).length < regionNames(alone).length);
    await submit(2);
    assert.equal(hashOfSave(onSlurm), expected);
    t.diagnostic(`${regionNames(onSlurm).length} regions, ${expected}`);
  });

  await t.test('under GNU parallel', () => {
    const command = [programPath(), 'prewarm', onParallel, ...AREA, '--shard', '{}/3'];
    execFileSync('parallel', ['--will-cite', ...command, ':::', '0', '1', '2'], { stdio: 'pipe' });
    assert.equal(hashOfSave(onParallel), expected);
  });
});
