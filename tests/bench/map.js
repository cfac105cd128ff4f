import { Agent } from 'node:http';
import { ask, get, statusOf, watchEvents } from '../e2e/support/map-api.js';
import { serve } from '../e2e/support/server.js';
import { mappedNewYork, median, repeat, timed, whole } from './common.js';
import { LightBot } from './light-bot.js';

const WINDOW = { width: 1280, height: 800 };
const VISITORS = 50;
// The server reports its loop delay over the last minute.
const PANNING_S = 60;
const FIRST_VIEW_LIMIT_MS = 2000;
const CACHED_LIMIT_MS = 5;
const DELAY_LIMIT_MS = 10;

const newBrowser = () => ({ agent: new Agent({ keepAlive: true, maxSockets: 6 }) });

// The tiles that a window shows around a block, as far as they touch the world.
function tilesInView({ border }, level, x, z) {
  const range = (middle, pixels, min, max) =>
    [Math.max(middle - (pixels << level) / 2, min), Math.min(middle + (pixels << level) / 2, max)].map(
      (block) => block >> (level + 8),
    );
  const [left, right] = range(x, WINDOW.width, border.min_x, border.max_x);
  const [top, bottom] = range(z, WINDOW.height, border.min_z, border.max_z);
  const paths = [];
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) paths.push(`tiles/blocks/${level}/${column}/${row}.png`);
  }
  return paths;
}

// All of the world, at the finest level at which the window holds it.
async function firstView(server) {
  const browser = newBrowser();
  const world = (await get(server, 'api/world', browser)).json;
  const level = Math.ceil(Math.log2((world.border.max_z - world.border.min_z) / WINDOW.height));
  await Promise.all(tilesInView(world, level, 0, 0).map((path) => get(server, path, browser)));
}

// Each keeps to one level and drifts on its own bearing, half a window at a time.
async function pan(server, world, number, signal) {
  const browser = newBrowser();
  const [level, bearing] = [number % 5, (2 * Math.PI * number) / VISITORS];
  for (let step = 0; !signal.aborted; step++) {
    const distance = ((step * WINDOW.height * 2 ** level) / 2) % world.border.max_x;
    const paths = tilesInView(world, level, distance * Math.cos(bearing), distance * Math.sin(bearing));
    await Promise.allSettled(paths.map((path) => ask(server, path, browser)));
  }
}

export async function mapping(t) {
  const server = await serve(t, await mappedNewYork(t));
  const cold = await timed(() => firstView(server));
  await get(server, 'tiles/blocks/0/0/0.png');
  const cached = median(await repeat(200, () => timed(() => get(server, 'tiles/blocks/0/0/0.png'))));

  const world = (await get(server, 'api/world')).json;
  const bot = new LightBot(t, server.port);
  await bot.until(() => bot.chunks.length > 0, 'the first chunk');
  await repeat(VISITORS, () => watchEvents(t, server));
  const before = await statusOf(server);
  const signal = AbortSignal.timeout(PANNING_S * 1000);
  const panning = Array.from({ length: VISITORS }, (_, number) => pan(server, world, number, signal));
  await new Promise((resolve) => signal.addEventListener('abort', resolve));
  const { loop_delay: delay, tiles_served: served } = await statusOf(server);
  await server.kill();
  await Promise.all(panning);
  return [
    {
      measure: 'The first view of the whole map, with no tile cached',
      figure: `${whole(cold)} ms`,
      target: `${whole(FIRST_VIEW_LIMIT_MS)} ms`,
      met: cold <= FIRST_VIEW_LIMIT_MS,
    },
    {
      measure: 'A cached map tile',
      figure: `${cached.toFixed(1)} ms`,
      target: `${CACHED_LIMIT_MS} ms`,
      met: cached <= CACHED_LIMIT_MS,
    },
    {
      measure: `Loop delay at the 99th percentile, ${VISITORS} visitors panning the map`,
      figure: `${delay.p99_ms} ms, serving ${whole((served - before.tiles_served) / PANNING_S)} tiles/s`,
      target: `under ${DELAY_LIMIT_MS} ms`,
      met: delay.p99_ms < DELAY_LIMIT_MS,
    },
  ];
}
