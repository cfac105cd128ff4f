// Which tiles the flat map shows, and when it loads them again.
import { gridSquare } from '../app/boxes.js';
import { BACKGROUND, DEFAULT_LAYER } from '../app/page.js';
import * as L from '../lib/leaflet.js';
import { BackgroundLayer } from './background.js';
import { boundsOf, showLayer, ZOOMS } from './grid.js';
import { TileLayer } from './tiles.js';

/** @import { Page } from '../app/page.js' */
/** @import { Signal } from '../app/signal.js' */

export const REGION_BLOCKS = 512;
const SHADOW_PIXELS = 64;
const BLOCK_LINES_ZOOM = 4;
// Designs move the ground too.
const CHANGING_LAYERS = [DEFAULT_LAYER, 'height', 'contours'];
const STACK = { sketch: 1, base: 2, lines: 3, overlay: 4 };

/**
 * @param {L.Map} map
 * @param {Page} page
 * @param {Signal<boolean>} shown
 */
export function addLayers(map, page, shown) {
  const { world, live } = page;
  const { block_level: blockLevel, max_level: maxLevel } = world.tiles;
  const layers = new Map(
    world.layers.map(({ id, overlay }) => [
      id,
      new TileLayer(world, id, { zIndex: STACK[overlay ? 'overlay' : 'base'] }),
    ]),
  );
  const background = world.background && new BackgroundLayer(world.background.url, page.projection);
  // Coarse tiles need no chunks and come at once. They stand in until the blocks have been generated.
  const sketch = new TileLayer(world, DEFAULT_LAYER, {
    className: 'sketch',
    zIndex: STACK.sketch,
    finestLevel: Math.min(blockLevel + 1, maxLevel),
    minZoom: -blockLevel,
  });
  const blockLines = L.gridLayer({
    ...ZOOMS,
    className: 'block-lines',
    bounds: boundsOf(world.border),
    zIndex: STACK.lines,
    minZoom: BLOCK_LINES_ZOOM,
  });

  const loading = new Set();
  const showLoading = () => {
    sketch.setOpacity(loading.size > 0 ? 1 : 0);
    if (shown.value) page.loading.set(loading.size > 0);
  };
  for (const layer of layers.values()) {
    layer.on('loading', () => loading.add(layer));
    layer.on('load remove', () => loading.delete(layer));
    layer.on('loading load remove', showLoading);
  }

  const choose = () => {
    const chosen = shown.value ? [page.layer.value, ...page.overlays.value] : [];
    showLayer(map, sketch, chosen.includes(DEFAULT_LAYER) && blockLevel < maxLevel);
    showLayer(map, blockLines, chosen.includes(DEFAULT_LAYER));
    for (const [id, layer] of layers) showLayer(map, layer, chosen.includes(id));
    if (background) showLayer(map, background, chosen.includes(BACKGROUND));
  };
  for (const signal of [shown, page.layer, page.overlays]) signal.watch(choose);

  live.on('edits', (boxes) => CHANGING_LAYERS.forEach((id) => layers.get(id)?.reload(boxes, SHADOW_PIXELS)));
  live.on('regions', (regions) => {
    const boxes = regions.map(({ x, z }) => gridSquare(x, z, REGION_BLOCKS));
    layers.get('regions')?.reload(boxes, 0);
  });
  live.on('resumed', () => layers.forEach((layer) => layer.reload([world.border], 0)));
}
