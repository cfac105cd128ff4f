// GPS markers, as every view draws them.
import { element, mirror } from './dom.js';

/** @import { GpsMarker } from './types.js' */

/** @param {number} seconds */
function ageInWords(seconds) {
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} days`;
}

/**
 * Returns the function that shows a list of markers.
 * @param {(pole: HTMLElement, first: GpsMarker) => { update: (now: GpsMarker) => void, remove: () => void }} place
 */
export const mirrorPoles = (place) =>
  mirror(
    (/** @type {GpsMarker} */ { name }) => name,
    (first) => {
      const label = element('span', { class: 'label' });
      const pole = element('div', { class: 'gps-pole' }, label);
      const { update, remove } = place(pole, first);
      return {
        /** @param {GpsMarker} now */
        update(now) {
          pole.classList.toggle('stale', now.stale);
          label.textContent = now.stale ? `${now.name}: stale, ${ageInWords(now.age_s)} old` : now.name;
          update(now);
        },
        remove,
      };
    },
  );
