import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { scratchFolder } from './support/files.js';
import { report, Run, terrablock } from './support/program.js';
import { savedChunks } from './support/saves.js';
import { serve } from './support/server.js';
import { until } from './support/wait.js';
import { configure, latLonOf, plainWorld } from './support/worlds.js';

const TRIANGLE = `<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="a" count="9">0 0 0 4 0 0 0 0 9</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="n"><node><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#n"/></scene></COLLADA>`;

function savedRegions(folder) {
  const regions = join(folder, 'world/region');
  return existsSync(regions) ? readdirSync(regions).filter((name) => name.endsWith('.mca')) : [];
}

// Starts a run that is far too long, and interrupts it once it has saved something.
async function interruptedRun(folder, signal) {
  const before = savedRegions(folder).length;
  const run = new Run(['prewarm', folder, '--radius', '50km', '--threads', 1]);
  await until(() => savedRegions(folder).length > before || !run.running, 'a region');
  run.child.kill(signal);
  return run.ended();
}

test('prewarm writes what is missing or has changed, and counts just that', async (t) => {
  const folder = await plainWorld(t, 128);
  configure(folder, { yards: false });
  const box = `${latLonOf(-1, 0)},${latLonOf(40, 20)}`;
  const first = await report(['prewarm', folder, '--bbox', box]);
  assert.deepEqual([first.chunks, first.regions, first.skipped], [4 * 2, 2, 0]);
  const [inside, outside] = await savedChunks(folder, [
    { x: 47, z: 31 },
    { x: 48, z: 31 },
  ]);
  assert.ok(inside && !outside);

  const rest = await report(['prewarm', folder, '--radius', '5km']);
  assert.deepEqual([rest.chunks, rest.skipped], [16 * 16 - 8, 8]);

  const files = scratchFolder(t);
  writeFileSync(join(files, 'sail.dae'), TRIANGLE);
  await report(['import', folder, join(files, 'sail.dae'), '--at', latLonOf(70, 72)]);
  // The model's chunk, those whose trees could reach it, and a ring for light.
  const { chunks } = await report(['prewarm', folder, '--radius', '5km']);
  assert.ok(chunks >= 3 * 3 && chunks <= 5 * 5, `${chunks} chunks were made again`);

  const coordinates = latLonOf(-70, -72).split(',').reverse().map(Number);
  writeFileSync(join(files, 'spot.geojson'), JSON.stringify({ type: 'Point', coordinates }));
  const forced = await terrablock(['prewarm', folder, '--area', 'spot.geojson', '--force'], { cwd: files });
  assert.match(forced.stdout, /Saved 1 chunk in 1 region/);
});

test('--area takes a zipped folder with a shapefile, and refuses one that is cut short', async (t) => {
  const folder = await plainWorld(t);
  const cwd = scratchFolder(t);
  const rows = [-40, 8, 40].map((x) => `${x},POINT(${latLonOf(x, 8).split(',').reverse().join(' ')})`);
  writeFileSync(join(cwd, 'spots.csv'), `id,WKT\n${rows.join('\n')}\n`);
  execFileSync('ogr2ogr', ['-s_srs', 'EPSG:4326', '-t_srs', 'EPSG:32631', 'shapes', 'spots.csv'], { cwd });
  execFileSync('zip', ['-qr', 'shapes.zip', 'shapes'], { cwd });
  assert.equal((await report(['prewarm', folder, '--area', join(cwd, 'shapes.zip')])).chunks, 3);

  writeFileSync(join(cwd, 'shapes/blank.geojson'), Buffer.alloc(33 << 20, ' '));
  execFileSync('zip', ['-qr', 'shapes.zip', 'shapes'], { cwd });
  for (const command of [['prewarm', folder, '--area'], ['import', folder]]) {
    assert.match((await terrablock([...command, join(cwd, 'shapes.zip')])).stderr, /more than 200 times its size/);
  }

  truncateSync(join(cwd, 'shapes/spots.shp'), 140);
  const run = await terrablock(['prewarm', folder, '--area', join(cwd, 'shapes/spots.shp')]);
  assert.equal(run.status, 1);
  assert.match(run.stderr, /spots\.shp: it is damaged/);
});

test('prewarm goes on after Ctrl-C and after kill -9', async (t) => {
  const folder = await plainWorld(t, 100);
  writeFileSync(join(folder, 'terrablock.conf'), 'world { border = 51200 }\n', { flag: 'a' });
  const stopped = await interruptedRun(folder, 'SIGINT');
  assert.equal(stopped.status, 1);
  assert.match(stopped.stderr, /stopped after \d+ of \d+ chunks/);
  await interruptedRun(folder, 'SIGKILL');

  const corner = `${latLonOf(-49990, -49990)},${latLonOf(-49980, -49980)}`;
  const again = await terrablock(['prewarm', folder, '--bbox', corner]);
  assert.match(again.stdout, /^\d+ chunks were up to date/);
  assert.equal(again.stderr, '');
});

test('a running server takes the job, and stops it when either side ends', async (t) => {
  const folder = await plainWorld(t, 100);
  writeFileSync(join(folder, 'terrablock.conf'), 'world { border = 51200 }\n', { flag: 'a' });
  const server = await serve(t, folder);
  assert.equal((await report(['prewarm', folder, '--radius', 32])).chunks, 4 * 4);
  await server.logged(/Running prewarm/);

  const missing = await terrablock(['prewarm', folder, '--area', 'nowhere.kml']);
  assert.equal(missing.status, 1);
  assert.match(missing.stderr, /nowhere\.kml: there is no such file/);
  assert.match((await interruptedRun(folder, 'SIGINT')).stderr, /stopped after/);

  const from = server.output.length;
  const abandoned = terrablock(['prewarm', folder, '--radius', '50km']);
  await server.logged(/Running prewarm/, from);
  await server.stop();
  assert.match((await abandoned).stderr, /the server is shutting down/);
  assert.ok(!existsSync(join(folder, 'terrablock.sock')));
});

test('prewarm wants exactly one area', async () => {
  for (const options of [[], ['--radius', 5, '--area', 'a.kml'], ['--area', 'a.kml', '--at', '1,1']]) {
    const run = await terrablock(['prewarm', 'anywhere', ...options]);
    assert.equal(run.status, 2);
    assert.match(run.stderr, /--area/);
  }
});
