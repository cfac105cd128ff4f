// Tries the two roots that tests/trials/install has made, as their user "ann". The clients are outside the roots.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, lstatSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { joinBot } from '../e2e/support/bots.js';
import { launchBrowser, openPage } from '../e2e/support/browser.js';
import { defer } from '../e2e/support/cleanup.js';
import { needsSharedData, sharedData } from '../e2e/support/files.js';
import { get } from '../e2e/support/map-api.js';
import { until } from '../e2e/support/wait.js';

const FOLDER = process.env.TRIAL_FOLDER;
const PREFIXES = { source: '/usr/local', package: '/usr' };
const DEFAULT_ADDRESSES = { port: 25565, mapUrl: 'http://127.0.0.1:8123/' };
const LOGIN = ['HOME=/home/ann', 'PATH=/usr/local/bin:/usr/bin:/bin', 'LANG=C.UTF-8', 'TERRABLOCK_MIRROR=http://127.0.0.1:0'];

const shell = (script) => ['env', '-i', ...LOGIN, 'bash', '-ec', `cd; ${script}`];
const chroot = (root, script) => ['--userspec=ann:ann', join(FOLDER, root), ...shell(script)];
const run = async (program, args) => (await promisify(execFile)(program, args)).stdout;
const inside = (root, script) => run('chroot', chroot(root, script));

// Runs until the test ends, when `signal` must end it cleanly.
function start(t, program, args, signal) {
  const child = Object.assign(spawn(program, args), { output: '' });
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (child.output += text));
  const ended = once(child, 'close');
  defer(t, async () => {
    child.kill(signal);
    assert.deepEqual(await ended, [0, null], child.output);
  });
  return child;
}

async function visit(t, server, name) {
  const bot = await joinBot(t, server, name);
  await bot.until(() => bot.world.getColumns().length >= 9, 'chunks');
  for (const path of ['', 'lib/leaflet.js', 'lib/three.js', 'lib/earth-day.jpg', 'tiles/blocks/0/0/0.png']) {
    assert.ok((await get(server, path)).bytes.length > 1000, path);
  }
}

