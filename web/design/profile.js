// The natural and the designed ground along the picked point's path, as a chart.
import { fetchJson, refresher } from '../app/api.js';
import { clamp, nearestInBox } from '../app/boxes.js';
import { byId, element, svgElement } from '../app/dom.js';
import { DEGREE } from '../app/projection.js';
import { distance, number } from '../app/words.js';
import { heightOf } from './orders.js';

/** @import { Page } from '../app/page.js' */
/** @import { ControlPoint } from '../app/types.js' */
/** @typedef {{ distance_m: number, natural_m: number, designed_m: number }} Sample */
/** @typedef {{ id: number, distance_m: number, elevation_m: number }} Stop */
/** @typedef {{ length_m: number, samples: Sample[], points: Stop[] }} Profile */

const CHART = { width: 300, height: 132, left: 38, right: 293, top: 8, bottom: 114 };
const MOST_REACH_BLOCKS = 2000;

/**
 * A point without links is cut through from left to right, a little beyond its foot.
 * @param {Page} page
 * @param {ControlPoint} point
 */
function queryFor({ projection, world }, point) {
  if (point.links.length > 0) return `through=${point.id}`;
  const foot = point.radius_m + Math.abs(heightOf(point)) / Math.tan(point.slope_deg * DEGREE);
  const reach = Math.min(1.5 * projection.blocks(foot) + 4, MOST_REACH_BLOCKS);
  const ends = [-reach, reach].map((by) => nearestInBox(world.border, { x: point.x + by, z: point.z }));
  return `line=${ends.flatMap(({ x, z }) => [x.toFixed(2), z.toFixed(2)])}`;
}

/**
 * Round elevations that take in all of these.
 * @param {number[]} elevations
 */
function levelsAround(elevations) {
  const [lowest, highest] = [Math.min(...elevations), Math.max(...elevations)];
  const least = Math.max((highest - lowest) / 4, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
  const first = Math.floor(lowest / step - 0.1);
  return Array.from({ length: Math.max(Math.ceil(highest / step) - first, 1) + 1 }, (_, i) => (first + i) * step);
}

/** @param {Sample} [sample] Under the pointer. */
function showReading(sample) {
  /** @param {'natural' | 'designed'} name */
  const key = (name) => element('span', { class: name }, name, sample ? ` ${number(sample[`${name}_m`], 1)} m` : '');
  byId('profile-reading').replaceChildren(key('natural'), key('designed'), sample ? distance(sample.distance_m) : '');
}

/**
 * @param {Profile} profile
 * @param {number} picked
 */
function chartOf({ length_m: length, samples, points }, picked) {
  const { width, height, left, right, top, bottom } = CHART;
  const [natural, designed] = [samples.map((at) => at.natural_m), samples.map((at) => at.designed_m)];
  const levels = levelsAround([...natural, ...designed, ...points.map((point) => point.elevation_m)]);
  const xOf = (/** @type {number} */ metres) => left + ((right - left) * metres) / length;
  const yOf = (/** @type {number} */ metres) =>
    bottom - ((bottom - top) * (metres - levels[0])) / (levels[levels.length - 1] - levels[0]);
  const along = (/** @type {number[]} */ line) =>
    line.map((metres, i) => `${xOf(samples[i].distance_m)},${yOf(metres)}`);
  const band = (/** @type {string} */ name, /** @type {number[]} */ upper, /** @type {number[]} */ lower) =>
    svgElement('polygon', { class: name, points: [...along(upper), ...along(lower).reverse()].join(' ') });
  const kept = natural.map((metres, i) => Math.min(metres, designed[i]));
  const floor = kept.map(() => levels[0]);
  const range = (/** @type {number[]} */ line) =>
    `${number(Math.min(...line), 1)} to ${number(Math.max(...line), 1)} m`;
  const label = `Over ${distance(length)}: natural ground from ${range(natural)}, designed from ${range(designed)}`;
  const cursor = svgElement('path', { class: 'cursor' });

  const chart = svgElement(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': label },
    ...levels.flatMap((metres) => [
      svgElement('path', { class: 'level', d: `M${left} ${yOf(metres)}H${right}` }),
      svgElement('text', { x: left - 7, y: yOf(metres) + 3.5, 'text-anchor': 'end' }, number(metres)),
    ]),
    svgElement('text', { x: left, y: height - 4 }, '0'),
    svgElement('text', { x: right, y: height - 4, 'text-anchor': 'end' }, distance(length)),
    band('earth', kept, floor),
    band('fill', designed, kept),
    band('cut', natural, kept),
    svgElement('polyline', { class: 'natural', points: along(natural).join(' ') }),
    svgElement('polyline', { class: 'designed', points: along(designed).join(' ') }),
    cursor,
    ...points.map(({ id, distance_m, elevation_m }) =>
      svgElement('circle', { class: id === picked ? 'picked' : '', cx: xOf(distance_m), cy: yOf(elevation_m), r: 3.5 }),
    ),
  );
  /** @param {PointerEvent} event */
  const read = ({ clientX }) => {
    const box = chart.getBoundingClientRect();
    const metres = length * clamp((((clientX - box.x) * width) / box.width - left) / (right - left), 0, 1);
    const sample = samples.find(({ distance_m }) => distance_m >= metres) ?? samples[samples.length - 1];
    cursor.setAttribute('d', `M${xOf(sample.distance_m)} ${top}V${bottom}`);
    showReading(sample);
  };
  chart.addEventListener('pointermove', read);
  chart.addEventListener('pointerdown', read);
  return chart;
}

/** @param {Page} page */
export function setUpProfile(page) {
  const refresh = refresher(async () => {
    const point = page.panel.value === 'design' && page.pickedPoint;
    if (!point) return void (byId('profile').hidden = true);
    const chart = await fetchJson(`api/design/profile?${queryFor(page, point)}`).then(
      (profile) => chartOf(profile, point.id),
      ({ message }) => element('p', { class: 'problem' }, message),
    );
    byId('profile-title').textContent = point.links.length > 0 ? 'Along the path, in metres' : 'Across it, in metres';
    byId('profile-chart').replaceChildren(chart);
    showReading();
    byId('profile').hidden = false;
  });
  for (const signal of [page.designs, page.picked, page.panel]) signal.watch(refresh);
}
