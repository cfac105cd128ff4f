import { serveWithAuth } from '../e2e/support/session-service.js';
import { DOWNTOWN, mappedNewYork, median, newYork, repeat, timed, whole } from './common.js';
import { teleportDelay } from './latency.js';
import { LightBot } from './light-bot.js';
import { deflateFloor, prewarm } from './prewarm.js';

const RUNS = 3;
const THREADS = 2;
const SHARE_OF_FLOOR = 0.25;
const MEMORY_LIMIT_MB = 500;
const INIT_LIMIT_MS = 5000;
const TELEPORT_LIMIT_MS = 250;
const WIDE_VIEW = 12;
const VIEW_LIMIT_MS = 1000;

// By the Empire State Building, Times Square and Grand Central.
const MIDTOWN = ['40.7480,-73.9848', '40.7570,-73.9860', '40.7520,-73.9775'];

// The circle that the game draws, and the ring of neighbours that it needs for that.
function viewAround({ x, z }) {
  const offsets = Array.from({ length: 2 * WIDE_VIEW + 3 }, (_, i) => i - WIDE_VIEW - 1);
  const beyond = (offset) => Math.max(Math.abs(offset) - 2, 0);
  return offsets.flatMap((dx) =>
    offsets
      .filter((dz) => Math.hypot(beyond(dx), beyond(dz)) < WIDE_VIEW)
      .map((dz) => `${Math.floor(x / 16) + dx},${Math.floor(z / 16) + dz}`),
  );
}

// A new server each time, which encrypts and is still sending the spawn.
async function teleportTo(t, place) {
  const server = await serveWithAuth(t, await mappedNewYork(t, { view_distance: WIDE_VIEW }));
  const bot = new LightBot(t, server.port, { sessions: server.sessions });
  await bot.until(() => bot.chunks.length > 0, 'the first chunk');
  const start = performance.now();
  const first = await teleportDelay(bot, place);
  const lacking = new Set(viewAround(bot.place));
  let seen = 0;
  await bot.until(() => {
    while (lacking.size > 0 && seen < bot.chunks.length) lacking.delete(`${bot.chunks[seen].x},${bot.chunks[seen++].z}`);
    return lacking.size === 0;
  }, 'the whole view');
  await server.kill();
  return { first, view: bot.chunks[seen - 1].time - start };
}

export async function midtown(t) {
  const runs = await repeat(MIDTOWN.length, (i) => teleportTo(t, MIDTOWN[i]));
  const row = (measure, delays, limit) => ({
    measure,
    figure: `${whole(median(delays))} ms, at worst ${whole(Math.max(...delays))} ms`,
    target: `${whole(limit)} ms`,
    met: Math.max(...delays) <= limit,
  });
  const [firsts, views] = [runs.map((run) => run.first), runs.map((run) => run.view)];
  return [
    row('From `/goto` into unvisited Midtown to the chunk underfoot', firsts, TELEPORT_LIMIT_MS),
    row(`The same to the last chunk at view distance ${WIDE_VIEW}`, views, VIEW_LIMIT_MS),
  ];
}

export async function city(t) {
  const floor = median(await repeat(RUNS, deflateFloor));
  const runs = await repeat(RUNS, async () => prewarm(await mappedNewYork(t), ['--bbox', DOWNTOWN], THREADS));
  const [rate, peak] = [median(runs.map((run) => run.rate / THREADS)), Math.max(...runs.map((run) => run.peak))];
  const bare = median(await repeat(RUNS, () => timed(() => newYork(t))));
  const mapped = median(await repeat(RUNS, () => timed(() => mappedNewYork(t))));
  return [
    {
      measure: `\`prewarm\` of downtown with everything on, per core, ${THREADS} threads`,
      figure: `${whole(rate)} chunks/s, ${(rate / floor).toFixed(2)} of the floor`,
      baseline: `deflate floor: ${whole(floor)} chunks/s`,
      target: `${SHARE_OF_FLOOR} of the floor`,
      met: rate >= SHARE_OF_FLOOR * floor,
    },
    {
      measure: 'Peak memory of that',
      figure: `${whole(peak)} MB`,
      target: `under ${MEMORY_LIMIT_MB} MB`,
      met: peak < MEMORY_LIMIT_MB,
    },
    {
      measure: '`init`, indexing both extracts',
      figure: `${whole(mapped)} ms`,
      baseline: `without them: ${whole(bare)} ms`,
      target: `${whole(INIT_LIMIT_MS)} ms`,
      met: mapped <= INIT_LIMIT_MS,
    },
  ];
}
