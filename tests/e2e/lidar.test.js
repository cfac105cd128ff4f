import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { needsSharedData, scratchFolder, sharedData } from './support/files.js';
import { report, succeed, terrablock } from './support/program.js';
import { makeWorld } from './support/worlds.js';

const nebraska = () => sharedData('lidar/nebraska-ftus-1.4.las');
const delft = () => sharedData('lidar/delft-ahn3-no-crs.laz');

test('import adds a cloud to the settings once, and a bad one changes nothing', needsSharedData(), async (t) => {
  const scratch = scratchFolder(t);
  const zip = join(scratch, 'survey.zip');
  execFileSync('zip', ['-qj', zip, sharedData('lidar/mississippi-unit-override.las')]);
  execFileSync('zip', ['-qj', zip, sharedData('models/citygml/denhaag_parts.gml')]);
  const world = await makeWorld(t, ['--lidar', nebraska(), '--border', 20]);
  const settings = join(world, 'terrablock.conf');
  appendFileSync(settings, '# my own remark');
  const before = readFileSync(settings, 'utf8');

  const cut = join(scratch, 'cut.las');
  writeFileSync(cut, readFileSync(nebraska()).subarray(0, 50000));
  const refused = await terrablock(['import', world, cut]);
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /cut\.las: it is cut short, with \d+ of its 25408 points/);
  assert.equal(readFileSync(settings, 'utf8'), before);

  const added = await succeed(['import', world, zip]);
  assert.match(added.stdout, /6280 points in NAD83 \/ Mississippi West.*heights in feet\n *lies in 32\.98\d+,-91\.15/);
  assert.match(added.stderr, /around 32\.98\d+,-91\.14\d+, wholly outside this world/);
  assert.match(added.stderr, /only the point clouds .* such as .*denhaag_parts\.gml/);
  assert.equal((await report(['import', world, zip])).sources_added, 0);
  assert.equal(readFileSync(settings, 'utf8'), `${before}\nsource {\n    role = lidar\n    path = "${zip}"\n}\n`);
  assert.equal(readdirSync(join(world, 'cache/lidar')).filter((name) => name !== 'lock').length, 1);
});

test('a file asks for what it lacks: its CRS, or the library that unpacks it', needsSharedData(), async (t) => {
  const world = join(scratchFolder(t), 'world');
  const env = { ...process.env, TERRABLOCK_LASZIP: join(world, 'none.so') };
  const placeless = await terrablock(['init', world, '--lidar', delft()], { env });
  assert.match(placeless.stderr, /no-crs\.laz: it does not state its coordinate system.*--crs/);
  const packed = await terrablock(['init', world, '--lidar', delft(), '--crs', 'EPSG:28992'], { env });
  assert.match(packed.stderr, /no-crs\.laz: LAZ needs the LASzip library.*conda-forge laszip/);
  assert.deepEqual([placeless.status, packed.status, existsSync(world)], [1, 1, false]);
});
