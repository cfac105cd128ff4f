// Players, GPS poles and the pin, as labels over the picture, so that no building hides them.
import { columnCentre } from '../app/boxes.js';
import { element, icon, mirror, playerMarker } from '../app/dom.js';
import { mirrorPoles } from '../app/poles.js';
import { placeLabel } from '../scene/stage.js';

/** @import { Page } from '../app/page.js' */
/** @import { Player } from '../app/types.js' */
/** @import { Orbit } from './orbit.js' */
/** @import { Quadtree } from './quadtree.js' */

/**
 * @param {HTMLElement} labels
 * @param {Page} page
 * @param {Orbit} orbit
 * @param {Player} player
 */
function addPlayer(labels, page, orbit, { name }) {
  const { content, heading } = playerMarker(name);
  const label = labels.appendChild(element('div', { class: 'marker' }, content));
  content.addEventListener('click', () => page.follow(name));
  return {
    /** @param {Player} now */
    update(now) {
      placeLabel(label, orbit.pixelOf({ ...now, y: now.y + 1 }));
      heading.style.rotate = `${now.yaw + 180 - page.camera.value.turn}deg`;
    },
    remove: () => label.remove(),
  };
}

/**
 * Returns the function that puts them where they now belong.
 * @param {HTMLElement} labels
 * @param {Page} page
 * @param {Orbit} orbit
 * @param {Quadtree} tree
 */
export function addMarkers(labels, page, orbit, tree) {
  const pin = labels.appendChild(
    element('div', { class: 'marker', hidden: '' }, element('div', { class: 'pin' }, icon('pin'))),
  );
  const showPlayers = mirror(
    (/** @type {Player} */ { name }) => name,
    (player) => addPlayer(labels, page, orbit, player),
  );
  const showPoles = mirrorPoles((pole) => {
    const label = labels.appendChild(element('div', { class: 'marker' }, pole));
    return {
      update: (now) => placeLabel(label, orbit.pixelOf({ ...now, y: now.y ?? orbit.y })),
      remove: () => label.remove(),
    };
  });
  return () => {
    showPoles(page.live.gps.value);
    const at = page.pin.value && columnCentre(page.pin.value);
    placeLabel(pin, at && orbit.pixelOf({ ...at, y: tree.heightAt(at, 'top') ?? orbit.y }));
    showPlayers(page.movingPlayers.value);
  };
}
