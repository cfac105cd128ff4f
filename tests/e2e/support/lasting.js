// Checks a save against the game's rules for what stays put, and against the outlines that GDAL reads from the map.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './files.js';
import { SavedBlocks } from './saved-blocks.js';
import { crsOf } from './worlds.js';

const SOIL = /^(grass_block|dirt|coarse_dirt|rooted_dirt|podzol|moss_block|mud|farmland)$/;
const HERB =
  /^(short_grass|tall_grass|(large_)?fern|dandelion|poppy|oxeye_daisy|azure_bluet|cornflower|allium|\w+_tulip|blue_orchid|lily_of_the_valley|lilac|peony|rose_bush|sunflower|pink_petals|(flowering_)?azalea)$/;
const CROP = /^(wheat|potatoes|carrots|beetroots)$/;
const LOOSE = /^(sand|red_sand|gravel|\w+_concrete_powder|\w*anvil)$/;
const NOT_A_WALL = /glass|door$|^air$|^water$|^vine$|_(wall|fence|bars|slab|sign)$/;
const SIDES = { north: [0, -1], south: [0, 1], west: [-1, 0], east: [1, 0] };
const TALLEST_ROOM = 40;

const isOpen = (block) => block && (block.isOpen ??= block.name === 'air' || HERB.test(block.name) || CROP.test(block.name));

// Whether a column and all its neighbours lie in the map's polygons, so that rounding has no say; or `some` of them.
function columnsOf(t, folder, extract, where, howMany = 'every') {
  const file = join(scratchFolder(t), 'shapes.geojson');
  const crs = crsOf(folder);
  execFileSync('ogr2ogr', ['-q', '-t_srs', crs, '-where', where, file, extract, 'multipolygons'], { stdio: 'pipe' });
  const key = (x, z) => x * 0x8000 + z;
  const columns = new Set();
  for (const { geometry } of JSON.parse(readFileSync(file, 'utf8')).features) {
    const crossings = new Map();
    for (const ring of geometry.coordinates.flat()) {
      ring.slice(1).forEach(([x1, north1], i) => {
        const [x0, z0, z1] = [ring[i][0], -ring[i][1], -north1];
        for (let z = Math.ceil(Math.min(z0, z1) - 0.5); z + 0.5 < Math.max(z0, z1); z++) {
          if (!crossings.has(z)) crossings.set(z, []);
          crossings.get(z).push(x0 + ((x1 - x0) * (z + 0.5 - z0)) / (z1 - z0));
        }
      });
    }
    for (const [z, xs] of crossings) {
      xs.sort((a, b) => a - b);
      for (let i = 0; i < xs.length; i += 2) {
        for (let x = Math.ceil(xs[i] - 0.5); x + 0.5 < xs[i + 1]; x++) columns.add(key(x, z));
      }
    }
  }
  const around = [[0, 0], ...Object.values(SIDES)];
  return (x, z) => around[howMany](([dx, dz]) => columns.has(key(x + dx, z + dz)));
}

