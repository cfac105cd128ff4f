import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import * as field from './strict/fields.js';
import { connect, join } from './strict/player.js';
import { needsSharedData } from './support/files.js';
import { serve } from './support/server.js';
import { serveWithAuth } from './support/session-service.js';
import { latLonOf, plainWorld, terrainWorld } from './support/worlds.js';

// Ground 10 m above the sea has its top block at y = 72, and the mesa's is at 102.
const mesaWorld = (t) => terrainWorld(t, 300, (x) => (x > 100 ? 40 : 10));

test('players travel by position, link, block and name, and come back', needsSharedData(), async (t) => {
  const server = await serve(t, await mesaWorld(t));
  const alex = await join(t, server);
  const spawn = alex.feet;

  await alex.command('back', /not teleported/);
  await alex.travel(`goto ${latLonOf(200, -50)}`);
  assert.deepEqual(alex.feet, { x: 200, y: 103, z: -50 });
  const { text, clicks } = await alex.command('where', /You are at/);
  assert.match(text, /0\.000448,0\.001801, elevation 40 m \(block 200 103 -50\)/);
  const link = clicks.find(({ action }) => action === 'open_url').target;

  await alex.travel('back');
  assert.deepEqual(alex.feet, spawn);
  await alex.travel(`goto ${link}`);
  assert.deepEqual(alex.feet, { x: 200, y: 103, z: -50 });
  // One second of arc is 30.7 m north to south, and 30.9 m east to west.
  await alex.travel(`goto 0°0'2"S 0°0'1"W`);
  assert.deepEqual(alex.feet, { x: -31, y: 73, z: 61 });

  await alex.travel('tp ~1 ~20 ~-1');
  assert.deepEqual(alex.feet, { x: -30, y: 93, z: 60 });
  await alex.travel('tp 200 80 0');
  assert.deepEqual(alex.feet, { x: 200, y: 103, z: 0 }, 'not inside the mesa');
  await alex.command('tp 200 -60 1', /Teleported to 200 103 1$/);

  const sam = await join(t, server, { name: 'Sam', version: '1.21.11' });
  await sam.travel('tp ALEX');
  assert.deepEqual(sam.feet, alex.feet);
  await sam.travel('spawn');
  assert.deepEqual(sam.feet, spawn);
  await server.type(`send Sam ${latLonOf(-9, 9)}`, /Teleported Sam/);
  await server.type('where Sam', /block -9 73 9/);

  await sam.command('goto 48.85,2.29', /outside the world's border/);
  await sam.command('goto nowhere', /not a position/);
  await sam.command('tp 0 1e99 0', /not between/);
  await sam.command('tp 100000 80 0', /border/);
  await sam.command('tp Nobody', /Nobody named Nobody/);

  sam.move({ yaw: -90 });
  await sam.command('where live', /is on/);
  await sam.until(() => /^-0\.000086,-0\.000076 +10 m +E$/.test(sam.actionBar), 'the read-out');
});

test('warps outlive the server', needsSharedData(), async (t) => {
  const folder = await plainWorld(t);
  const first = await serve(t, folder);
  const alex = await join(t, first);
  await alex.travel('tp 20 90 -30');
  await alex.command('warp set Café', /Set the warp Café/);
  await alex.command('warp set gone', /Set the warp gone/);
  await alex.command('warp set Gone', /Moved the warp Gone, which was at 20 90 -30/);
  await alex.command('warp delete GONE', /Deleted the warp Gone/);
  await alex.command("warp set x');--", /name is up to 32 letters/);
  await alex.command('warp set set', /cannot be named/);
  await first.kill();

  const sam = await join(t, await serve(t, folder), { name: 'Sam' });
  const { clicks } = await sam.command('warp', /^Warps: Café$/);
  assert.deepEqual(clicks, [{ action: 'run_command', target: '/warp Café' }]);
  assert.deepEqual(await sam.complete('/warp c'), ['/warp Café']);
  assert.deepEqual(await sam.complete('/warp Café s'), ['/warp Café Sam']);
  await sam.travel('warp CAFÉ');
  assert.deepEqual(sam.feet, { x: 20, y: 90, z: -30 });
  await sam.command('warp gone', /no warp named gone/);
});

test('speed, mode, time, pre-warming and status', needsSharedData(), async (t) => {
  const folder = await plainWorld(t);
  const server = await serve(t, folder);
  const alex = await join(t, server);

  await alex.command('speed 2,5', /speed is now 2\.5/);
  assert.equal(alex.abilities.flySpeed.toFixed(3), '0.125');
  await alex.command('speed 100', /not between 0\.1 and 20/);
  await alex.command('GameMode Spectator', /mode is now spectator/);
  assert.equal(alex.mode, 'spectator');
  alex.send('change_game_mode', field.varInt(2));
  await alex.until(() => alex.mode === 'adventure', 'F3 + F4');
  await alex.command('gamemode survival', /creative, adventure or spectator/);

  await alex.command('time set 7', /counts ticks.* write 7:00/);
  await alex.command('time set 18:30', /18:30, and the sun stands still/);
  assert.deepEqual([alex.time.ticks % 24000, alex.time.running], [12500, false]);
  await alex.command('time cycle', /take turns/);
  assert.ok(alex.time.running);

  // From -30 to 29 are four chunks.
  await alex.command('prewarm 30m 0,0', /Pre-warmed 16 chunks/);
  assert.deepEqual(
    [...alex.bossBars.values()].map(({ title, removed }) => [title.slice(0, 11), removed]),
    [['Pre-warming', true]],
  );
  assert.equal(readdirSync(joinPath(folder, 'world/region')).filter((name) => name.endsWith('.mca')).length, 4);
  await alex.command('prewarm stop', /Nothing is being pre-warmed/);
  await server.type('status', /1 online[^]*Regions: 4 saved/);
  await server.type('save-all', /Saved the players/);
});

test('ranks decide what may be run and what is offered', needsSharedData(), async (t) => {
  const server = await serveWithAuth(t, await plainWorld(t));
  const alex = await join(t, server);
  const sam = await join(t, server, { name: 'Sam', version: '26.1' });

  for (const line of ['stop', 'op Alex', 'kick Sam', 'tp Sam Alex', 'time set noon', 'warp set a', 'ban']) {
    await sam.command(line, /You may not use/);
  }
  assert.deepEqual(await alex.complete('/s'), ['/spawn', '/speed']);
  await alex.command('help stop', /no command named/);
  await alex.command('gotoo 1,2', /did you mean \/goto\?/);
  await alex.command('goto', /Usage: \/goto <place>/);

  await server.type('op alex 3', /operator of level 3/);
  await server.type('op Sam', /operator of level 4/);
  await alex.until(() => alex.permissionLevel === 3, 'the new level');
  assert.deepEqual(await alex.complete('/whitelist o'), ['/whitelist off', '/whitelist on']);
  await alex.command('op Alex 4', /not between 1 and 3/);
  for (const line of ['kick Sam', 'deop Sam', 'ban Sam', 'ban-ip ::ffff:127.0.0.1']) await alex.command(line, /higher level/);
  await sam.command('deop Alex', /no longer an operator/);
  await alex.command('kick Sam', /You may not use/);
});

test('no command acts on a higher operator, here or not', needsSharedData(), async (t) => {
  const server = await serveWithAuth(t, await plainWorld(t));
  const [alex, sam] = [await join(t, server), await join(t, server, { name: 'Sam' })];
  await server.type('op Alex 3', /level 3/);
  await server.type('op Sam', /level 4/);
  await alex.command('warp set home Sam', /Set the warp/);
  const moves = ['tp Sam 0 90 0', 'tp sam Alex', 'send Sam 0,0', 'spawn Sam', 'warp home Sam'];
  for (const line of [...moves, 'gamemode adventure Sam', 'speed 2 Sam', 'rollback Sam 1m', 'rollback server all']) {
    await alex.command(line, /higher level/);
  }
  await alex.command('where Sam', /Sam is at/);
  for (const line of ['tp Sam', 'tp Alex Sam']) await alex.command(line, /Teleported to Sam/);
  await sam.command('gamemode adventure Alex', /Alex's game mode/);
  await server.type('kick Sam', /Kicked/);
  await sam.sentAway();
  await alex.command('rollback SAM all', /higher level/);
});

test('a refusal names the form, and those that may be used', needsSharedData(), async (t) => {
  const server = await serveWithAuth(t, await plainWorld(t));
  const alex = await join(t, server);
  await alex.command('tp Alex Alex', /not use \/tp <player> <target>: .* 2; you may use \/tp <x y z>, or \/tp <player>$/);
  await alex.command('where Alex', /not use \/where <player>: .* 1; you may use \/where, or/);
  await server.type('regen 5', /Regen <radius> is for players; on the console, use regen <from> <to>/);
  await server.type('protect add x 5', /on the console, use .*protect add <name> <from> <to>/);
  await server.type('where', /on the console, use where <player>/);
});

test('the console moderates', needsSharedData(), async (t) => {
  const server = await serveWithAuth(t, await plainWorld(t));
  const alex = await join(t, server);
  await server.type('list', /1 of 100 players online: Alex/);
  await server.type('/say {"text":"hi"}\r', /hi/);
  await alex.hears(/^\[Server\] \{"text":"hi"\}$/);
  await server.type('back', /is for players/);
  await server.type('gamemode creative', /name a player/);
  await server.type(`say ${'x'.repeat(100_000)}`, /at most 2048 bytes/);

  await server.type('mute Alex 10m too loud', /Alex is muted for 10m: too loud/);
  alex.chat('while muted');
  await alex.command('list', /online/);
  await server.type('unmute Alex', /no longer muted/);
  alex.chat('afterwards');
  await alex.hears(/afterwards/);
  assert.ok(!alex.messages.some(({ text }) => text.includes('while muted')));

  await server.type('kick Alex go home', /Kicked Alex/);
  assert.match(await alex.sentAway(), /go home/);
  await server.type('ban Alex griefing', /Alex is banned: griefing/);
  assert.match(await connect(t, server).sentAway(), /griefing/);
  await server.type('banlist', /Banned players \(1\)\n.*Alex, until lifted: griefing/);
  await server.type('pardon alex', /no longer banned/);

  await server.type('whitelist on', /whitelist is on/);
  assert.match(await connect(t, server).sentAway(), /white-?list/i);
  await server.type('whitelist add Alex', /now on the whitelist/);
  await join(t, server);
});
