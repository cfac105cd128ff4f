// All that a public server meets at once: encrypted players all over the city, the map and a pre-warm.
import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import * as field from '../e2e/strict/fields.js';
import { defer } from '../e2e/support/cleanup.js';
import { ask, askAsAdmin, begin, statusOf, tileAt } from '../e2e/support/map-api.js';
import { serveWithAuth } from '../e2e/support/session-service.js';
import { MANHATTAN, mappedNewYork, mean, median, repeat, TICK_MS, whole, WHOLE_CITY } from './common.js';
import { LightBot } from './light-bot.js';

const BOTS = 500;
const AT_ONCE = 5;
// The server reports its loop delay over the last minute.
const MINUTES = Number(process.env.MINUTES ?? 30);
const BLOCKS_PER_S = { walking: 4.3, flying: 11 };
const ONE_FLYER_IN = 5;
const ROUND_BLOCKS = 400;
const DELAY_LIMIT_MS = 10;
const MEMORY_GROWTH = 1.05;

// Evenly over the box, by the fractions of two irrational numbers.
function placeOf(number) {
  const [south, west, north, east] = MANHATTAN.split(',').map(Number);
  const [up, across] = [0.754877666, 0.569840291].map((step) => (number * step) % 1);
  return `${(south + up * (north - south)).toFixed(5)},${(west + across * (east - west)).toFixed(5)}`;
}

async function join(t, { port, sessions }, number) {
  const bot = new LightBot(t, port, { name: `Bot${number}`, skim: true, sessions });
  await bot.until(() => bot.teleports > 0, 'the spawn');
  bot.send('chat_command', field.string(`goto ${placeOf(number)}`));
  await bot.until(() => bot.teleports > 1, 'the teleport');
  return bot;
}

// Each on a wide circle through its place, with a move in every tick as the game sends them.
function roam(t, bots) {
  const [start, homes] = [performance.now(), bots.map((bot) => bot.place)];
  const ticker = setInterval(() => {
    const seconds = (performance.now() - start) / 1000;
    bots.forEach((bot, i) => {
      const angle = i + (seconds * BLOCKS_PER_S[i % ONE_FLYER_IN ? 'walking' : 'flying']) / ROUND_BLOCKS;
      const along = (axis) => ROUND_BLOCKS * (axis(angle) - axis(i));
      bot.moveTo({ x: homes[i].x + along(Math.cos), y: homes[i].y, z: homes[i].z + along(Math.sin) });
    });
  }, TICK_MS);
  defer(t, () => clearInterval(ticker));
}

// A visitor who hears every event, and looks at another player every two seconds.
function watchMap(t, server, bots) {
  const events = begin(server, 'api/events', { agent: false });
  events.on('response', (stream) => stream.on('error', () => {}).resume()).on('error', () => {});
  let looks = 0;
  const looking = setInterval(() => {
    const { x, z } = bots[looks++ % bots.length].place;
    ask(server, `tiles/blocks/${tileAt(looks % 3, Math.floor(x), Math.floor(z))}.png`).catch(() => {});
  }, 2000);
  defer(t, () => (clearInterval(looking), events.destroy()));
}

// Returns how many chunks the jobs have done.
async function keepPrewarming(server) {
  const { jobs } = (await askAsAdmin(server, 'jobs')).json;
  if (!jobs.some(({ state }) => state === 'waiting')) {
    const { status, bytes } = await askAsAdmin(server, 'jobs', { bbox: WHOLE_CITY, force: true });
    assert.ok(status < 300, String(bytes));
  }
  return jobs.reduce((sum, job) => sum + job.chunks_done, 0);
}

export async function rushHour(t) {
  const server = await serveWithAuth(t, await mappedNewYork(t), { max_players: BOTS });
  const party = (first) => Promise.all(Array.from({ length: AT_ONCE }, (_, i) => join(t, server, first + i)));
  const bots = (await repeat(BOTS / AT_ONCE, (i) => party(i * AT_ONCE))).flat();
  roam(t, bots);
  watchMap(t, server, bots);
  await keepPrewarming(server);
  const before = await statusOf(server);
  const minutes = await repeat(MINUTES, async (i) => {
    await pause(60_000);
    const [status, warmed] = [await statusOf(server), await keepPrewarming(server)];
    const minute = { delay: status.loop_delay.p99_ms, resident: status.memory.resident_bytes / 2 ** 20, warmed, status };
    console.error(`minute ${i + 1}: ${minute.delay} ms, ${whole(minute.resident)} MB, ${status.chunks.sent} sent, ${warmed} warmed`);
    return minute;
  });
  assert.ok(!bots.some((bot) => bot.link.closed), `bots were sent away:\n${server.output.slice(-2000)}`);
  await server.kill();
  const [delays, last] = [minutes.map((minute) => minute.delay), minutes.at(-1)];
  const third = Math.ceil(MINUTES / 3);
  const [early, late] = [minutes.slice(0, third), minutes.slice(-third)].map((part) => mean(part.map((m) => m.resident)));
  return [
    {
      measure: `Loop delay at the 99th percentile, ${BOTS} encrypted bots all over Manhattan, with the map and a pre-warm`,
      figure: `${median(delays)} ms, in the worst minute ${Math.max(...delays)} ms; sending ${whole((last.status.chunks.sent - before.chunks.sent) / MINUTES / 60)} chunks/s and pre-warming ${whole(last.warmed / MINUTES / 60)}`,
      target: `under ${DELAY_LIMIT_MS} ms`,
      met: Math.max(...delays) < DELAY_LIMIT_MS,
    },
    {
      measure: `Memory in the last ${third} of ${MINUTES} such minutes`,
      figure: `${whole(late)} MB`,
      baseline: `in the first ${third}: ${whole(early)} MB`,
      target: 'level, within a twentieth',
      met: late <= MEMORY_GROWTH * early,
    },
  ];
}
