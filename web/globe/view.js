// The whole Earth, with this world marked on it.
import { clamp } from '../app/boxes.js';
import { avatar, element, icon } from '../app/dom.js';
import { CITY_VIEW } from '../app/page.js';
import { DEGREE, wrapDegrees } from '../app/projection.js';
import { count } from '../app/words.js';
import * as THREE from '../lib/three.js';
import { watchGestures } from '../scene/gestures.js';
import { placeLabel, prefersStillness, Stage } from '../scene/stage.js';
import { Earth, RELIEF_TIMES } from './earth.js';
import { sunOverhead } from './sun.js';

/** @import { Page } from '../app/page.js' */
/** @import { Camera, View } from '../app/types.js' */
/** @import { Look } from './earth.js' */

const DESCRIPTION = 'The Earth. Arrow keys turn it, plus and minus zoom, and Enter flies down to this world.';
const CREDIT = 'Earth: NASA Earth Observatory (Blue Marble, city lights, elevation), by way of three-globe';
const MOST_ZOOM = 3;
const MOST_AVATARS = 6;
const SPIN_DEGREES_PER_MS = 0.003;
const SUN_MOVES_MS = 60_000;

/** @type {{ name: Exclude<keyof Look, 'middle' | 'radius'>, title: string }[]} */
const SWITCHES = [
  { name: 'flatness', title: 'Flat map' },
  { name: 'sunlit', title: 'Day and night' },
  { name: 'cloudiness', title: 'Clouds' },
  { name: 'relief', title: `Relief, × ${RELIEF_TIMES}` },
];

/** @implements {View} */
class GlobeView {
  earth = new Earth();
  #look = { middle: { lat: 0, lon: 0 }, flatness: 0, relief: 0, cloudiness: 1, sunlit: 1 };
  #zoom = 0;
  /** When it last turned by itself; 0 once the visitor has taken hold. */
  #spunAt = 0;
  #isDiving = false;
  #page;
  #stage;
  #glow = element('div', { class: 'glow' });
  #marker;

