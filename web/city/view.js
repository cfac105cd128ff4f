// The block world in 3D.
import { clamp, framing, nearestInBox } from '../app/boxes.js';
import { wrapDegrees } from '../app/projection.js';
import { watchGestures } from '../scene/gestures.js';
import { prefersStillness, Stage } from '../scene/stage.js';
import { addMarkers } from './markers.js';
import { Orbit } from './orbit.js';
import { MATERIAL } from './quads.js';
import { Quadtree } from './quadtree.js';
import { addSky } from './sky.js';
import { Touring } from './touring.js';

/** @import { Page } from '../app/page.js' */
/** @import { Camera, View } from '../app/types.js' */
/** @import { Pixel } from '../scene/gestures.js' */

const DESCRIPTION =
  'The world in 3D. Arrow keys fly, Q and E turn, R and F tilt, plus and minus zoom, and Enter picks the middle.';
const MOST_ZOOM = 5.5;
const TILTS = { first: 55, most: 87 };
const FLIGHT_MS = 700;
const FRAMES_PER_LOADING_PICTURE = 16;

/** @implements {View} */
class CityView {
  #page;
  #stage;
  #tree;
  #orbit;
  #placeMarkers;
  #touring;
  /** Where the eye was for the last picture, and for how many frames it has stayed there. */
  #stay = { from: '', frames: 0 };

  /**
   * @param {HTMLElement} container
   * @param {Page} page
   */
  constructor(container, page) {
    this.#page = page;
    this.#stage = new Stage(container, DESCRIPTION, () => this.#draw());
    this.#tree = new Quadtree(page.world, () => this.#stage.redraw());
    this.#orbit = new Orbit(this.#stage, this.#tree, page.world.spawn.y);
    this.#placeMarkers = addMarkers(this.#stage.labels, page, this.#orbit, this.#tree);
    this.#stage.scene.add(this.#tree.group);
    this.#touring = new Touring(page, this.#stage, this.#orbit, this.#tree);
    const paintSky = addSky(this.#stage.scene);
    page.sky.watch((sky) => {
      paintSky(sky);
      this.#stay.from = '';
      this.#stage.redraw();
    });

    for (const signal of [page.movingPlayers, page.live.gps, page.pin]) {
      signal.watch(() => page.view === this && this.#placeMarkers());
    }
    page.live.on('edits', (boxes) => this.#refresh(boxes));
    page.live.on('resumed', () => this.#refresh([page.world.border]));
    watchGestures(this.#stage.canvas, {
      drag: (from, to) => this.#drag(from, to),
      orbit: (right, down) =>
        this.moveTo({ turn: page.camera.value.turn + right, tilt: page.camera.value.tilt - down }, false),
      zoom: (steps, around) => this.#zoom(steps, around),
      click: (pixel) => {
        if (page.isPhoto.value) return;
        const point = this.#orbit.pick(pixel);
        if (point) page.pick(point);
        else page.pin.set(null);
      },
    });
  }

  /** @param {import('../app/types.js').Box[]} boxes */
  #refresh(boxes) {
    this.#tree.refresh(boxes);
    this.#stage.redraw();
  }

  /**
   * @param {Pixel} from
   * @param {Pixel} to
   */
  #drag(from, to) {
    const { x, z } = this.#orbit.onLevel(from).sub(this.#orbit.onLevel(to));
    const camera = this.#page.camera.value;
    this.#page.following.set(null);
    this.moveTo({ x: camera.x + x, z: camera.z + z }, false);
  }

  /**
   * @param {number} steps
   * @param {Pixel} around
   */
  #zoom(steps, around) {
    const before = this.#page.camera.value;
    const { zoom } = this.#limited({ ...before, zoom: before.zoom + steps });
    const { x, z } = this.#page.following.value ? before : this.#orbit.onLevel(around);
    const kept = 2 ** (before.zoom - zoom);
    this.moveTo({ zoom, x: x + (before.x - x) * kept, z: z + (before.z - z) * kept }, false);
  }

