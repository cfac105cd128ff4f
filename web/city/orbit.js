// The eye that circles a point on the ground, and what lies under a pixel.
import { DEGREE } from '../app/projection.js';
import * as THREE from '../lib/three.js';

/** @import { Camera, Shot } from '../app/types.js' */
/** @import { Pixel } from '../scene/gestures.js' */
/** @import { Stage } from '../scene/stage.js' */
/** @import { Quadtree } from './quadtree.js' */

const FIELD_OF_VIEW = 45;
const CLEARANCE_BLOCKS = 3;
// A flatter gaze meets the ground too far away to circle that point, or never.
const LEAST_PITCH = 10;

/** @param {number} distance From the eye to what it looks at. */
const farFor = (distance) => distance * 12 + 6000;

export class Orbit {
  eye = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
  /** The height of the point that is circled. */
  y;
  #stage;
  #tree;

  /**
   * @param {Stage} stage
   * @param {Quadtree} tree
   * @param {number} y
   */
  constructor(stage, tree, y) {
    this.#stage = stage;
    this.#tree = tree;
    this.y = y;
  }

  /** How many pixels wide a block is at a distance of one block. */
  get focalPixels() {
    return this.#stage.height / 2 / Math.tan((FIELD_OF_VIEW / 2) * DEGREE);
  }

  /** @param {Camera} camera */
  aim({ x, z, zoom, turn, tilt }) {
    const distance = this.focalPixels / 2 ** zoom;
    const { eye } = this;
    eye.position.setFromSphericalCoords(distance, tilt * DEGREE, -turn * DEGREE).add({ x, y: this.y, z });
    // Rather over a tower than inside it.
    eye.position.y = Math.max(
      eye.position.y,
      (this.#tree.heightAt(eye.position, 'top') ?? -Infinity) + CLEARANCE_BLOCKS,
    );
    const pitch = Math.atan2(eye.position.y - this.y, distance * Math.sin(tilt * DEGREE));
    eye.near = distance / 100;
    eye.far = farFor(distance);
    this.#pose(eye, { ...eye.position, yaw: turn - 180, pitch: pitch / DEGREE });
  }

  /**
   * @param {THREE.PerspectiveCamera} eye
   * @param {Shot} shot
   */
  #pose(eye, shot) {
    eye.position.copy(shot);
    eye.rotation.set(-shot.pitch * DEGREE, -(shot.yaw + 180) * DEGREE, 0, 'YXZ');
    eye.aspect = this.#stage.width / this.#stage.height;
    eye.updateProjectionMatrix();
    eye.updateMatrixWorld();
  }

  /** @returns {Shot} */
  get shot() {
    const { position, rotation } = this.eye;
    return { ...position, yaw: -rotation.y / DEGREE - 180, pitch: -rotation.x / DEGREE };
  }

  /**
   * Takes an eye off the orbit.
   * @param {Shot} shot
   */
  place(shot, eye = this.eye) {
    const { height, distance } = this.#lookingDown(shot);
    // A tour may pass close by a tower, high above the ground.
    eye.near = Math.max(height / 200, 0.25);
    eye.far = farFor(distance);
    this.#pose(eye, shot);
    return eye;
  }

  /** @param {Shot} shot */
  #lookingDown({ y, pitch }) {
    const height = Math.max(y - this.y, CLEARANCE_BLOCKS);
    const tilt = 90 - Math.max(pitch, LEAST_PITCH);
    return { height, tilt, distance: height / Math.cos(tilt * DEGREE) };
  }

  /**
   * The orbit that passes through an eye.
   * @param {Shot} shot
   * @returns {Camera}
   */
  through(shot) {
    const { tilt, distance } = this.#lookingDown(shot);
    const reach = distance * Math.sin(tilt * DEGREE);
    return {
      x: shot.x - reach * Math.sin(shot.yaw * DEGREE),
      z: shot.z + reach * Math.cos(shot.yaw * DEGREE),
      zoom: Math.log2(this.focalPixels / distance),
      turn: shot.yaw + 180,
      tilt,
    };
  }

  /** @param {Pixel} pixel */
  #rayThrough({ x, y }) {
    const far = new THREE.Vector3((2 * x) / this.#stage.width - 1, 1 - (2 * y) / this.#stage.height, 0.5);
    return new THREE.Ray(this.eye.position, far.unproject(this.eye).sub(this.eye.position).normalize());
  }

  /**
   * Where a pixel meets the level of the circled point. Those near the horizon count as lower down.
   * @param {Pixel} pixel
   */
  onLevel(pixel) {
    const ray = this.#rayThrough(pixel);
    return ray.at((ray.origin.y - this.y) / Math.max(-ray.direction.y, 0.08), new THREE.Vector3());
  }

  /**
   * The first column that is seen through a pixel.
   * @param {Pixel} pixel
   */
  pick(pixel) {
    const ray = this.#rayThrough(pixel);
    const point = new THREE.Vector3();
    for (let distance = this.eye.near; distance < this.eye.far; distance += Math.max(0.25, distance / 1500)) {
      if (ray.at(distance, point).y <= (this.#tree.heightAt(point, 'top') ?? -Infinity)) return point;
    }
    return null;
  }

  /**
   * @param {{ x: number, y: number, z: number }} point
   * @returns {Pixel | null}
   */
  pixelOf(point) {
    const { x, y, z } = new THREE.Vector3().copy(point).project(this.eye);
    if (Math.max(Math.abs(x), Math.abs(y)) > 1.1 || Math.abs(z) > 1) return null;
    return { x: ((x + 1) / 2) * this.#stage.width, y: ((1 - y) / 2) * this.#stage.height };
  }
}
