// Players, GPS poles and the pin.
import { columnCentre, gridSquare } from '../app/boxes.js';
import { avatar, byId, element, icon, mirror } from '../app/dom.js';
import { FLAT_VIEW } from '../app/page.js';
import { mirrorPoles } from '../app/poles.js';
import * as L from '../lib/leaflet.js';
import { boundsOf, markerAt, toLeaflet } from './grid.js';

/** @import { Page } from '../app/page.js' */
/** @import { Player } from '../app/types.js' */

const PIN_MARGIN_PIXELS = 40;

/**
 * @param {L.Map} map
 * @param {Page} page
 * @param {Player} player
 */
function addPlayer(map, page, player) {
  const { name } = player;
  const heading = element('span', { class: 'heading' });
  const content = element('div', { class: 'player' }, heading, avatar(name), element('span', { class: 'label' }, name));
  const marker = markerAt(player, content, { interactive: true, riseOnHover: true, zIndexOffset: 1000 }).addTo(map);
  marker.on('click', () => page.follow(name));
  return {
    /** @param {Player} now */
    update(now) {
      marker.setLatLng(toLeaflet(now));
      // The game's yaw of 0 faces +z, which is down.
      heading.style.rotate = `${now.yaw + 180}deg`;
    },
    remove: () => void marker.remove(),
  };
}

/**
 * @param {L.Map} map
 * @param {Page} page
 */
export function addMarkers(map, page) {
  page.movingPlayers.watch(
    mirror(
      (/** @type {Player} */ { name }) => name,
      (player) => addPlayer(map, page, player),
    ),
  );

  page.live.gps.watch(
    mirrorPoles((pole, first) => {
      const marker = markerAt(first, pole, { zIndexOffset: 900 }).addTo(map);
      return { update: (now) => void marker.setLatLng(toLeaflet(now)), remove: () => void marker.remove() };
    }),
  );

  const pinned = L.layerGroup().addTo(map);
  page.pin.watch((pin) => {
    pinned.clearLayers();
    if (!pin) return;
    const column = gridSquare(Math.floor(pin.x), Math.floor(pin.z), 1);
    L.rectangle(boundsOf(column), { className: 'pinned-block', interactive: false }).addTo(pinned);
    markerAt(columnCentre(pin), element('div', { class: 'pin' }, icon('pin'))).addTo(pinned);
  });

  // On a phone the place card rises over the lower half of the map, where the pin may be.
  new ResizeObserver(([{ target: card }]) => {
    const { width, top } = card.getBoundingClientRect();
    if (!page.pin.value || page.viewName.value !== FLAT_VIEW || width < innerWidth) return;
    map.panInside(toLeaflet(page.pin.value), { paddingBottomRight: [0, innerHeight - top + PIN_MARGIN_PIXELS] });
  }).observe(byId('place'));
}
