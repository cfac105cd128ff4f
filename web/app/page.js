// The state that views and panels share. They know this, and not each other.
import { fetchJson, refresher } from './api.js';
import { boxAround, boxHolds, columnCentre, framing, nearestInBox } from './boxes.js';
import { glide } from './glide.js';
import { Live } from './live.js';
import { Projection } from './projection.js';
import { Signal } from './signal.js';
import { SKIES } from './skies.js';

/** @import { Area, Camera, ControlPoint, Designs, Point, SearchResult, Tool, Tour, View, World } from './types.js' */

export const FLAT_VIEW = 'map';
export const CITY_VIEW = '3d';
export const DEFAULT_LAYER = 'blocks';
export const BACKGROUND = 'background';
// From here on single buildings and players can be told apart.
const STREET_ZOOM = 1;
// From the spawn. In a wider first view, the town there would be lost.
const FIRST_REACH_BLOCKS = 10_000;

export class Page {
  live = new Live();
  /** The players as views should draw them. */
  movingPlayers = glide(this.live.players);
  viewName = new Signal(FLAT_VIEW);
  layer = new Signal(DEFAULT_LAYER);
  /** The column that the place card is about; views mark it. */
  pin = new Signal(/** @type {Point | SearchResult | null} */ (null));
  /** A player's name. A view clears it when the visitor drags away. */
  following = new Signal(/** @type {string | null} */ (null));
  tool = new Signal(/** @type {Tool | null} */ (null));
  /** What the admin has drawn, and not yet pre-warmed. */
  area = new Signal(/** @type {Area | null} */ (null));
  /** What the mouse is over, if the view can tell. */
  hover = new Signal(/** @type {Point | null} */ (null));
  /** Whether the view waits for tiles. */
  loading = new Signal(false);
  /** The side panel that is open. */
  panel = new Signal(/** @type {string | null} */ (null));
  designs = new Signal(/** @type {Designs} */ ({ designs: [], points: new Map(), stamps: [] }));
  /** The id of a control point. */
  picked = new Signal(/** @type {number | null} */ (null));
  showsPoints = new Signal(true);
  tours = new Signal(/** @type {Tour[]} */ ([]));
  /** What the 3D view flies; `isIdle` if nobody asked for it. Setting it anew starts again. */
  ride = new Signal(/** @type {{ tour: Tour, isIdle: boolean } | null} */ (null));
  isRidePaused = new Signal(false);
  sky = new Signal(SKIES[0]);
  isPhoto = new Signal(false);
  /** @type {View | undefined} */
  view;

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    this.projection = new Projection(world.projection);
    this.overlays = new Signal(world.background ? [BACKGROUND] : []);
    const { border, spawn } = world;
    const corners = [-FIRST_REACH_BLOCKS, FIRST_REACH_BLOCKS].map((by) => ({ x: spawn.x + by, z: spawn.z + by }));
    const whole = framing(boxAround(corners.map((corner) => nearestInBox(border, corner))));
    // On an upright screen, a world that just fits would leave most of it empty.
    if (innerHeight > innerWidth) whole.zoom += 0.5;
    this.firstZoom = whole.zoom;
    /** Set by the view that is shown, whenever it moves. Everything else calls `moveTo`. */
    this.camera = new Signal(/** @type {Camera} */ ({ ...whole, turn: 0, tilt: 0 }));

    this.movingPlayers.watch(() => this.#keepUp());
    this.tool.watch((tool) => tool && !tool.pick && this.viewName.set(FLAT_VIEW));
    this.viewName.watch((name) => name !== FLAT_VIEW && !this.tool.value?.pick && this.tool.set(null));
    this.viewName.watch(() => {
      this.ride.set(null);
      this.isPhoto.set(false);
    });
    this.ride.watch(() => this.isRidePaused.set(false));
    this.live.on('design', this.loadDesigns);
  }

  /** A failure leaves what is shown: the event stream asks again when it is back. */
  loadDesigns = refresher(async () => {
    const answer = await fetchJson('api/design').catch(() => null);
    if (!answer) return;
    const points = new Map(answer.points.map((/** @type {ControlPoint} */ point) => [point.id, point]));
    if (!points.has(this.picked.value)) this.picked.set(null);
    this.designs.set({ ...answer, points });
  });

  get pickedPoint() {
    return this.designs.value.points.get(this.picked.value ?? 0);
  }

  /**
   * @param {Partial<Camera>} camera
   * @param {boolean} [animate]
   */
  moveTo(camera, animate = true) {
    if (this.view) this.view.moveTo(camera, animate && !matchMedia('(prefers-reduced-motion)').matches);
    else this.camera.set({ ...this.camera.value, ...camera });
  }

  /**
   * Goes near enough to see what stands at a point.
   * @param {Point} point
   */
  visit(point) {
    this.following.set(null);
    this.moveTo({ ...columnCentre(point), zoom: Math.max(this.camera.value.zoom, STREET_ZOOM) });
  }

  /**
   * What a view calls on a click.
   * @param {Point} point
   */
  pick(point) {
    const column = boxHolds(this.world.border, point) ? { x: Math.floor(point.x), z: Math.floor(point.z) } : null;
    const tool = this.tool.value;
    if (!tool) this.pin.set(column);
    else if (column) tool.pick?.(column);
  }

  /** @param {string} name */
  follow(name) {
    this.following.set(name);
    this.#keepUp({ zoom: Math.max(this.camera.value.zoom, STREET_ZOOM) });
  }

  /** @param {Partial<Camera>} [camera] */
  #keepUp(camera) {
    const player = this.movingPlayers.value.find(({ name }) => name === this.following.value);
    if (player) this.moveTo({ x: player.x, z: player.z, ...camera }, false);
  }
}
