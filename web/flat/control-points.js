// The designs' points and links. The admin places, drags and links them here.
import { token } from '../admin/token.js';
import { boxHolds, columnCentre } from '../app/boxes.js';
import { byId, element, mirror } from '../app/dom.js';
import { number } from '../app/words.js';
import { give, heightOf, holdsDesignTool, linkTo, place, titleOf } from '../design/orders.js';
import * as L from '../lib/leaflet.js';
import { fromLeaflet, markerAt, toLeaflet } from './grid.js';
import { keepAboveSheet } from './sheets.js';

/** @import { Page } from '../app/page.js' */
/** @import { ControlPoint, Point } from '../app/types.js' */

// Those nearest to the middle. A world may have thousands.
const MOST_MARKERS = 300;
const LABEL_ROOM = { x: 120, z: 36 };
// Key presses this close together are one step.
const NUDGE_PAUSE_MS = 500;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class ControlPoints {
  #map;
  #page;
  /** @type {Map<number, Point>} Where points have been moved to, until the server has answered. */
  #moved = new Map();
  /** @type {Set<number>} */
  #labelled = new Set();
  #lines = ['link-casing', 'link-line', 'link-off'].map((className) =>
    L.polyline([], { className, interactive: false }),
  );
  #showMarkers = mirror(
    (/** @type {ControlPoint} */ { id }) => id,
    (point) => this.#add(point),
  );

  /**
   * @param {L.Map} map
   * @param {Page} page
   */
  constructor(map, page) {
    this.#map = map;
    this.#page = page;
    L.layerGroup(this.#lines).addTo(map);
  }

  /** @param {ControlPoint} point */
  #positionOf(point) {
    return this.#moved.get(point.id) ?? point;
  }

  /** @param {ControlPoint} point */
  #isOn(point) {
    return this.#page.designs.value.designs.some(({ name, on }) => on && name === point.design);
  }

  #drawLinks() {
    const { points } = this.#page.designs.value;
    /** @type {L.LatLng[][][]} */
    const [on, off] = [[], []];
    for (const point of this.#page.showsPoints.value ? points.values() : []) {
      for (const other of point.links.map((id) => points.get(id))) {
        if (!other || other.id < point.id) continue;
        (this.#isOn(point) ? on : off).push([point, other].map((end) => toLeaflet(this.#positionOf(end))));
      }
    }
    [on, on, off].forEach((links, i) => this.#lines[i].setLatLngs(links));
  }

  drawMarkers() {
    const { designs, picked, showsPoints } = this.#page;
    const [middle, bounds] = [fromLeaflet(this.#map.getCenter()), this.#map.getBounds().pad(0.2)];
    /** @param {ControlPoint} point */
    const rank = ({ id, x, z }) => (id === picked.value ? -1 : Math.hypot(x - middle.x, z - middle.z));
    const shown = [...(showsPoints.value ? designs.value.points.values() : [])]
      .filter((point) => point.id === picked.value || bounds.contains(toLeaflet(point)))
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, MOST_MARKERS);
    const pixels = 2 ** this.#map.getZoom();
    /** @type {(a: Point, b: Point) => boolean} */
    const crowd = (a, b) =>
      a !== b && Math.abs(a.x - b.x) * pixels < LABEL_ROOM.x && Math.abs(a.z - b.z) * pixels < LABEL_ROOM.z;
    this.#labelled = new Set(shown.filter((a) => !shown.some((b) => crowd(a, b))).map(({ id }) => id));
    // The Tab key goes through them in this order.
    this.#showMarkers(shown.sort((a, b) => a.id - b.id));
  }

  draw() {
    this.#drawLinks();
    this.drawMarkers();
  }

  /** @param {number} id */
  #choose(id) {
    const page = this.#page;
    const tool = page.tool.value?.name;
    if (tool === 'link') page.tool.set(null);
    if (tool === 'link' || tool === 'path') linkTo(page, id);
    else page.picked.set(id);
    if (!page.tool.value) page.panel.set('design');
  }

  /** @param {number} id */
  async #drop(id) {
    const to = this.#moved.get(id);
    await give(this.#page, { do: 'change', id, ...to });
    if (this.#moved.get(id) === to) this.#moved.delete(id);
    this.draw();
  }

  /** @param {ControlPoint} point */
  #add(point) {
    const { id } = point;
    const page = this.#page;
    const label = element('span', { class: 'tag' });
    const handle = element('button', { type: 'button', class: 'control-point' }, label);
    const marker = markerAt(point, handle, { interactive: true, riseOnHover: true }).addTo(this.#map);
    const top = L.circle(toLeaflet(point), { radius: 0, className: 'plateau', interactive: false }).addTo(this.#map);
    /** @param {Point} to */
    const move = (to) => {
      this.#moved.set(id, to);
      top.setLatLng(toLeaflet(to));
      this.#drawLinks();
    };
    marker.on('click', () => this.#choose(id));
    marker.on('drag', () => move(fromLeaflet(marker.getLatLng())));
    marker.on('dragend', () => {
      page.picked.set(id);
      this.#drop(id);
    });

    let nudgeTimer = 0;
    handle.addEventListener('keydown', (event) => {
      const arrow = ARROWS[event.key];
      // The map would take it for a click on its middle.
      if (event.key === 'Enter') event.stopPropagation();
      if (!token.value) return;
      if (event.key === 'Delete' || event.key === 'Backspace') {
        this.#map.getContainer().focus();
        give(page, { do: 'remove', id });
      }
      if (!arrow) return;
      event.preventDefault();
      event.stopPropagation();
      const { x, z } = this.#positionOf(point);
      const blocks = event.shiftKey ? 10 : 1;
      move({ x: x + arrow[0] * blocks, z: z + arrow[1] * blocks });
      marker.setLatLng(top.getLatLng());
      clearTimeout(nudgeTimer);
      nudgeTimer = setTimeout(() => this.#drop(id), NUDGE_PAUSE_MS);
    });

    return {
      /** @param {ControlPoint} now */
      update: (now) => {
        point = now;
        const at = toLeaflet(this.#positionOf(now));
        marker.setLatLng(at).setZIndexOffset(id === page.picked.value ? 800 : 0);
        top.setLatLng(at).setRadius(page.projection.blocks(now.radius_m));
        if (token.value) marker.dragging?.enable();
        else marker.dragging?.disable();
        label.textContent = `${titleOf(now)} · ${number(now.elevation_m, 1)} m`;
        handle.ariaPressed = String(id === page.picked.value);
        handle.classList.toggle('cuts', now.mode === 'cut' || (now.mode !== 'fill' && heightOf(now) < 0));
        handle.classList.toggle('off', !this.#isOn(now));
        handle.classList.toggle('crowded', !this.#labelled.has(id));
      },
      remove() {
        marker.remove();
        top.remove();
      },
    };
  }
}

/**
 * @param {L.Map} map
 * @param {Page} page
 */
export function addControlPoints(map, page) {
  const points = new ControlPoints(map, page);
  for (const signal of [page.designs, page.showsPoints]) signal.watch(() => points.draw());
  for (const signal of [page.picked, token]) signal.watch(() => points.drawMarkers());
  map.on('moveend', () => points.drawMarkers());
  page.tool.watch(() => holdsDesignTool(page) && map.getContainer().focus());
  map.on('click', ({ latlng, originalEvent }) => {
    // The second click of a double one would put a point on top of the first.
    if (originalEvent?.detail > 1) return;
    const at = columnCentre(fromLeaflet(latlng));
    if (holdsDesignTool(page) && page.tool.value?.name !== 'link' && boxHolds(page.world.border, at)) place(page, at);
  });

  keepAboveSheet(map, page, byId('design'), () => page.pickedPoint);
}