  /** @param {Camera} camera */
  #limited(camera) {
    const { border } = this.#page.world;
    return {
      ...nearestInBox(border, camera),
      zoom: clamp(camera.zoom, Math.min(framing(border).zoom - 1, 0), MOST_ZOOM),
      turn: wrapDegrees(camera.turn),
      // Never 0, which is the flat map's and stands for no choice.
      tilt: clamp(camera.tilt, 1, TILTS.most),
    };
  }

  /** @param {Camera} camera */
  #set(camera) {
    this.#page.camera.set(this.#limited(camera));
    this.#orbit.aim(this.#page.camera.value);
    this.#stage.redraw();
  }

  /** Returns whether the circled point is still on its way to the ground, or to the player who is followed. */
  #settleHeight() {
    const { camera, following, movingPlayers } = this.#page;
    const followed = movingPlayers.value.find(({ name }) => name === following.value);
    const gap = (followed?.y ?? this.#tree.heightAt(camera.value, 'ground') ?? this.#orbit.y) - this.#orbit.y;
    const arrives = prefersStillness() || Math.abs(gap) * 2 ** camera.value.zoom < 1;
    this.#orbit.y += arrives ? gap : gap / 6;
    return !arrives;
  }

  #moveEye() {
    const flown = this.#touring.fly();
    if (flown) return this.#page.camera.set(this.#limited(flown));
    if (this.#settleHeight()) this.#stage.redraw();
    this.#orbit.aim(this.#page.camera.value);
    this.#touring.land();
  }

  #render() {
    MATERIAL.uniforms.hazeBlocks.value = this.#orbit.eye.far;
    this.#stage.renderer.render(this.#stage.scene, this.#orbit.eye);
  }

  #draw() {
    this.#moveEye();
    const { eye, focalPixels } = this.#orbit;
    const isLoading = this.#tree.update(eye, focalPixels, this.#touring.eyesAhead());
    const from = String([eye.matrixWorld.elements, this.#stage.width, this.#stage.height]);
    this.#stay = { from, frames: from === this.#stay.from && isLoading ? this.#stay.frames + 1 : 0 };
    // Loads go on between frames, and a picture in each would hold them up on a slow graphics card.
    if (this.#stay.frames % FRAMES_PER_LOADING_PICTURE === 0) this.#render();
    this.#placeMarkers();
    this.#page.loading.set(isLoading);
  }

  /** @param {Camera} camera */
  show(camera) {
    this.#page.loading.set(true);
    this.#stay.from = '';
    this.#stage.show();
    this.#set(camera);
    if (camera.tilt === 0) this.moveTo({ tilt: TILTS.first }, !prefersStillness());
  }

  /** @returns {Promise<Blob | null>} */
  photograph() {
    // The canvas keeps a picture only until it has been shown.
    this.#render();
    return new Promise((resolve) => this.#stage.canvas.toBlob(resolve));
  }

  hide() {
    this.#stage.hide();
    this.#tree.stopLoading();
  }

  /**
   * @param {Partial<Camera>} change
   * @param {boolean} animate
   */
  moveTo(change, animate) {
    this.#page.ride.set(null);
    const from = this.#page.camera.value;
    const to = this.#limited({ ...from, ...change });
    const names = /** @type {(keyof Camera)[]} */ (Object.keys(change));
    // Following a player must not cut a zoom or a tilt short.
    if (!this.#page.following.value || change.zoom !== undefined) this.#stage.stop('flight');
    if (!animate) return this.#set(to);
    this.#stage.animate('flight', FLIGHT_MS, (share) => {
      const now = names.map((name) => [name, from[name] + (to[name] - from[name]) * share]);
      this.#set({ ...this.#page.camera.value, ...Object.fromEntries(now) });
    });
  }
}

/**
 * @param {HTMLElement} container
 * @param {Page} page
 * @returns {View}
 */
export const createView = (container, page) => new CityView(container, page);
