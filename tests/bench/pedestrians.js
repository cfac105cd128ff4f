import { join } from '../e2e/strict/player.js';
import { batteryPark, crowdStage, figures, SHAPED_VERSION, Watch } from '../e2e/support/pedestrians.js';
import { serve } from '../e2e/support/server.js';
import { until } from '../e2e/support/wait.js';
import { TICK_MS, whole } from './common.js';

const CROWD = 500;
const TICK_LIMIT_MS = 2;
const TIMED_TICKS = 600;
const WATCHED_MINUTES = 10;

async function visit(t, settings) {
  const server = await serve(t, await batteryPark(t, 300, settings));
  return [server, await join(t, server, { version: SHAPED_VERSION, viewDistance: 8 })];
}

export async function crowd(t) {
  const [server, bot] = await visit(t, { crowding: 200, max_pedestrians: CROWD });
  await bot.until(() => figures(bot).length === CROWD, 'the whole crowd');
  const before = await crowdStage(server);
  const after = await until(async () => {
    await new Promise((resolve) => setTimeout(resolve, 500));
    const stage = await crowdStage(server);
    return stage.count >= before.count + TIMED_TICKS && stage;
  }, 'the ticks');
  const cost = (1000 * (after.total_s - before.total_s)) / (after.count - before.count);
  return [
    {
      measure: `${CROWD} pedestrians: steering, routes, coming and going, and their packets`,
      figure: `${cost.toFixed(2)} ms a tick, ${((100 * cost) / TICK_MS).toFixed(1)}% of it`,
      baseline: `a tick: ${TICK_MS} ms`,
      target: `under ${TICK_LIMIT_MS} ms`,
      met: cost < TICK_LIMIT_MS,
    },
  ];
}

export async function watching(t) {
  const [server, bot] = await visit(t, { crowding: 20 });
  const watch = new Watch(bot);
  await watch.during(server, (WATCHED_MINUTES * 60_000) / TICK_MS);
  for (const fault of watch.faults.slice(0, 20)) console.error(fault);
  const close = ((100 * watch.closeSteps) / watch.steps).toFixed(2);
  return [
    {
      measure: `Pedestrians stuck, in water, in a wall or in the air, over ${WATCHED_MINUTES} minutes in Battery Park`,
      figure: `${watch.faults.length} in ${whole(watch.steps)} steps of ${whole(watch.people.size)} people; ${close}% of steps brush another`,
      target: 'none',
      met: watch.faults.length === 0 && watch.steps > 0,
    },
  ];
}
