// An invented site that can be put anywhere: a village on a plateau, with a street that runs east from its centre.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const PLATEAU_M = 40;
export const HOUSE_HEIGHT_M = 9;
// The middle of each house, in metres east and south of the centre. The last is beyond the first kilometre.
export const HOUSES = { near: [20, -20], next: [50, 20], far: [1800, -20] };

const wrapped = (lon) => ((lon + 540) % 360) - 180;

export class Village {
  elevation = () => PLATEAU_M;
  cover = () => 30;
  houses = Object.values(HOUSES).map((at) => ({ at, height: HOUSE_HEIGHT_M }));

  // The land reaches `reach` degrees from the centre. The map is written into `folder`.
  constructor(folder, lat, lon, { name = 'Ambridge', reach = 0.6, bytes } = {}) {
    Object.assign(this, { lat, lon, osm: join(folder, `${name}.opl`) });
    const west = wrapped(lon - reach);
    this.box = [west, lat - reach, west + 2 * reach, lat + reach];
    const region = [Math.max(-180, lon - 1), lat - 1, Math.min(180, lon + 1), lat + 1];
    this.extracts = [{ path: `atlantis/${name.toLowerCase()}-county`, name: `${name} County`, box: region, bytes }];
    this.places = [{ name, lat, lon, osm_value: 'village', country: 'Atlantis' }];
    this.writeMap();
  }

  // [lat, lon] of a place so many metres east and south of the centre, on WGS 84.
  degrees(x, z) {
    const radians = (this.lat * Math.PI) / 180;
    const squeeze = 1 - 0.00669438 * Math.sin(radians) ** 2;
    const perDegree = 111319.491 / Math.sqrt(squeeze);
    const lat = this.lat - (z * squeeze) / (perDegree * (1 - 0.00669438));
    return [lat, wrapped(this.lon + x / (perDegree * Math.cos(radians)))].map((value) => value.toFixed(7));
  }

  // Writes the houses as they are now. They are ways 1, 2 and so on, and a change to one needs a higher `version`.
  writeMap() {
    const nodes = [];
    const node = (x, z) => {
      const [lat, lon] = this.degrees(x, z);
      return `n${nodes.push(`n${nodes.length + 1} v1 x${lon} y${lat}`)}`;
    };
    const ways = this.houses.map(({ at: [x, z], height, version = 1, more = '' }, i) => {
      const corners = [node(x - 6, z - 6), node(x - 6, z + 6), node(x + 6, z + 6), node(x + 6, z - 6)];
      return `w${i + 1} v${version} Tbuilding=yes,roof:shape=flat,height=${height}${more} N${corners},${corners[0]}`;
    });
    ways.push(`w${ways.length + 1} v1 Thighway=residential N${[0, 900, 1900].map((x) => node(x, 0))}`);
    writeFileSync(this.osm, `${[...nodes, ...ways].join('\n')}\n`);
  }
}
