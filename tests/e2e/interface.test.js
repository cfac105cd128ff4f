// Asks the program for all its names, and compares them with tests/interface.txt. RECORD=1 adds the new ones there.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { Village } from './services/village.js';
import { join as joinGame } from './strict/player.js';
import { needsSharedData, PROJECT, scratchFolder } from './support/files.js';
import { storedWorld } from './support/fixtures.js';
import { Names } from './support/interface-record.js';
import { ask, get, watchEvents } from './support/map-api.js';
import { standIns } from './support/open-data.js';
import { succeed, terrablock } from './support/program.js';
import { serveWithAuth } from './support/session-service.js';
import { until } from './support/wait.js';
import { configure, latLonOf } from './support/worlds.js';

// Other tests look for leaks in all of these runs, and the search takes longer than most of them.
process.env.ASAN_OPTIONS = 'detect_leaks=0';

const shown = new Names();

const read = (...path) => readFileSync(join(...path), 'utf8');
const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const choicesIn = (words) => (/^[\w-]+(, [\w-]+)* or [\w-]+$/.test(words) ? words.split(/, | or /) : []);

// Returns the commands that have --json.
async function noteCommands() {
  const help = await succeed(['--help']);
  assert.match((await succeed(['--version'])).stdout, /^terrablock \d/);
  shown.add('terrablock', ['--help', '--version']);
  const withJson = [];
  for (const name of all(help.stdout, /^ {2}([a-z]+) /gm)) {
    const { stdout } = await succeed([name, '--help']);
    const heading = `terrablock ${name}`;
    shown.add(heading, all(stdout, /terrablock \w+ DIR \[?([a-z|]+)/g).flatMap((verbs) => verbs.split('|')));
    for (const [, letter, option, value] of stdout.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+) (\S*)/gm)) {
      const values = value.includes('|') ? value.split('|') : [value && 'VALUE'];
      shown.add(heading, [letter ?? [], values.map((one) => `${option} ${one}`.trim())].flat());
    }
    if (stdout.includes('  --json')) withJson.push(name);
  }
  const folders = ['core', 'config', 'nbt', 'gen', 'net', 'server'];
  shown.add('environment', all(execFileSync('grep', ['-rh', 'getenv', ...folders], { cwd: PROJECT }).toString(), /getenv\("(\w+)"/g));
  shown.add('terrablock.style', all((await succeed(['style'])).stdout, /^(\[\w+\])/gm));
  return withJson;
}

