// What the stand-ins know of the Earth: some sites, and open sea everywhere else.
//
// A site is { box: [west, south, east, north], osm, extracts, places } and layers, each a function of (lon, lat)
// that gives NaN where it has no value:
//   elevation  metres               depth   metres, negative under water    cover   a WorldCover class
//   canopy     metres               nlcd    an NLCD class
//   colour     (lon, lat, band): red, green, blue and infrared as 0 to 255  aerial  the same, as NAIP has it
// `survey` is { box, zoom, elevation }: finer heights for a part of the site. A box may reach past 180°.

const HALF_WORLD_M = 20037508.342789244;
const DEGREES = 180 / Math.PI;

const MERCATOR = {
  lon: (x) => (x / HALF_WORLD_M) * 180,
  lat: (y) => Math.atan(Math.sinh((y / HALF_WORLD_M) * Math.PI)) * DEGREES,
};
const GEOGRAPHIC = { lon: (x) => x, lat: (y) => y };
const PROJECTIONS = { 3857: MERCATOR, 4326: GEOGRAPHIC };

// A grid is { epsg, west, north, stepX, stepY, width, height }, in the units of its coordinate system.
export const gridOver = (epsg, [west, south, east, north], width, height) => {
  return { epsg, west, north, stepX: (east - west) / width, stepY: (north - south) / height, width, height };
};

export function tileGrid(z, x, y, pixels) {
  const side = (2 * HALF_WORLD_M) / 2 ** z;
  const [west, north] = [x * side - HALF_WORLD_M, HALF_WORLD_M - y * side];
  return gridOver(3857, [west, north - side, west + side, north], pixels, pixels);
}

export function degreesOf({ epsg, west, north, stepX, stepY, width, height }) {
  const { lon, lat } = PROJECTIONS[epsg];
  return [lon(west), lat(north - height * stepY), lon(west + width * stepX), lat(north)];
}

export const overlap = (a, b) =>
  a[1] < b[3] && b[1] < a[3] && [-360, 0, 360].some((turn) => a[0] < b[2] + turn && b[0] + turn < a[2]);

export const sitesUnder = (sites, grid, layer) =>
  sites.filter((site) => site[layer] && overlap(degreesOf(grid), site.box));

// The layer at the centre of each pixel, row by row from the north. Later sites lie over earlier ones.
export function sample(sites, grid, layer, band) {
  const values = new Float32Array(grid.width * grid.height).fill(NaN);
  const projection = PROJECTIONS[grid.epsg];
  for (const { box, [layer]: valueAt } of sitesUnder(sites, grid, layer)) {
    const lons = Float64Array.from({ length: grid.width }, (_, column) => {
      const lon = projection.lon(grid.west + (column + 0.5) * grid.stepX);
      return lon < box[0] && lon >= -180 ? lon + 360 : lon;
    });
    for (let row = 0; row < grid.height; row++) {
      const lat = projection.lat(grid.north - (row + 0.5) * grid.stepY);
      if (lat < box[1] || lat > box[3]) continue;
      for (let column = 0; column < grid.width; column++) {
        if (lons[column] < box[0] || lons[column] > box[2]) continue;
        const value = valueAt(lons[column], lat, band);
        if (!Number.isNaN(value)) values[row * grid.width + column] = value;
      }
    }
  }
  return values;
}

export const withSurveys = (sites) => [...sites, ...sites.flatMap((site) => site.survey ?? [])];

// Runs `make` at the first call, and gives the same result from then on.
export function once(make) {
  let result;
  return () => (result ??= make());
}
