// What the server pushes. The stream is closed while the tab is hidden, since browsers allow a host few connections.
import { retryDelayMs } from './api.js';
import { Signal } from './signal.js';

/** @import { Box, GpsMarker, Job, Player, Region } from './types.js' */
/**
 * @typedef {{ edits: Box[], regions: Region[], design: null, resumed: null }} Events
 * After `resumed`, anything may be stale.
 */

export class Live {
  players = new Signal(/** @type {Player[]} */ ([]));
  jobs = new Signal(/** @type {Job[]} */ ([]));
  gps = new Signal(/** @type {GpsMarker[]} */ ([]));
  state = new Signal(/** @type {'connecting' | 'live' | 'lost'} */ ('connecting'));

  #events = new EventTarget();
  /** @type {EventSource | undefined} */
  #stream;
  #failures = 0;
  #retryTimer = 0;
  #hasMissed = false;

  constructor() {
    document.addEventListener('visibilitychange', () => this.#reopen());
    addEventListener('online', () => this.#reopen());
    this.#reopen();
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(data: Events[Name]) => void} listener
   */
  on(name, listener) {
    this.#events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} detail
   */
  #emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  #reopen() {
    clearTimeout(this.#retryTimer);
    this.#hasMissed ||= Boolean(this.#stream) || document.hidden;
    this.#stream?.close();
    if (document.hidden) return;

    const stream = (this.#stream = new EventSource('api/events'));
    stream.addEventListener('players', ({ data }) => this.players.set(JSON.parse(data).players));
    stream.addEventListener('jobs', ({ data }) => this.jobs.set(JSON.parse(data).jobs));
    stream.addEventListener('gps', ({ data }) => this.gps.set(JSON.parse(data).markers));
    stream.addEventListener('edits', ({ data }) => this.#emit('edits', JSON.parse(data).boxes));
    stream.addEventListener('regions', ({ data }) => this.#emit('regions', JSON.parse(data).regions));
    stream.addEventListener('design', () => this.#emit('design', null));
    stream.addEventListener('open', () => {
      this.#failures = 0;
      this.state.set('live');
      // The stream tells only of changes from now on.
      this.#emit('design', null);
      if (this.#hasMissed) this.#emit('resumed', null);
    });
    // The browser's own retrying gives up for good on a proxy's 502.
    stream.addEventListener('error', () => {
      stream.close();
      this.state.set('lost');
      this.players.set([]);
      this.gps.set(this.gps.value.map((marker) => ({ ...marker, stale: true })));
      this.#retryTimer = setTimeout(() => this.#reopen(), retryDelayMs(this.#failures++));
    });
  }
}
