// Stand-ins for the open data services, on one loopback port: https://HOST/PATH is served at URL/HOST/PATH.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { BUCKET_HOSTS } from './buckets.js';
import { GEOFABRIK_HOSTS } from './geofabrik.js';
import { arcgisError, IMAGE_SERVER_HOSTS } from './image-servers.js';
import { MODEL_REPOSITORY_HOSTS } from './model-repository.js';
import { OVERPASS_HOSTS } from './overpass.js';
import { PHOTON_HOSTS } from './photon.js';
import { page } from './replies.js';
import { TILE_HOSTS } from './tiles.js';

const HOSTS = {
  ...TILE_HOSTS,
  ...BUCKET_HOSTS,
  ...IMAGE_SERVER_HOSTS,
  ...OVERPASS_HOSTS,
  ...GEOFABRIK_HOSTS,
  ...PHOTON_HOSTS,
  ...MODEL_REPOSITORY_HOSTS,
};
const SLICE_BYTES = 1 << 16;
// TCP and TLS take one each, and the request the third.
const ROUND_TRIPS_OF_A_NEW_CONNECTION = 3;

export class Services {
  // Each is { url, method, headers, body, at, atOnce, fault, status, bytes, isWhole }; the URL has no scheme.
  requests = [];
  #faults = new Set();
  #made = new Map();
  #open = new Set();
  #greeted = new WeakSet();
  #lineFreeAt = 0;
  #server = createServer((incoming, response) => this.#serve(incoming, response));

  // All transfers share one line of `megabits` a second. The index of extracts is filled up to `indexBytes`.
  constructor(sites, { latencyMs = 0, megabits = Infinity, indexBytes = 0, onAnswer } = {}) {
    Object.assign(this, { sites, latencyMs, megabits, indexBytes, onAnswer, date: new Date('2026-01-05T21:00:00Z') });
  }

  async listen(port = 0) {
    this.#server.keepAliveTimeout = 60_000;
    await once(this.#server.listen(port, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  get bytes() {
    return this.requests.reduce((sum, request) => sum + request.bytes, 0);
  }

  asked(pattern) {
    return this.requests.filter(({ url }) => pattern.test(url));
  }

  // After a change to the sites or their files: the next day's data.
  publish() {
    this.#made.clear();
    this.date = new Date(this.date.getTime() + 86_400_000);
  }

  // Spoils requests whose URL matches, so many `times` or until the result's end() is called. `kind` is a status, or:
  //   stall    no answer until the end           cut      the connection breaks halfway through the body
  //   html     a web page with status 200        json     ArcGIS's error with status 200
  //   partial  Overpass runs out of time         whole    a range is answered with the whole file
  fault(pattern, kind, { times = Infinity, retryAfter } = {}) {
    const { promise: ended, resolve } = Promise.withResolvers();
    const fault = { pattern, kind, times, retryAfter, ended, hits: 0, end: () => resolve(this.#faults.delete(fault)) };
    this.#faults.add(fault);
    return fault;
  }

  mend() {
    for (const fault of this.#faults) fault.end();
  }

  #answer(request, fault) {
    if (typeof fault?.kind === 'number') {
      const refusal = page(fault.kind, `Error ${fault.kind}`);
      if (fault.retryAfter) refusal.headers['retry-after'] = fault.retryAfter;
      return refusal;
    }
    if (fault?.kind === 'html') return page(200, 'Please sign in to use this network');
    if (fault?.kind === 'json') return arcgisError('Error exporting image.');
    if (fault?.kind === 'whole') delete request.headers.range;
    if (!Object.hasOwn(HOSTS, request.host)) return page(502, 'No stand-in for this host');
    if (!/^(GET|HEAD)$/.test(request.method) && !OVERPASS_HOSTS[request.host]) return page(405, 'Method Not Allowed');
    const remember = (make, detail = '') => {
      const key = `${request.url} ${request.headers['accept-encoding']} ${detail}`;
      if (!this.#made.has(key)) this.#made.set(key, make());
      return this.#made.get(key);
    };
    return HOSTS[request.host](request, { ...this, remember });
  }

  async #send(request, response, { status, headers, body }, closed) {
    request.status = status;
    response.writeHead(status, { ...headers, 'content-length': body.length });
    const length = request.method === 'HEAD' ? 0 : request.fault === 'cut' ? body.length >> 1 : body.length;
    while (request.bytes < length && !response.destroyed) {
      const slice = body.subarray(request.bytes, Math.min(length, request.bytes + SLICE_BYTES));
      // The allowance makes up for timers that fire late.
      this.#lineFreeAt =
        Math.max(this.#lineFreeAt, performance.now() - 5) + (slice.length * 8) / (this.megabits * 1000);
      if (this.#lineFreeAt > performance.now()) await pause(this.#lineFreeAt - performance.now());
      request.bytes += slice.length;
      await Promise.race([new Promise((written) => response.write(slice, written)), closed]);
    }
    request.isWhole = request.bytes === body.length;
    if (request.fault === 'cut' && body.length > 0) response.destroy();
    else response.end();
  }

  async #serve(incoming, response) {
    const { method, headers, socket } = incoming;
    const url = incoming.url.slice(1);
    const { host, pathname: path, searchParams: query } = URL.parse(`https://${url}`) ?? {};
    const request = { url, host, path, query, method, headers, at: performance.now(), bytes: 0 };
    const closed = new Promise((resolve) => response.on('close', resolve)).then(() => this.#open.delete(request));
    this.requests.push(request);
    request.atOnce = [...this.#open.add(request)].filter((other) => other.host === host).length;
    const fault = [...this.#faults].find(({ pattern, hits, times }) => hits < times && pattern.test(url));
    if (fault) fault.hits++;
    request.fault = fault?.kind;
    request.body = await text(incoming).catch(() => '');
    if (fault?.kind === 'stall') await Promise.race([fault.ended, closed]);
    const trips = this.#greeted.has(socket) ? 1 : ROUND_TRIPS_OF_A_NEW_CONNECTION;
    this.#greeted.add(socket);
    if (this.latencyMs) await pause(trips * this.latencyMs);
    if (!response.destroyed) await this.#send(request, response, this.#answer(request, fault), closed);
    this.onAnswer?.(request);
  }
}