// For each kind of block: which names, and a function that gives the fault at a place, if there is one.
function rulesFor(save, isBuilding, isPitch) {
  const beside = (x, y, z) => Object.values(SIDES).map(([dx, dz]) => save.at(x + dx, y, z + dz));
  const isIndoors = (x, y, z) =>
    isBuilding(x, z) &&
    Array.from({ length: TALLEST_ROOM }, (_, up) => save.at(x, y + 1 + up, z)).some(
      (block) => !isOpen(block) && !/_(leaves|log|wood)$/.test(block.name),
    );

  function herb(x, y, z, { name, properties: { half } }) {
    const below = save.at(x, y - 1, z);
    if (half && save.at(x, half === 'lower' ? y + 1 : y - 1, z).name !== name) return 'half a plant';
    if (half !== 'upper' && !SOIL.test(below.name)) return `a plant on ${below.name}`;
    return isPitch(x, z) ? 'a plant on a pitch or pool' : isIndoors(x, y, z) && 'a plant indoors';
  }

  function ivy(x, y, z, { properties }) {
    const sides = Object.keys(SIDES).filter((side) => properties[side] === 'true');
    const walls = sides.map((side) => save.at(x + SIDES[side][0], y, z + SIDES[side][1])?.name ?? 'unsaved');
    const above = save.at(x, y + 1, z);
    if (walls.some((wall) => /glass|_door$/.test(wall))) return 'ivy on glass or a door';
    const holds = (side, i) => !NOT_A_WALL.test(walls[i]) || (above.name === 'vine' && above.properties[side] === 'true');
    return !(sides.length > 0 && sides.every(holds)) && 'ivy that falls';
  }

  // Flowing water is where the game would have it already.
  function water(x, y, z, { properties: { level } }) {
    const leaks = (dx, dy, dz) => isOpen(save.at(x + dx, y + dy, z + dz));
    const flows = leaks(0, -1, 0) || leaks(-1, 0, 0) || leaks(1, 0, 0) || leaks(0, 0, -1) || leaks(0, 0, 1);
    return level === '0' && flows && 'water that flows';
  }

  return {
    plants: [HERB, herb],
    crops: [CROP, (x, y, z) => save.at(x, y - 1, z).name !== 'farmland' && 'a crop off farmland'],
    farmland: [/^farmland$/, (x, y, z) => !CROP.test(save.at(x, y + 1, z).name) && 'farmland that dries out'],
    leaves: [
      /_leaves$/,
      (x, y, z, { properties }) =>
        properties.persistent !== 'true' ? 'leaves that decay' : isIndoors(x, y, z) && 'leaves indoors',
    ],
    trunks: [
      /_log$/,
      (x, y, z, { name }) =>
        !name.startsWith('stripped') && save.at(x, y - 1, z).name === 'grass_block' && 'grass that dies under a log',
    ],
    ivy: [/^vine$/, ivy],
    'loose blocks': [LOOSE, (x, y, z) => /^(air|water)$/.test(save.at(x, y - 1, z).name) && 'a block that falls'],
    cacti: [
      /^cactus$/,
      (x, y, z) =>
        (!/^(cactus|sand|red_sand)$/.test(save.at(x, y - 1, z).name) ||
          beside(x, y, z).some((block) => block && !isOpen(block) && block.name !== 'dead_bush')) &&
        'a cactus that breaks',
    ],
    water: [/^water$/, water],
  };
}

// Gives the number of chunks, how many blocks of each kind were looked at, and the places of each fault.
export function checkLasting(t, folder, extract) {
  const save = new SavedBlocks(folder);
  const outlines = (...which) => (extract ? columnsOf(t, folder, extract, ...which) : () => false);
  const onGround = `(other_tags IS NULL OR NOT (other_tags LIKE '%"layer"%' OR other_tags LIKE '%"location"%'))`;
  const isPitch = outlines(`leisure IN ('pitch', 'swimming_pool') AND ${onGround}`);
  const isBed = outlines(`leisure = 'garden'`, 'some');
  const rules = Object.entries(
    rulesFor(
      save,
      outlines(`building IS NOT NULL AND building NOT IN ('no', 'roof')`),
      (x, z) => isPitch(x, z) && !isBed(x, z),
    ),
  );
  const counts = Object.fromEntries(rules.map(([kind]) => [kind, 0]));
  const faults = {};
  const visitorOf = (name) => {
    const [kind, [, faultAt] = []] = rules.find(([, [names]]) => names.test(name)) ?? [];
    const visitor = (x, y, z, block) => {
      counts[kind]++;
      const fault = faultAt(x, y, z, block);
      if (fault) (faults[fault] ??= []).push([x, y, z]);
    };
    return kind ? visitor : false;
  };
  const visitors = {};
  const chunks = save.visit(({ name }) => (visitors[name] ??= visitorOf(name)));
  return { chunks, counts, faults };
}
