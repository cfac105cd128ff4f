import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { join } from './strict/player.js';
import { needsSharedData, scratchFolder, sharedData } from './support/files.js';
import { report, succeed, terrablock } from './support/program.js';
import { serve } from './support/server.js';
import { configure, latLonOf, makeWorld, plainWorld, terrainWorld } from './support/worlds.js';

const SEA_LEVEL_Y = 62;
const cube = () => sharedData('models/collada/cube_tristrips.dae');

function blockKml(t, { altitude, mode = 'relativeToGround', more = '' }) {
  const corners = ['0,0', '0.0001,0', '0.0001,0.0001', '0,0.0001'].map((corner) => `${corner},${altitude}`);
  const path = joinPath(scratchFolder(t), 'doc.kml');
  writeFileSync(
    path,
    `<kml><Folder><name>Plans</name>${more}<Placemark><name>Hall</name><Polygon><extrude>1</extrude>
     <altitudeMode>${mode}</altitudeMode><outerBoundaryIs><LinearRing><coordinates>${corners.join(' ')}
     </coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></Folder></kml>`,
  );
  return path;
}

test('the UN Secretariat stands in New York, with its top 164 m above the sea', needsSharedData(), async (t) => {
  const world = await makeWorld(t, ['--elevation', sharedData('sites/new-york/elevation.tif')]);
  const result = await report(['import', world, sharedData('models/kmz/nyc_un_headquarters.kmz')]);
  assert.deepEqual([result.buildings, result.skipped, result.replaced], [1, 0, 0]);
  const [model] = result.models;
  assert.ok(Math.abs(model.lat - 40.749423) < 2e-5 && Math.abs(model.lon + 73.96804) < 2e-5, JSON.stringify(model));
  const tower = await report(['probe', world, '40.748914,-73.968093']);
  assert.deepEqual([tower.kind, tower.top_y - SEA_LEVEL_Y], ['model', 164]);
});

test('a bad import says why and stores nothing; a good one freezes the world', needsSharedData(), async (t) => {
  const world = await plainWorld(t, 40);
  const macky = sharedData('models/kmz/boulder_macky.kmz');
  const cut = joinPath(scratchFolder(t), 'cut.kmz');
  writeFileSync(cut, readFileSync(macky).subarray(0, 50000));
  for (const [args, status, message] of [
    [[cube()], 1, /cube_tristrips\.dae: .*--at LAT,LON/],
    [[macky], 1, /boulder_macky\.kmz: .*40\.0\d+,-105\.27\d+, outside the world/],
    [[cube(), cut, '--at', '0,0'], 1, /cut\.kmz: .*cut short/],
    [[cube(), '--up', 'w'], 2, /x, y or z/],
  ]) {
    const run = await terrablock(['import', world, ...args]);
    assert.equal(run.status, status, run.output);
    assert.match(run.stderr, message);
  }
  assert.equal((await report(['probe', world, '0,0'])).kind, 'ground');

  const run = await succeed(['import', world, cube(), '--at', '0,0', '--unit', '0,1']);
  assert.match(run.stdout, /at -?0\.0000\d+,-?0\.0000\d+ .* 10 m tall\nImported 1 model/);
  configure(world, { scale: 2 });
  assert.match((await terrablock(['probe', world, '0,0'])).stderr, /scale/);
});

test('files of one name stay side by side, and what is replaced is named', async (t) => {
  const world = await plainWorld(t, 40);
  const [low, middle, high] = [5, 10, 15].map((altitude) => blockKml(t, { altitude }));
  const both = await report(['import', world, low, middle, low]);
  assert.deepEqual([both.buildings, both.replaced_files], [2, []]);
  rmSync(low);
  const run = await succeed(['import', world, high]);
  assert.deepEqual(run.stdout.match(/^Replaced.*/gm), [`Replaced the earlier import of ${low}`]);
  assert.ok(run.stderr.includes(`${middle} stays on the same ground`), run.stderr);
});

