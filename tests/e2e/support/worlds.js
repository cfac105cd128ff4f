import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './files.js';
import { succeed } from './program.js';

// Test terrain lies at 0,0 in a projection like the world's own, so a metre of the raster is exactly a block.
const TERRAIN_CRS = '+proj=tmerc +lat_0=0 +lon_0=0 +k=1 +datum=WGS84 +units=m';
const PIXEL_M = 10;
// On WGS 84 at the equator.
const METRES_PER_DEGREE = { lat: 110574.276, lon: 111319.491 };

export const PLAIN_ELEVATION_M = 10;

// `init` with these arguments, in a folder that is removed when the test ends.
export async function makeWorld(t, args) {
  const folder = join(scratchFolder(t), 'world');
  await succeed(['init', folder, ...args]);
  return folder;
}

export const demoWorld = (t) => makeWorld(t, ['--demo']);

// Bare land reaching `radius` metres from 0,0, whose elevation in metres is `elevationAt(x, z)`. `more` goes
// to `init` too.
export async function terrainWorld(t, radius, elevationAt, more = []) {
  const half = Math.ceil(radius / PIXEL_M) + 20;
  const centres = Array.from({ length: 2 * half }, (_, i) => (i - half + 0.5) * PIXEL_M);
  const corner = -half * PIXEL_M;
  const header = `ncols ${2 * half}\nnrows ${2 * half}\nxllcorner ${corner}\nyllcorner ${corner}\ncellsize ${PIXEL_M}\n`;
  const rows = centres.map((z) => centres.map((x) => elevationAt(x, z).toFixed(2)).join(' '));
  const raster = join(scratchFolder(t), 'elevation.asc');
  writeFileSync(raster, `${header}${rows.join('\n')}\n`);
  const args = ['--at', '0,0', '--border', radius, '--elevation', raster, '--crs', TERRAIN_CRS, ...more];
  const folder = await makeWorld(t, args);
  configure(folder, { grass: false, undergrowth: false });
  return folder;
}

// The quickest world to serve: level and empty.
export const plainWorld = (t, radius = 100) => terrainWorld(t, radius, () => PLAIN_ELEVATION_M);

// "LAT,LON" of the middle of a column in a `terrainWorld`.
export const latLonOf = (x, z) =>
  `${(-(z + 0.5) / METRES_PER_DEGREE.lat).toFixed(8)},${((x + 0.5) / METRES_PER_DEGREE.lon).toFixed(8)}`;

const settingsPath = (folder) => join(folder, 'terrablock.conf');
const settingLine = (name) => new RegExp(`^([ \\t]*)(?:# ?)?${name} = (.*)$`, 'm');

export const readSetting = (folder, name) => readFileSync(settingsPath(folder), 'utf8').match(settingLine(name))[2];

// The world's projection, for GDAL's tools.
export function crsOf(folder) {
  const [lat, lon] = JSON.parse(readSetting(folder, 'origin')).split(',');
  return `+proj=tmerc +lat_0=${lat} +lon_0=${lon} +datum=WGS84`;
}

// Edits terrablock.conf as an admin would: configure(folder, { whitelist: true }).
export function configure(folder, settings) {
  let text = readFileSync(settingsPath(folder), 'utf8');
  for (const [name, value] of Object.entries(settings)) {
    assert.match(text, settingLine(name));
    text = text.replace(settingLine(name), (_, indent) => `${indent}${name} = ${JSON.stringify(value)}`);
  }
  writeFileSync(settingsPath(folder), text);
}
