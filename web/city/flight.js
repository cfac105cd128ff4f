// Where the eye is along a tour, whose legs the server has made.
import { clamp } from '../app/boxes.js';
import { wrapDegrees } from '../app/projection.js';

/** @import { Leg, Shot, Tour } from '../app/types.js' */

// The way to the first waypoint.
const TRANSFER = { leastSeconds: 2, mostSeconds: 6, blocksPerSecond: 30, degreesPerSecond: 40 };
const BRAKING_SECONDS = 0.8;

/**
 * @param {Shot[]} shots
 * @param {number[]} weights
 * @returns {Shot}
 */
function weighed(shots, weights) {
  /** @param {keyof Shot} axis */
  const sum = (axis) => shots.reduce((total, shot, i) => total + weights[i] * shot[axis], 0);
  return { x: sum('x'), y: sum('y'), z: sum('z'), yaw: sum('yaw'), pitch: sum('pitch') };
}

/**
 * The same shot, with its yaw within half a turn of another's.
 * @param {Shot} shot
 * @param {Shot} other
 */
const unwound = (shot, other) => ({ ...shot, yaw: other.yaw + wrapDegrees(shot.yaw - other.yaw) });

/**
 * @param {Shot} from
 * @param {Shot} to
 * @param {number} share
 */
export const shotBetween = (from, to, share) => weighed([from, unwound(to, from)], [1 - share, share]);

/**
 * @param {Leg} leg
 * @param {number} seconds
 */
function shotOn({ controls, duration_s }, seconds) {
  const [t, u] = [seconds / duration_s, 1 - seconds / duration_s];
  return weighed(controls, [u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t]);
}

/**
 * @param {Leg} leg
 * @param {number} seconds
 * @param {number} pace
 */
function velocityOn({ controls, duration_s }, seconds, pace) {
  const [t, u, k] = [seconds / duration_s, 1 - seconds / duration_s, (3 * pace) / duration_s];
  return weighed(controls, [-k * u * u, k * u * (u - 2 * t), k * t * (2 * u - t), k * t * t]);
}

/**
 * The leg that leads into a tour, with no jump in speed at either end.
 * @param {Shot} from
 * @param {Shot} velocity
 * @param {Tour} tour
 * @returns {Leg}
 */
function transfer(from, velocity, { legs: [first], speed }) {
  const to = unwound(first.controls[0], from);
  const flying = Math.hypot(to.x - from.x, to.y - from.y, to.z - from.z) / Math.max(speed, TRANSFER.blocksPerSecond);
  const turning = Math.hypot(to.yaw - from.yaw, to.pitch - from.pitch) / TRANSFER.degreesPerSecond;
  const seconds = clamp(Math.max(flying, turning), TRANSFER.leastSeconds, TRANSFER.mostSeconds);
  const leaving = weighed([from, velocity], [1, seconds / 3]);
  const arriving = weighed([to, velocityOn(first, 0, 1)], [1, -seconds / 3]);
  return { duration_s: seconds, controls: [from, leaving, arriving, to] };
}

export class Flight {
  /** Seconds of the tour in a real one, from 0 to 1. */
  pace = 1;
  #tour;
  #transfer;
  #duration;
  /** Since the first waypoint; negative on the way there. */
  #seconds;

  /**
   * @param {Tour} tour With at least one leg.
   * @param {Flight | Shot | null} from A flight to curve away from, an eye at rest, or null for a cut.
   */
  constructor(tour, from) {
    this.#tour = tour;
    this.#duration = tour.legs.reduce((sum, leg) => sum + leg.duration_s, 0);
    this.#transfer =
      from instanceof Flight
        ? transfer(from.shot(), velocityOn(...from.#legAt(0), from.pace), tour)
        : from && transfer(from, weighed([], []), tour);
    this.#seconds = this.#transfer ? -this.#transfer.duration_s : 0;
  }

  /**
   * @param {number} ahead
   * @returns {[Leg, number]} With the seconds into it.
   */
  #legAt(ahead) {
    const { legs, loop } = this.#tour;
    let seconds = this.#seconds + ahead;
    if (seconds < 0 && this.#transfer) return [this.#transfer, this.#transfer.duration_s + seconds];
    seconds = loop ? seconds % this.#duration : Math.min(seconds, this.#duration);
    let index = 0;
    while (index < legs.length - 1 && seconds > legs[index].duration_s) seconds -= legs[index++].duration_s;
    return [legs[index], seconds];
  }

  /** @param {number} [ahead] Seconds from now, at full pace. */
  shot(ahead = 0) {
    return shotOn(...this.#legAt(ahead));
  }

  get isOver() {
    return !this.#tour.loop && this.#seconds >= this.#duration;
  }

  /**
   * @param {number} seconds
   * @param {boolean} isPaused It then slows to a halt.
   */
  advance(seconds, isPaused) {
    this.pace = clamp(this.pace + (isPaused ? -seconds : seconds) / BRAKING_SECONDS, 0, 1);
    this.#seconds += this.pace * seconds;
  }
}