test('import warns of what is buried, cut off, hidden, stacked or not used', async (t) => {
  const world = await terrainWorld(t, 40, () => 50);
  const plain = blockKml(t, { altitude: 70, mode: 'absolute', more: '<visibility>1</visibility>' });
  const quiet = await succeed(['import', world, plain, '--at', '0,0']);
  assert.match(quiet.stdout, / 20 m tall/);
  assert.doesNotMatch(quiet.stderr, /warning/i);
  for (const [args, warning] of [
    [[blockKml(t, { altitude: 20, mode: 'absolute' })], /Hall lies underground, with its top 30 m down/],
    [[blockKml(t, { altitude: 5000 })], /Hall reaches \d+ blocks above the top/],
    [[blockKml(t, { altitude: 5, more: '<visibility>0</visibility>' })], /Folder Plans is switched off/],
    [[plain, blockKml(t, { altitude: 6 }), '--at', '0,0'], /--at puts all 2 files in one place/],
    [[plain, '--crs', 'EPSG:2263'], /--crs is not used/],
  ]) {
    assert.match((await succeed(['import', world, ...args])).stderr, warning);
  }
});

test('--unit takes names', needsSharedData(), async (t) => {
  const world = await plainWorld(t, 40);
  const args = ['import', world, cube(), '--at', '0,0', '--unit'];
  // The cube's side is 100 units.
  for (const [unit, height] of Object.entries({ ft: 30, ' Inches': 3, '1cm': 1 })) {
    assert.equal((await report([...args, unit])).models[0].height_m, height);
  }
  assert.match((await terrablock([...args, 'cubit'])).stderr, /expected mm, .* not "cubit"/);
});

test('a player sees a model come and move while the server runs', needsSharedData(), async (t) => {
  const world = await plainWorld(t, 40);
  const player = await join(t, await serve(t, world), { name: 'Alex' });
  const roofAt = (x) => ({ x, y: player.feet.y + 5, z: 0 });
  const importAt = (x) => report(['import', world, cube(), '--at', latLonOf(x, 0), '--unit', '0.06']);
  const seesRoof = (x) => player.until(() => player.blockAt(roofAt(x)).name !== 'air', 'the roof');

  await importAt(20);
  await seesRoof(20);
  assert.equal((await importAt(-20)).replaced, 1);
  await seesRoof(-20);
  await player.seesBlock(roofAt(20), 'air');
});

// A CityJSONSeq of 6 m towers in longitude and latitude, 11 m apart. A null place makes a broken one.
function townLines(places) {
  const corners = [
    [0, 0],
    [5, 0],
    [0, 5],
  ];
  const head = {
    type: 'CityJSON',
    transform: { scale: [1e-5, 1e-5, 1], translate: [0, 0, 0] },
    metadata: { referenceSystem: 'https://www.opengis.net/def/crs/EPSG/0/4979' },
  };
  const walls = [0, 1, 2].map((i) => [[i, (i + 1) % 3, 3 + ((i + 1) % 3), 3 + i]]);
  const geometry = [{ type: 'MultiSurface', lod: '2', boundaries: [[[0, 2, 1]], [[3, 4, 5]], ...walls] }];
  const features = places.map((place) => ({
    type: 'CityJSONFeature',
    CityObjects: { [`house-${place}`]: { type: 'Building', geometry } },
    vertices: place === null ? [] : [0, 6].flatMap((z) => corners.map(([x, y]) => [x + 10 * place, y, z])),
  }));
  return [head, ...features].map((line) => `${JSON.stringify(line)}\n`).join('');
}

