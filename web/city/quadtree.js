// Which pieces are shown, loaded and dropped. A piece stays until all its children are ready.
import { fetchTile } from '../app/api.js';
import { boxesTouch } from '../app/boxes.js';
import * as THREE from '../lib/three.js';
import { Piece } from './piece.js';
import { roomOf } from './quads.js';
import { pathOf, SIDE } from './shapes.js';

/** @import { Box, Point, World } from '../app/types.js' */
/** @import { Heights } from './shapes.js' */

// A piece is split once its cells look wider than this.
const CELL_PIXELS = 3.5;
const MOST_QUADS_SHOWN = 2_000_000;
const MOST_QUADS_KEPT = 3_000_000;
// For each view that a tour will have, beyond those that the present one needs.
const MOST_QUADS_AHEAD = 400_000;
const LOADS_AT_ONCE = 4;
const BUILDS_PER_FRAME = 3;

/** @typedef {{ abort: AbortController, bytes?: ArrayBuffer | null }} Load Has its bytes once it is done. */

export class Quadtree {
  group = new THREE.Group();
  /** @type {Piece[]} */
  #roots = [];
  /** @type {Map<string, Load>} */
  #loads = new Map();
  /** @type {Set<Piece>} */
  #lastUsed = new Set();
  #frame = 0;
  #world;
  #onLoad;

  /**
   * @param {World} world
   * @param {() => void} onLoad There is something new to build.
   */
  constructor(world, onLoad) {
    this.#world = world;
    this.#onLoad = onLoad;
    const level = Math.max(world.tiles.max_level, 1);
    const { min_x, min_z, max_x, max_z } = world.border;
    const size = SIDE * 2 ** level;
    for (let z = Math.floor(min_z / size); z * size <= max_z; z++) {
      for (let x = Math.floor(min_x / size); x * size <= max_x; x++)
        this.#roots.push(new Piece(level, x, z, [world.min_y, world.max_y]));
    }
  }

  /**
   * Splits the coarsest-looking pieces first, for as long as the budget lasts.
   * @param {THREE.PerspectiveCamera} camera
   * @param {number} focalPixels
   * @param {Set<Piece>} [paidFor] Makes it a view that is yet to come.
   */
  #choose(camera, focalPixels, paidFor) {
    const budget = paidFor ? MOST_QUADS_AHEAD : MOST_QUADS_SHOWN;
    const view = new THREE.Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    const frustum = new THREE.Frustum().setFromProjectionMatrix(view);
    /** @param {Piece} piece */
    const coarseness = ({ level, bounds }) =>
      (2 ** level * focalPixels) / (bounds.distanceToPoint(camera.position) + 1);
    /** @param {Piece[]} pieces */
    const inView = (pieces) => pieces.filter(({ bounds }) => frustum.intersectsBox(bounds));
    /** @param {Piece[]} pieces */
    const quadsOf = (pieces) =>
      pieces.reduce((sum, piece) => sum + (piece.mesh && !paidFor?.has(piece) ? roomOf(piece.mesh) : 0), 0);

    const used = [...this.#roots];
    const shown = [];
    const open = inView(this.#roots).filter(({ mesh }) => mesh);
    let quads = quadsOf(open);
    for (let piece; (piece = open.sort((a, b) => coarseness(a) - coarseness(b)).pop());) {
      const splits = piece.level > 0 && coarseness(piece) > CELL_PIXELS && quads < budget;
      const children = splits ? piece.children(this.#world.border) : [];
      used.push(...children);
      if (splits && children.every(({ mesh }) => mesh)) {
        open.push(...inView(children));
        quads += quadsOf(inView(children)) - quadsOf([piece]);
      } else shown.push(piece);
    }
    return { shown, used };
  }

  /** @param {Piece[]} wanted The most urgent first. */
  #load(wanted) {
    const paths = new Set(wanted.map(pathOf));
    for (const [path, { abort }] of this.#loads) {
      if (paths.has(path)) continue;
      abort.abort();
      this.#loads.delete(path);
    }
    for (const path of paths) {
      if (this.#loads.has(path) || this.#loads.size >= LOADS_AT_ONCE) continue;
      /** @type {Load} */
      const load = { abort: new AbortController() };
      this.#loads.set(path, load);
      void fetchTile(path, load.abort.signal).then(async (blob) => {
        load.bytes = blob && (await blob.arrayBuffer());
        this.#onLoad();
      });
    }
  }

  /** @param {Piece[]} wanted */
  #build(wanted) {
    const arrived = wanted.filter((piece) => this.#loads.get(pathOf(piece))?.bytes !== undefined);
    for (const piece of arrived.slice(0, BUILDS_PER_FRAME))
      piece.build(this.#loads.get(pathOf(piece))?.bytes ?? null, this.#world.min_y);
    if (arrived.length > 0) this.#onLoad();
  }

  #dropUnused() {
    const built = this.#roots.flatMap((root) => root.family()).filter(({ mesh }) => mesh);
    let quads = 0;
    for (const piece of built.sort((a, b) => b.lastUsed - a.lastUsed || b.level - a.level)) {
      quads += piece.mesh ? roomOf(piece.mesh) : 0;
      if (quads > MOST_QUADS_KEPT && piece.lastUsed < this.#frame) piece.drop();
    }
  }

  /**
   * To be called for each frame.
   * @param {THREE.PerspectiveCamera} camera
   * @param {number} focalPixels
   * @param {THREE.PerspectiveCamera[]} ahead Where it will be, the soonest first.
   * @returns {boolean} Whether more is to come.
   */
  update(camera, focalPixels, ahead) {
    this.#build([...this.#lastUsed].filter(({ isStale }) => isStale));
    const { shown, used: present } = this.#choose(camera, focalPixels);
    const paidFor = new Set(present);
    const used = new Set([...present, ...ahead.flatMap((eye) => this.#choose(eye, focalPixels, paidFor).used)]);
    this.#lastUsed = used;
    this.#frame++;
    for (const piece of used) piece.lastUsed = this.#frame;
    this.group.clear();
    for (const { mesh } of shown) if (mesh) this.group.add(mesh);

    // A hidden ancestor that is out of date can wait until it is shown again.
    const wanted = [...used].filter((piece) => piece.isStale && (!piece.mesh || shown.includes(piece)));
    this.#load(wanted);
    this.#dropUnused();
    return wanted.length > 0;
  }

  stopLoading() {
    this.#load([]);
  }

  /** @param {Box[]} boxes */
  refresh(boxes) {
    for (const piece of this.#roots.flatMap((root) => root.family())) {
      if (!boxes.some((box) => boxesTouch(box, piece.box))) continue;
      piece.isStale = true;
      this.#loads.get(pathOf(piece))?.abort.abort();
      this.#loads.delete(pathOf(piece));
    }
  }

  /**
   * @param {Point} point
   * @param {keyof Heights} plane
   */
  heightAt(point, plane) {
    return this.#roots.map((root) => root.heightAt(point, plane)).find((y) => y !== undefined);
  }
}
