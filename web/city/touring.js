// Takes the eye off its orbit for a tour, and brings it back.
import { prefersStillness } from '../scene/stage.js';
import { Flight, shotBetween } from './flight.js';

/** @import { Page } from '../app/page.js' */
/** @import { Shot } from '../app/types.js' */
/** @import { Stage } from '../scene/stage.js' */
/** @import { Orbit } from './orbit.js' */
/** @import { Quadtree } from './quadtree.js' */

const SECONDS_AHEAD = [2, 6];
// A hidden tab draws nothing, and should go on from where it was.
const LONGEST_FRAME_S = 0.5;
const LANDING_MS = 700;

export class Touring {
  #page;
  #stage;
  #orbit;
  #tree;
  #eyes;
  /** @type {Flight | null} */
  #flight = null;
  /** @type {Shot | null} Where the last tour ended, until the eye is on its orbit again. */
  #left = null;
  #lastMs = 0;

  /**
   * @param {Page} page
   * @param {Stage} stage
   * @param {Orbit} orbit
   * @param {Quadtree} tree
   */
  constructor(page, stage, orbit, tree) {
    this.#page = page;
    this.#stage = stage;
    this.#orbit = orbit;
    this.#tree = tree;
    this.#eyes = SECONDS_AHEAD.map(() => orbit.eye.clone());
    const wake = () => {
      this.#lastMs = performance.now();
      stage.redraw();
    };
    page.ride.watch((ride) => {
      const isCut = prefersStillness() || !page.view;
      this.#left = ride || isCut ? null : (this.#flight?.shot() ?? null);
      this.#flight = ride && new Flight(ride.tour, isCut ? null : (this.#flight ?? orbit.shot));
      if (ride) page.following.set(null);
      wake();
    });
    page.isRidePaused.watch(wake);
    stage.canvas.addEventListener('keydown', ({ key }) => {
      if (key === ' ' && page.ride.value) page.isRidePaused.set(!page.isRidePaused.value);
    });
  }

  /** Moves the eye on by a frame. Returns the camera that stands for it, or null outside a tour. */
  fly() {
    const flight = this.#flight;
    if (!flight) return null;
    const seconds = Math.min((performance.now() - this.#lastMs) / 1000, LONGEST_FRAME_S);
    this.#lastMs = performance.now();
    const isPaused = this.#page.isRidePaused.value;
    flight.advance(seconds, isPaused);
    const shot = flight.shot();
    const orbit = this.#orbit;
    orbit.y += ((this.#tree.heightAt(shot, 'ground') ?? orbit.y) - orbit.y) * seconds;
    orbit.place(shot);
    if (flight.isOver) this.#finish();
    else if (!isPaused || flight.pace > 0) this.#stage.redraw();
    return orbit.through(shot);
  }

  #finish() {
    const { ride, tours } = this.#page;
    const index = tours.value.findIndex(({ name }) => name === ride.value?.tour.name);
    const next = tours.value[(index + 1) % tours.value.length];
    ride.set(ride.value?.isIdle && next ? { tour: next, isIdle: true } : null);
  }

  /** Just after a tour, draws the eye from its orbit back towards where the tour left it. */
  land() {
    const share = (performance.now() - this.#lastMs) / LANDING_MS;
    if (share >= 1) this.#left = null;
    if (!this.#left) return;
    this.#orbit.place(shotBetween(this.#left, this.#orbit.shot, share * share * (3 - 2 * share)));
    this.#stage.redraw();
  }

  eyesAhead() {
    const flight = this.#flight;
    return flight ? this.#eyes.map((eye, i) => this.#orbit.place(flight.shot(SECONDS_AHEAD[i]), eye)) : [];
  }
}
