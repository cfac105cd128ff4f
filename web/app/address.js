// The view as the address's fragment: #at=LAT,LON&zoom=2&layer=imagery&overlays=contours&pin=LAT,LON&follow=NAME.
// Places are latitudes and longitudes, so a link outlasts a world that is made anew with another origin.
import { boxAround, boxHolds, clamp, columnCentre, nearestInBox } from './boxes.js';
import { BACKGROUND, DEFAULT_LAYER, FLAT_VIEW } from './page.js';
import { wrapDegrees } from './projection.js';
import { SKIES } from './skies.js';
import { VIEWS } from './views.js';

/** @import { Page } from './page.js' */
/** @import { Point } from './types.js' */

// Safari refuses more than a hundred changes of address in half a minute.
const WRITE_EVERY_MS = 400;
const ZOOM_LIMIT = 30;

export const addressFields = () => new URLSearchParams(location.hash.slice(1));

/** @param {string | null | undefined} text */
function readNumber(text) {
  return text?.trim() && Number.isFinite(Number(text)) ? Number(text) : null;
}

/**
 * @param {Page} page
 * @param {string | null} text
 */
function readPlace(page, text) {
  const [lat = null, lon = null] = (text ?? '').split(',').map(readNumber);
  if (lat === null || lon === null || Math.abs(lat) > 90) return null;
  const point = page.projection.toPoint({ lat, lon });
  return Number.isFinite(point.x + point.z) ? point : null;
}

/**
 * What is missing or makes no sense keeps its default.
 * @param {Page} page
 */
function readAddress(page) {
  const { border, layers, background } = page.world;
  const fields = addressFields();
  const base = layers.find(({ id, overlay }) => !overlay && id === fields.get('layer'));
  page.layer.set(base?.id ?? DEFAULT_LAYER);
  const overlays = layers.filter(({ overlay }) => overlay).map(({ id }) => id);
  if (background) overlays.push(BACKGROUND);
  const wanted = (fields.get('overlays') ?? BACKGROUND).split(',');
  page.overlays.set(overlays.filter((id) => wanted.includes(id)));

  const pin = readPlace(page, fields.get('pin'));
  const column = pin && boxHolds(border, pin) && boxAround([pin]);
  page.pin.set(column ? { x: column.min_x, z: column.min_z } : null);
  page.following.set(fields.get('follow'));
  page.sky.set(SKIES.find(({ name }) => name === fields.get('sky')) ?? SKIES[0]);
  page.viewName.set(VIEWS.find(({ name }) => name === fields.get('view'))?.name ?? FLAT_VIEW);

  const at = readPlace(page, fields.get('at')) ?? pin;
  const zoom = readNumber(fields.get('zoom')) ?? (at ? 0 : page.camera.value.zoom);
  const camera = {
    ...(at && nearestInBox(border, at)),
    zoom: clamp(zoom, -ZOOM_LIMIT, ZOOM_LIMIT),
    turn: wrapDegrees(readNumber(fields.get('turn')) ?? 0),
    tilt: clamp(readNumber(fields.get('tilt')) ?? 0, 0, 180),
  };
  page.moveTo(camera, false);
}

/**
 * Built from the page's state alone, so it never holds the admin's token.
 * @param {Page} page
 */
export function addressOf(page) {
  /** @param {Point} point */
  const place = (point) => {
    const { lat, lon } = page.projection.toLatLon(point);
    return `${Number(lat.toFixed(7))},${Number(lon.toFixed(7))}`;
  };
  const camera = page.camera.value;
  const overlays = page.overlays.value.join(',');
  const fields = {
    at: place(camera),
    zoom: Number(camera.zoom.toFixed(2)),
    turn: Math.round(camera.turn) || null,
    tilt: Math.round(camera.tilt) || null,
    view: page.viewName.value === FLAT_VIEW ? null : page.viewName.value,
    sky: page.sky.value === SKIES[0] ? null : page.sky.value.name,
    layer: page.layer.value === DEFAULT_LAYER ? null : page.layer.value,
    overlays: overlays === (page.world.background ? BACKGROUND : '') ? null : overlays,
    pin: page.pin.value && place(columnCentre(page.pin.value)),
    follow: page.following.value && encodeURIComponent(page.following.value),
  };
  const pairs = Object.entries(fields).flatMap(([name, value]) => (value === null ? [] : `${name}=${value}`));
  return `${location.origin}${location.pathname}#${pairs.join('&')}`;
}

/** @param {Page} page */
export function setUpAddress(page) {
  readAddress(page);
  addEventListener('hashchange', () => location.hash && readAddress(page));

  let timer = 0;
  const write = () => {
    timer = 0;
    history.replaceState(null, '', addressOf(page));
  };
  for (const signal of [page.camera, page.viewName, page.sky, page.layer, page.overlays, page.pin, page.following]) {
    signal.watch(() => (timer ||= setTimeout(write, WRITE_EVERY_MS)));
  }
}