function noteSettings(text) {
  for (const [, block, body] of text.matchAll(/^(?!source)(\w+) \{$([^]*?)^\}/gm)) {
    for (const [, choices = '', name] of body.matchAll(/(?:# \((.*)\)\n)? {4}(\w+) = /g)) {
      shown.add(`terrablock.conf ${block}`, [name, ...choicesIn(choices).map((choice) => `${name} = ${choice}`)]);
    }
  }
  for (const [, block, list] of text.matchAll(/(service|source) block.*\n(?:# \S.*\n)*((?:# {3}.*\n)+)/g)) {
    for (const [, name, words] of list.matchAll(/^# {3}(\w+) +(.*)/gm)) {
      shown.add(`terrablock.conf ${block}`, [name, ...choicesIn(words).map((choice) => `${name} = ${choice}`)]);
    }
  }
}

// `form` tells apart the results of a command that has several.
async function noteJson([name, folder, ...args], { form, status = 0 } = {}) {
  const run = await terrablock([name, folder, ...args, '--json']);
  assert.equal(run.status, status, run.output);
  return shown.addFields(`terrablock ${name} --json`, JSON.parse(run.stdout), form && `${form}: `);
}

async function noteResults(t, world) {
  const out = (name) => join(dirname(world), name);
  const area = ['--radius', 8];
  await noteJson(['init', out('new'), '--flat', '--size', 32]);
  noteSettings(read(out('new'), 'terrablock.conf'));
  await noteJson(['probe', world, latLonOf(-22, -22)]);
  await noteJson(['models', world]);
  await noteJson(['render', world, ...area, '--size', 16, '-o', out('view.png')]);
  await noteJson(['export', world, ...area, '-o', out('save')]);
  await noteJson(['backup', world, '-o', out('copy')]);
  await noteJson(['prewarm', world, ...area, '--prepare']);
  await noteJson(['design', world, 'volume'], { form: 'list, volume' });
  await noteJson(['design', world, 'export', out('ground.tif'), ...area], { form: 'export heights' });
  await noteJson(['design', world, 'export', out('points.csv')], { form: 'export points' });
  shown.add('points in a file', read(out('points.csv')).match(/.*/)[0].split(','));
  await noteJson(['design', world, 'import', out('points.csv')], { form: 'a change' });

  const point = { type: 'Point', coordinates: latLonOf(12, 24).split(',').reverse().map(Number) };
  writeFileSync(out('tree.geojson'), JSON.stringify({ type: 'Feature', properties: {}, geometry: point }));
  await noteJson(['import', out('copy'), out('tree.geojson'), '--tags', 'natural=tree'], { form: 'sources' });
  configure(out('copy'), { trees: true });
  await noteJson(['trees', out('copy'), '--radius', 30, '-o', out('trees.geojson')]);
  shown.addFields('trees in a file', JSON.parse(read(out('trees.geojson'))).features[0].properties);

  const ring = [[4, 20], [8, 20], [8, 24]].map(([x, z]) => `${latLonOf(x, z).split(',').reverse()},4`).join(' ');
  const shed = `<Polygon><extrude>1</extrude><altitudeMode>relativeToGround</altitudeMode><outerBoundaryIs><LinearRing>
    <coordinates>${ring}</coordinates></LinearRing></outerBoundaryIs></Polygon>`;
  const lost = '<Model><Link><href>lost.dae</href></Link></Model>';
  writeFileSync(out('shed.kml'), `<kml><Placemark>${shed}</Placemark><Placemark>${lost}</Placemark></kml>`);
  await noteJson(['import', out('copy'), out('shed.kml')], { form: 'models' });

  writeFileSync(out('copy/world/region/r.0.0.mca'), 'damaged');
  await noteJson(['check', out('copy')], { status: 1 });
  shown.add('exit status', ['0 done', '1 failed', `${(await terrablock(['check'])).status} wrong usage`]);

  const { url } = await standIns(t, [new Village(scratchFolder(t), 0, 0)]);
  appendFileSync(out('copy/terrablock.conf'), `download { enabled = yes\n mirror = "${url}" }\n`);
  await noteJson(['fetch', out('copy'), ...area, '--estimate']);
  appendFileSync(out('copy/terrablock.conf'), 'download { extracts_url = "https://download.geofabrik.de/none" }\n');
  await noteJson(['doctor', out('copy')], { status: 1 });
}

// Bodies with an unknown field are refused, so success shows that those sent are known.
async function noteRoute(server, route, path = route.split(' ')[1], body = undefined) {
  const headers = { authorization: `Bearer ${server.token}` };
  const answer = await ask(server, path, { method: route.split(' ')[0], headers, body: body && JSON.stringify(body) });
  assert.ok(answer.status < 300, `${route}: ${answer.status} ${answer.bytes}`);
  shown.add(route, all(path, /[?&](\w+)=/g).map((name) => `< ?${name}`));
  shown.addFields(route, body, '< ');
  return shown.addFields(route, answer.json) || answer.bytes.toString();
}

async function notePublicRoutes(server) {
  const note = (route, rest = '') => noteRoute(server, route, route.split(' ')[1] + rest);
  for (const name of ['world', 'players', 'tours', 'design']) await note(`GET api/${name}`);
  await note('GET healthz');
  shown.add('GET metrics', all(await note('GET metrics'), /^(\w+)/gm));
  for (const layer of ['blocks', 'imagery', 'infrared', 'landcover', 'height', 'contours', 'regions']) {
    await get(server, `tiles/${layer}/0/0/0.png`);
    shown.add('GET tiles/*/*/*/*.png', [`< ${layer}`]);
  }
  await noteRoute(server, 'GET xyz/*/*/*/*.png', 'xyz/height/18/131072/131072.png');
  await noteRoute(server, 'GET surface/*/*/*.bin', 'surface/0/0/0.bin');
  await noteRoute(server, 'GET faces/*/*.bin', 'faces/0/0.bin');
  await noteRoute(server, 'GET **', '');
  shown.add('links to the map', all((await get(server, 'app/address.js')).bytes.toString(), /fields\.get\('(\w+)'/g));
  shown.addFields('any route that fails', (await ask(server, 'api/point')).json);

  await note('GET api/search', '?q=Mill&x=0&z=0');
  assert.equal((await note('GET api/point', '?x=3&z=4')).z, 4);
  assert.equal((await note('GET api/point', `?at=${latLonOf(5, 6)}`)).z, 6);
  for (const line of ['through=1', 'points=1,2', 'line=0,0,9,9']) await note('GET api/design/profile', `?${line}`);
  const measures = `timestamp=${Math.floor(Date.now() / 1000) - 600}&altitude=51&accuracy=4`;
  await note('GET api/gps/report', `?token=${server.token}&id=Ann&lat=0.0001&lon=0&${measures}`);
  await note('POST api/gps/report', '?id=Bo&location=0,0.0001');
  const { markers } = await note('GET api/gps');
  const ann = markers.find(({ name }) => name === 'Ann');
  assert.deepEqual([ann.lat, ann.altitude_m, ann.accuracy_m, ann.stale], [0.0001, 51, 4, true]);
}

async function noteAdminRoutes(server) {
  const post = (name, body) => noteRoute(server, `POST api/admin/${name}`, undefined, body);
  for (const name of ['players', 'status', 'jobs']) await noteRoute(server, `GET api/admin/${name}`);
  for (const [id, verb] of [[2, 'pause'], [2, 'cancel'], [3, 'resume']]) {
    await noteRoute(server, `POST api/admin/jobs/*/${verb}`, `api/admin/jobs/${id}/${verb}`);
  }
  const areas = [{ box: { min_x: 0, min_z: 0, max_x: 9, max_z: 9 } }, { polygon: [[0, 0], [9, 0], [0, 9]] }];
  for (const area of [...areas, { bbox: `${latLonOf(0, 0)},${latLonOf(9, 9)}`, force: false }]) {
    await post('estimate', area);
    await post('jobs', area);
  }
  await post('teleport', { player: 'Alex', x: 4, z: 4 });
  await post('teleport', { player: 'Alex', at: latLonOf(4, 3) });

  const measures = { radius_m: 1, slope_deg: 60, design: 'trial' };
  const orders = [
    { do: 'add', key: 'a', x: 12, z: 24, height_m: 1, mode: 'fill', name: 'A', ...measures },
    { do: 'add', key: 'b', link: 'a', lat: -0.0002, lon: 0.00014, elevation_m: 51, ...measures },
    { do: 'stamp', x: 0, z: 24, heightmap: 'mound', width_m: 4, turn_deg: 9, strength: 0.5, fade_m: 1, design: 'trial' },
    ...['unlink', 'link'].map((verb) => ({ do: verb, from: 'a', to: 'b' })),
    { do: 'change', id: 'a', raise_m: 1 },
    { do: 'remove', id: 'b' },
    ...['off', 'on', 'only', 'clear', 'discard'].map((verb) => ({ do: verb, design: 'pit' })),
  ];
  await post('design', { orders });
  shown.add('POST api/admin/design', orders.map((order) => `< orders[].do = ${order.do}`));
  await post('design/undo');
  await post('design/redo');
  await noteRoute(server, 'GET api/admin/design/volume', 'api/admin/design/volume?design=dam');
}

// The console's help has the forms that need no player, and an operator's has the rest.
async function noteGameCommands(server, operator) {
  const from = server.output.length;
  await server.type('help\nlist', /players? online/);
  shown.add('on the console', all(server.output.slice(from), /^([a-z].*?) +- /gm));
  await operator.command('help');
  await operator.command('list', /players? online/);
  shown.add('in the game', operator.messages.flatMap(({ text }) => all(text, /^(\/.*?) - /g)));
}

async function noteServer(t, world) {
  const server = await serveWithAuth(t, world);
  const events = await watchEvents(t, server);
  shown.add('GET api/events');
  const alex = await joinGame(t, server, { name: 'Alex' });
  await noteGameCommands(server, alex);
  await server.type('map show Alex', /map/);
  await events.next('players', ({ players }) => players.length > 0);
  await notePublicRoutes(server);
  await noteAdminRoutes(server);
  await events.next('gps', ({ markers }) => markers.length > 0);

  // No request lists the routes or the events, so new ones are looked for in the source.
  const source = readdirSync(join(PROJECT, 'server/map')).map((name) => read(PROJECT, 'server/map', name)).join('');
  for (const name of all(source, /(?:streams_send|tell_if_changed)\([\w>-]+, "(\w+)"/g)) {
    await until(() => events.all(name).length > 0, `the event ${name}`);
    for (const data of events.all(name)) shown.addFields(`event ${name}`, data);
  }
  for (const [, method, path] of source.matchAll(/\{"([A-Z]+)", +"(.*?)", +route_/g)) {
    assert.ok(shown.has(`${method} ${path}`), `this test does not ask for ${method} ${path}`);
  }
  return server;
}

// An entry has a uuid when its player is here.
async function noteLists(server, world) {
  const changes = {
    'ops.json': 'op Alex 3',
    'whitelist.json': 'whitelist add Alex',
    'muted-players.json': 'mute Alex',
    'banned-players.json': 'ban Alex',
    'banned-ips.json': 'ban-ip 192.0.2.8',
  };
  for (const [name, line] of Object.entries(changes)) {
    const before = read(world, name);
    await server.type(line, /Alex|192/);
    await until(() => read(world, name) !== before, `${name} to be written`);
    for (const entry of JSON.parse(read(world, name))) shown.addFields(name, entry);
  }
}

test('the program has every promised name, and none that is not recorded', needsSharedData(), async (t) => {
  const withJson = await noteCommands();
  await noteResults(t, storedWorld(t, 1));
  for (const name of withJson) assert.ok(shown.has(`terrablock ${name} --json`), `this test does not run ${name} --json`);

  const world = storedWorld(t, 1);
  await noteLists(await noteServer(t, world), world);

  if (process.env.RECORD) shown.record();
  const recorded = Names.recorded();
  assert.deepEqual({ gone: recorded.without(shown), notRecorded: shown.without(recorded) }, { gone: [], notRecorded: [] });
});

test('the manual has every recorded name', () => {
  const recorded = Names.recorded();
  const [commands, settings, api] = ['commands', 'settings', 'map-api'].map((page) => read(PROJECT, `docs/${page}.md`));
  const sectionOf = (page, title) => page.match(RegExp(`^#+ ${title}\n[^]*?(\n#|$(?![^]))`, 'm'))?.[0] ?? '';
  const lastWord = (line) => line.match(/\w+$/)[0];
  const missing = [];
  const expect = (pattern, isDocumented) =>
    missing.push(...recorded.under(pattern).filter(([where, line]) => !isDocumented(where, line)).map(String));

  expect(/^terrablock (\w+)$/, (name, line) => /^-(-help|h)/.test(line) || sectionOf(commands, name).includes(line.split(' ')[0]));
  expect(/^terrablock (\w+) --json/, (name, line) => {
    return (sectionOf(commands, name) + (name === 'design' ? api : '')).includes(`\`${lastWord(line)}\``);
  });
  expect(/^terrablock\.conf (\w+)/, (block, line) => sectionOf(settings, block).includes(`\`${line.split(' ')[0]}\``));
  expect(/^(environment)/, (_, name) => commands.includes(name));
  expect(/^(in the game)/, (_, form) => commands.includes(`\`${form.split(' ')[0]}`));
  expect(/^((?:GET|POST) api.*|event .*)/, (_, line) => RegExp(`\\b${lastWord(line)}\\b`).test(api));
  assert.deepEqual(missing, []);
});