for (const [root, prefix] of Object.entries(PREFIXES)) {
  test(`${root}: the demo runs, with its map`, async (t) => {
    assert.equal(await inside(root, 'ls -d terrablock 2>&- || command -v terrablock'), `${prefix}/bin/terrablock\n`);
    if (root === 'package') assert.equal(await inside(root, 'command -v cc cmake make node || true'), '');
    const demo = 'rm -rf demo; terrablock init demo --demo && exec terrablock serve demo --bind 127.0.0.1 --no-auth';
    const server = start(t, 'chroot', chroot(root, demo), 'SIGINT');
    await until(() => server.output.includes('Admin: ') || server.exitCode !== null, 'the server');
    assert.match(server.output, /Map: +http:\/\/127\.0\.0\.1:8123\//);
    await visit(t, DEFAULT_ADDRESSES, 'Ann');
    const page = await openPage(t, await launchBrowser(t), DEFAULT_ADDRESSES.mapUrl);
    await page.screenshot({ path: join(FOLDER, `${root}.png`) });
    assert.doesNotMatch(server.output, /warning|error/i);
  });

  test(`${root}: there are a man page, completion and the manual`, async () => {
    assert.match(await inside(root, 'man terrablock'), /prewarm[^]*--shard I\/N[^]*EXIT STATUS/);
    assert.equal(await inside(root, 'man --warnings terrablock 2>&1 >/dev/null'), '');
    const complete = (line) =>
      inside(root, `set +e; source /usr/share/bash-completion/bash_completion; __load_completion terrablock
        COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _terrablock terrablock; echo "\${COMPREPLY[*]}"`);
    assert.equal(await complete('terrablock pr'), 'prewarm probe\n');
    assert.equal(await complete('terrablock serve demo --map'), '--map-bind --map-port\n');
    assert.equal(await complete('terrablock render demo --view ""'), 'top iso eye\n');
    assert.equal(await complete('terrablock models demo r'), 'raise remove reset\n');
    assert.ok(existsSync(join(FOLDER, root, prefix, 'share/doc/terrablock/docs/commands.md')));
    const unit = readFileSync(join(FOLDER, root, prefix, 'lib/systemd/system/terrablock@.service'), 'utf8');
    assert.ok(unit.includes(`ExecStart=${prefix}/bin/terrablock serve`), unit);
  });

  test(`${root}: real data is understood`, needsSharedData(), async () => {
    const given = (name) => {
      copyFileSync(sharedData(name), join(FOLDER, 'media', basename(name)));
      return `/media/${basename(name)}`;
    };
    const init = (args) => inside(root, `rm -rf real; terrablock init real ${args}`);
    const city = (name) => given(`sites/new-york/${name}`);
    await init(`--at 40.7484,-73.9857 --border 150 --elevation ${city('elevation.tif')} --osm ${city('midtown.osm.pbf')}`);
    assert.match(await inside(root, 'terrablock probe real 40.7484,-73.9857'), /Empire State Building/);
    assert.match(await init(`--elevation ${given('rasters/dem-stateplane-ftus-sagehen.tif')} --border 100`), /origin +39\.4/);
    assert.match(await init(`--imagery ${given('rasters/naip-rgbn-dakota.jp2')} --border 100`), /imagery/);
    await assert.rejects(init(`--lidar ${given('lidar/autzen-feet-rgb.laz')}`), /micromamba create -p \/opt\/laszip /);
  });
}

// Returns a function that runs a script as root in the booted system.
async function boot(t, root) {
  for (const name of ['proc', 'dev']) await run('umount', ['--lazy', join(FOLDER, root, name)]);
  const options = ['--boot', '--register=no', '--keep-unit', '--console=pipe', '--resolv-conf=off'];
  const machine = start(t, 'systemd-nspawn', [...options, '--directory', join(FOLDER, root)], 'SIGTERM');
  const children = () => readFileSync(`/proc/${machine.pid}/task/${machine.pid}/children`, 'utf8').trim().split(' ');
  const isUp = (pid) => pid && existsSync(`/proc/${pid}/root/run/systemd/private`);
  const first = await until(() => children().find(isUp), () => `systemd to start:\n${machine.output}`);
  return (script) => run('nsenter', ['--all', '--target', first, 'env', '-i', 'PATH=/usr/sbin:/usr/bin', 'bash', '-ec', script]);
}

test('package: the unit serves a world, also over an upgrade, and a purge leaves only the world', async (t) => {
  const asRoot = await boot(t, 'package');
  const install = 'dpkg --install /media/terrablock_*.deb';
  defer(t, () => asRoot(install));
  await asRoot(`cd /var/lib/terrablock; rm -rf town; sudo -u terrablock terrablock init town --demo
    echo 'server { auth = none\n bind = 127.0.0.1 }' >>town/terrablock.conf
    systemctl enable --now terrablock@town`);
  const log = () => asRoot('journalctl _SYSTEMD_INVOCATION_ID="$(systemctl show -P InvocationID terrablock@town)"');
  const started = () => until(async () => (await log()).includes('Admin: '), 'the service');
  await started();
  await t.test('a player joins', (t) => visit(t, DEFAULT_ADDRESSES, 'Ann'));
  assert.match(await asRoot('sudo -u terrablock terrablock prewarm /var/lib/terrablock/town --radius 20 2>&1'), /takes the job/);
  assert.doesNotMatch(await log(), /warning|error/i);
  assert.match(await asRoot('systemd-analyze security terrablock@town | tail -1'), /: [01]\.\d OK/);

  const pid = () => asRoot('systemctl show -P MainPID terrablock@town');
  const before = await pid();
  await asRoot(install);
  await started();
  assert.notEqual(await pid(), before);

  const files = (await asRoot('dpkg --listfiles terrablock')).split('\n').filter((path) => path.includes('terrablock'));
  await asRoot('apt-get remove terrablock');
  assert.equal(await asRoot('systemctl show -P MainPID -P Result terrablock@town | sort'), '0\nsuccess\n');
  await asRoot('apt-get purge terrablock');
  const isThere = (path) => lstatSync(join(FOLDER, 'package', path), { throwIfNoEntry: false });
  assert.deepEqual([...files, '/etc/systemd/system/multi-user.target.wants/terrablock@town.service'].filter(isThere), []);
  assert.ok(isThere('/var/lib/terrablock/town/store.sqlite'));
});