  /**
   * @param {HTMLElement} container
   * @param {Page} page
   */
  constructor(container, page) {
    this.#page = page;
    container.append(this.#glow);
    this.#stage = new Stage(container, DESCRIPTION, () => this.#draw());
    this.#stage.scene.add(this.earth.mesh);
    this.#marker = this.#addMarker();
    container.append(
      element('div', { class: 'card globe-switches' }, ...SWITCHES.map((row) => this.#switchFor(row))),
      element('footer', { class: 'chip globe-credit' }, element('a', { href: 'lib/earth-licence.txt' }, CREDIT)),
    );
    watchGestures(this.#stage.canvas, {
      drag: (from, to) => this.#turnBy(from.x - to.x, to.y - from.y),
      orbit: () => {},
      zoom: (steps) => this.#zoomBy(steps),
      click: () => this.#dive(),
    });
    setInterval(() => this.#stage.redraw(), SUN_MOVES_MS);
  }

  #addMarker() {
    const { world, live } = this.#page;
    const crowd = element('span', { class: 'crowd' });
    const name = element('button', { type: 'button', class: 'world-label' }, element('b', {}, world.name), crowd);
    name.addEventListener('click', () => this.#dive());
    live.players.watch((players) => {
      const words = count(players.length, 'player');
      const faces = players
        .slice(0, MOST_AVATARS)
        .map((player) => Object.assign(avatar(player.name), { title: player.name }));
      if (!crowd.textContent.endsWith(words)) crowd.replaceChildren(...(players.length > 0 ? [...faces, words] : []));
    });
    return this.#stage.labels.appendChild(
      element('div', { class: 'marker' }, element('div', { class: 'pin' }, icon('pin')), name),
    );
  }

  /** @param {(typeof SWITCHES)[number]} row */
  #switchFor({ name, title }) {
    const input = element('input', { type: 'checkbox', role: 'switch' });
    input.checked = this.#look[name] === 1;
    input.addEventListener('change', () => {
      const [from, to] = [this.#look[name], Number(input.checked)];
      this.#stage.animate(name, 700, (share) => (this.#look[name] = from + (to - from) * share));
    });
    return element('label', { class: 'switch' }, title, input);
  }

  get #radius() {
    const { width, height } = this.#stage;
    const [ball, flat] = [Math.min(width, height) * 0.41, Math.min(width / 2, height) / Math.PI];
    return (ball + (flat - ball) * this.#look.flatness) * 2 ** this.#zoom;
  }

  /** On the flat map, no further than keeps its edges at the window's. */
  get #middle() {
    const { middle, flatness } = this.#look;
    /** @type {(degrees: number, most: number, pixels: number) => number} */
    const within = (degrees, most, pixels) => {
      const limit = Math.max(most - pixels / 2 / this.#radius / DEGREE, 0);
      return degrees + (clamp(degrees, -limit, limit) - degrees) * flatness;
    };
    return { lat: within(middle.lat, 90, this.#stage.height), lon: within(middle.lon, 180, this.#stage.width) };
  }

  /**
   * @param {number} east Pixels.
   * @param {number} north
   */
  #turnBy(east, north) {
    const { lat, lon } = this.#middle;
    const degrees = 1 / this.#radius / DEGREE;
    this.#look.middle = { lat: clamp(lat + north * degrees, -89, 89), lon: wrapDegrees(lon + east * degrees) };
    this.#spunAt = 0;
    this.#stage.redraw();
  }

  /** @param {number} steps */
  #zoomBy(steps) {
    this.#zoom = clamp(this.#zoom + steps, -1, MOST_ZOOM);
    this.#spunAt = 0;
    this.#stage.redraw();
  }

  #dive() {
    if (this.#isDiving) return;
    this.#isDiving = true;
    this.#spunAt = 0;
    const page = this.#page;
    const [from, to, zoom] = [this.#middle, page.projection.toLatLon(page.camera.value), this.#zoom];
    this.#stage.animate('dive', 1600, (share) => {
      const turned = Math.min(share * 1.6, 1);
      const east = this.#look.flatness ? to.lon - from.lon : wrapDegrees(to.lon - from.lon);
      this.#look.middle = { lat: from.lat + (to.lat - from.lat) * turned, lon: from.lon + east * turned };
      this.#zoom = zoom + (MOST_ZOOM + 2 - zoom) * share ** 2;
      if (share === 1) page.viewName.set(CITY_VIEW);
    });
  }

  #draw() {
    const look = this.#look;
    if (this.#spunAt && look.flatness === 0) {
      look.middle.lon = wrapDegrees(
        look.middle.lon - Math.min(performance.now() - this.#spunAt, 100) * SPIN_DEGREES_PER_MS,
      );
      this.#spunAt = performance.now();
      this.#stage.redraw();
    }
    this.earth.pose({ ...look, middle: this.#middle, radius: this.#radius }, sunOverhead(new Date()), this.#stage);
    this.#stage.renderer.render(this.#stage.scene, new THREE.OrthographicCamera());
    this.#glow.style.scale = String(this.#radius / 100);
    this.#glow.style.opacity = String(Math.max(1 - 4 * look.flatness, 0));
    placeLabel(this.#marker, this.earth.pixelOf(this.#page.projection.toLatLon(this.#page.world.spawn), this.#stage));
  }

  /** @param {Camera} camera */
  show(camera) {
    const page = this.#page;
    const { lat, lon } = page.projection.toLatLon(page.world.spawn);
    this.#look.middle = { lat: lat * 0.6, lon: wrapDegrees(lon + 15) };
    this.#zoom = 0;
    this.#isDiving = false;
    this.#spunAt = prefersStillness() ? 0 : performance.now();
    page.following.set(null);
    // A visitor who has not yet gone anywhere lands by the spawn.
    const hasChosen = camera.zoom > page.firstZoom + 1;
    page.camera.set({
      ...camera,
      ...(!hasChosen && { x: page.world.spawn.x, z: page.world.spawn.z, zoom: 0 }),
      tilt: 0,
    });
    this.#stage.show();
  }

  hide() {
    this.#stage.hide();
  }

  /** @param {Partial<Camera>} change */
  moveTo(change) {
    const { camera } = this.#page;
    if (change.x === undefined) return this.#zoomBy((change.zoom ?? camera.value.zoom) - camera.value.zoom);
    camera.set({ ...camera.value, ...change });
    this.#dive();
  }
}

/**
 * @param {HTMLElement} container
 * @param {Page} page
 * @returns {Promise<View>}
 */
export async function createView(container, page) {
  const view = new GlobeView(container, page);
  page.loading.set(true);
  const { earth } = view;
  await Promise.all([
    earth.load('day', 'lib/earth-day.jpg'),
    earth.load('night', 'lib/earth-night.jpg'),
    earth.load('heights', 'lib/earth-heights.png'),
  ]).catch(() => Promise.reject(new Error('The pictures of the Earth could not be loaded.')));
  page.loading.set(false);
  return view;
}
