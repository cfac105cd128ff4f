// Every request to the server. Paths are relative, so that the page works under a proxy's sub-path.
import { sentence } from './words.js';

// Browsers open six connections to a host. One carries the events, and one stays free for clicks and searches.
const TILES_AT_ONCE = 4;
const RETRY_MS = { first: 1000, longest: 15_000 };

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no answer.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Rejects with an ApiError whose message can be shown.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function fetchJson(path, options) {
  const response = await fetch(path, options).catch(() => null);
  if (!response) throw new ApiError('The server does not answer.', 0);
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  throw new ApiError(sentence(body?.error ?? `the server answered with status ${response.status}`), response.status);
}

/** @param {number} failures How many tries in a row have failed before the last. */
export function retryDelayMs(failures) {
  // Spread out, so that all visitors do not return at the same moment.
  return Math.min(RETRY_MS.first * 2 ** failures, RETRY_MS.longest) * (0.75 + Math.random() / 2);
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Returns a function that runs a task, never twice at once. Calls that come meanwhile share one further run, so the
 * last answer is always the newest.
 * @param {() => Promise<void>} task
 */
export function refresher(task) {
  let running = Promise.resolve();
  /** @type {Promise<void> | null} */
  let next = null;
  const begin = () => {
    next = null;
    return (running = task());
  };
  return () => (next ??= running.then(begin, begin));
}

let freeTurns = TILES_AT_ONCE;
/** @type {((value?: unknown) => void)[]} */
const waiting = [];

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<Blob | 'absent' | 'failed'>}
 */
async function tryTile(path, signal) {
  if (freeTurns > 0) freeTurns--;
  else await new Promise((resolve) => waiting.push(resolve));
  try {
    const response = await fetch(path, { signal, cache: 'no-cache' });
    const body = await response.blob();
    if (response.ok) return body;
    return response.status >= 500 || response.status === 429 ? 'failed' : 'absent';
  } catch {
    return 'failed';
  } finally {
    const next = waiting.shift();
    if (next) next();
    else freeTurns++;
  }
}

/**
 * Waits for its turn, and tries again while the server is busy or away.
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<Blob | null>} Null if there is no such tile, or if it is no longer wanted.
 */
export async function fetchTile(path, signal) {
  for (let failures = 0; !signal.aborted; failures++) {
    const result = await tryTile(path, signal);
    if (result === 'absent' || signal.aborted) break;
    if (result !== 'failed') return result;
    await pause(retryDelayMs(failures));
  }
  return null;
}
