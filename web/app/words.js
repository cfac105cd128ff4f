// Numbers and names as people read them.

/** @import { Projection } from './projection.js' */
/** @import { Box, LatLon } from './types.js' */

/**
 * @param {number} value
 * @param {number} [decimals] At most.
 */
export const number = (value, decimals = 0) =>
  (Number(value.toFixed(decimals)) + 0).toLocaleString('en', { maximumFractionDigits: decimals });

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${Math.round(value) === 1 ? '' : 's'}`;

/** @param {number} metres */
export const distance = (metres) =>
  Math.abs(metres) < 999.5 ? `${number(metres, Math.abs(metres) < 100 ? 1 : 0)} m` : `${number(metres / 1000, 2)} km`;

/**
 * @param {Box} box
 * @param {Projection} projection
 */
export const extent = (box, projection) =>
  [box.max_x + 1 - box.min_x, box.max_z + 1 - box.min_z].map((side) => distance(projection.metres(side))).join(' × ');

/** @param {number} bytes */
export function size(bytes) {
  const units = ['kB', 'MB', 'GB', 'TB'];
  const step = Math.min(Math.floor(Math.log10(Math.max(bytes, 1000)) / 3), units.length);
  const value = bytes / 1000 ** step;
  return `${number(value, value < 10 ? 1 : 0)} ${units[step - 1]}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return count(minutes / (24 * 60), 'day');
}

/** @param {LatLon} place */
export const latLon = ({ lat, lon }) => `${lat.toFixed(6)}, ${lon.toFixed(6)}`;

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} message As the server words its errors. */
export const sentence = (message) => capitalised(message).replace(/[.?]?$/, (end) => end || '.');

/** @param {string} name Such as minecraft:oak_log[axis=y], which becomes Oak log. */
export const plainName = (name) => capitalised(name.replace(/^minecraft:|\[.*$/g, '').replaceAll('_', ' '));