test('a folder of tiles is imported whole or not at all, and says what it skipped', async (t) => {
  const world = await plainWorld(t, 40);
  const folder = scratchFolder(t);
  const tile = (name, text) => writeFileSync(joinPath(folder, name), text);
  tile('a.jsonl', townLines([0, null, 1, 5000]));
  tile('b.jsonl', townLines([9000]));
  tile('c.jsonl', townLines([2, 2]).slice(0, -30));
  assert.match((await terrablock(['import', world, folder])).stderr, /c\.jsonl: it is cut short/);
  const tables = ['models', 'model_files', 'model_boxes', 'model_objects', 'model_summaries', 'model_imports'];
  const counts = tables.map((table) => `SELECT count(*) FROM ${table};`).join('');
  assert.equal(execFileSync('sqlite3', [joinPath(world, 'store.sqlite'), counts]).toString(), '0\n'.repeat(6));

  tile('c.jsonl', townLines([2]));
  const run = await succeed(['import', world, folder, '--threads', 2, '--json']);
  const result = JSON.parse(run.stdout);
  assert.deepEqual([result.buildings, result.skipped, result.files.map(({ count }) => count)], [3, 3, [2, 1]]);
  assert.match(run.stderr, /skipped house-null: there is no vertex/);
  assert.match(run.stderr, /b\.jsonl: house-9000: it stands at 0\.0\d+,0\.900\d+, outside the world.* 100\.\d km away/);

  tile('ground.asc', 'ncols 2\nnrows 2\nxllcorner -0.001\nyllcorner -0.001\ncellsize 0.001\n1 1\n1 1\n');
  const ground = ['--elevation', joinPath(folder, 'ground.asc'), '--crs', 'EPSG:4326'];
  const wide = await makeWorld(t, [...ground, '--border', 200000]);
  assert.match((await succeed(['import', wide, joinPath(folder, 'b.jsonl')])).stderr, /100 km from the world's origin/);
});

test('a vector file becomes a source once, and one that is not understood changes nothing', async (t) => {
  const world = await plainWorld(t, 20);
  const settings = joinPath(world, 'terrablock.conf');
  const before = readFileSync(settings, 'utf8');
  const folder = scratchFolder(t);
  const ring = [-5, 5, 5, -5, -5].map((x, i) => latLonOf(x, i % 4 < 2 ? -5 : 5).split(',').reverse().map(Number));
  const feature = { type: 'Feature', properties: { Z9: 17 }, geometry: { type: 'Polygon', coordinates: [ring] } };
  const file = joinPath(folder, 'a.geojson');
  writeFileSync(file, JSON.stringify({ type: 'FeatureCollection', features: [feature] }));
  const zip = joinPath(scratchFolder(t), 'A.ZIP');
  execFileSync('zip', ['-qj', zip, file]);

  assert.match((await terrablock(['import', world, file])).stderr, /--tags.*has the columns Z9/);
  assert.equal(readFileSync(settings, 'utf8'), before);
  const command = ['import', world, zip, '--tags', 'building=yes, roof:shape=flat, height={Z9}'];
  assert.equal((await report(command)).sources_added, 1);
  assert.equal((await report(command)).sources_added, 0);
  const house = await report(['probe', world, '0,0']);
  assert.equal(house.kind, 'building');
  assert.ok(Math.abs(house.top_y - house.ground_y - 17) <= 1, JSON.stringify(house));

  writeFileSync(joinPath(folder, 'hall.kml'), readFileSync(blockKml(t, { altitude: 9 })));
  assert.equal((await report(['import', world, folder])).imported, 1);
});

test('a model of a few blocks, and one that is there already under another name, are pointed out', async (t) => {
  const world = await plainWorld(t, 20);
  const [first, second] = ['a.obj', 'b.obj'].map((name) => joinPath(scratchFolder(t), name));
  for (const path of [first, second]) writeFileSync(path, 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
  assert.match((await succeed(['import', world, first, '--at', '0,0'])).stderr, /a\.obj: .* give its --unit/);
  const twin = await succeed(['import', world, second, '--at', '0,0']);
  assert.ok(twin.stderr.includes(`${first} gave the same models`), twin.stderr);
  assert.doesNotMatch((await succeed(['import', world, second, '--at', '0,0', '--unit', 8])).stderr, /warning/);
});

test('an archive that cannot be unpacked says what to do', async (t) => {
  const zip = joinPath(scratchFolder(t), 'locked.zip');
  execFileSync('zip', ['-qj', '-P', 'word', zip, blockKml(t, { altitude: 9 })]);
  const run = await terrablock(['import', await plainWorld(t, 20), zip]);
  assert.match(run.stderr, /doc\.kml: .*password.*import the folder/);
});
