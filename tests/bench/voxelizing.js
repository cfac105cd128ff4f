import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { BUILD } from './common.js';

export function voxelizing() {
  const { house, tower, doubled } = JSON.parse(execFileSync(join(BUILD, 'voxelize_speed'), { encoding: 'utf8' }));
  return [
    {
      measure: 'Voxelizing a plain building of 500 triangles',
      figure: `${house.toFixed(2)} ms`,
      baseline: `${(house / tower).toFixed(3)} of the time for the surface of a 110 m tower`,
      target: '1 ms',
      met: house < 1,
    },
    {
      measure: 'Voxelizing that tower at twice the size',
      figure: `${(doubled / tower).toFixed(1)} times as long`,
      baseline: `${tower.toFixed(0)} ms`,
      target: 'about 4 times, not 8',
      met: doubled < 5 * tower,
    },
  ];
}
