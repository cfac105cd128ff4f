// Players, GPS poles and the pin.
import { columnCentre, gridSquare } from '../app/boxes.js';
import { byId, element, icon, mirror, playerMarker } from '../app/dom.js';
import { mirrorPoles } from '../app/poles.js';
import * as L from '../lib/leaflet.js';
import { boundsOf, markerAt, toLeaflet } from './grid.js';
import { keepAboveSheet } from './sheets.js';

/** @import { Page } from '../app/page.js' */
/** @import { Player } from '../app/types.js' */

/**
 * @param {L.Map} map
 * @param {Page} page
 * @param {Player} player
 */
function addPlayer(map, page, player) {
  const { name } = player;
  const { content, heading } = playerMarker(name);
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

  keepAboveSheet(map, page, byId('place'), () => page.pin.value);
}
