// The flat map.
import { clamp, framing } from '../app/boxes.js';
import { element } from '../app/dom.js';
import { Signal } from '../app/signal.js';
import * as L from '../lib/leaflet.js';
import { addControlPoints } from './control-points.js';
import { addDrawing } from './drawing.js';
import { BLOCK_GRID, fromLeaflet, toLeaflet, ZOOMS } from './grid.js';
import { addLayers } from './layers.js';
import { addMarkers } from './markers.js';
import { addMeasuring } from './measure.js';
import { addProgress } from './progress.js';

/** @import { Page } from '../app/page.js' */
/** @import { View } from '../app/types.js' */

/**
 * @param {L.Map} map
 * @param {Page} page
 */
function listen(map, page) {
  map.on('click', ({ latlng }) => page.pick(fromLeaflet(latlng)));
  map.on('mousemove', ({ latlng }) => page.hover.set(fromLeaflet(latlng)));
  map.on('mouseout', () => page.hover.set(null));
  map.on('dragstart', () => page.following.set(null));
  map.on('keydown', ({ originalEvent: { key } }) => {
    if (key === 'Enter') map.fire('click', { latlng: map.getCenter() });
    if (key.startsWith('Arrow')) page.following.set(null);
  });
  page.following.watch((name) => {
    const around = name ? 'center' : true;
    Object.assign(map.options, { scrollWheelZoom: around, touchZoom: around, doubleClickZoom: around });
  });
}

/**
 * The middle of the window stays within the border, so the world cannot be lost from sight.
 * @param {L.Map} map
 * @param {Page} page
 */
function stayNearWorld(map, { world: { border } }) {
  const { lat, lng } = map.getCenter();
  const inside = L.latLng(clamp(lat, border.min_z, border.max_z + 1), clamp(lng, border.min_x, border.max_x + 1));
  if (map.project(inside).distanceTo(map.project([lat, lng])) > 2) map.panTo(inside);
}

/**
 * @param {HTMLElement} container
 * @param {Page} page
 * @returns {View}
 */
export function createView(container, page) {
  const label = 'Map. Arrow keys move, plus and minus zoom, and Enter picks the middle.';
  const surface = container.appendChild(element('div', { class: 'flat', role: 'application', 'aria-label': label }));
  const map = L.map(surface, {
    crs: BLOCK_GRID,
    maxZoom: ZOOMS.maxZoom,
    minZoom: Math.min(Math.floor(framing(page.world.border).zoom) - (page.world.background ? 3 : 1), 0),
    zoomControl: false,
    attributionControl: false,
    trackResize: false,
    wheelPxPerZoomLevel: 120,
    center: toLeaflet(page.camera.value),
    zoom: page.camera.value.zoom,
  });
  const shown = new Signal(false);
  addLayers(map, page, shown);
  addProgress(map, page);
  addMarkers(map, page);
  addControlPoints(map, page);
  addMeasuring(map, page);
  addDrawing(map, page);
  listen(map, page);

  const report = () => {
    surface.style.setProperty('--block', `${2 ** map.getZoom()}px`);
    if (shown.value) page.camera.set({ ...fromLeaflet(map.getCenter()), zoom: map.getZoom(), turn: 0, tilt: 0 });
  };
  map.on('move zoomend', report);
  map.on('moveend', () => shown.value && stayNearWorld(map, page));
  new ResizeObserver(() => shown.value && map.invalidateSize()).observe(surface);
  let isZooming = false;
  map.on('zoomstart zoomend', ({ type }) => (isZooming = type === 'zoomstart'));

  return {
    show(camera) {
      map.invalidateSize();
      map.setView(toLeaflet(camera), camera.zoom, { animate: false });
      shown.set(true);
      report();
    },
    hide: () => shown.set(false),
    moveTo(change, animate) {
      // Following a player must not cut a zoom short.
      if (isZooming && change.zoom === undefined) return;
      const camera = { ...page.camera.value, ...change };
      map.setView(toLeaflet(camera), camera.zoom, animate ? {} : { animate: false });
    },
  };
}
