// Random moments in the work of a process. They follow its work and not the clock, so a loaded machine changes nothing.
import { createHash } from 'node:crypto';
import { readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Run } from '../../e2e/support/program.js';

const WATCHED = ['', 'world', 'world/region'];

let drawn = 0;
export const random = () =>
  createHash('sha256').update(`${process.env.SEED ?? 1} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;

function ticksOf(run) {
  const fields = readFileSync(`/proc/${run.child.pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return Number(fields[11]) + Number(fields[12]);
}

// Calls back with the hundredths of a second of processor time that it has had, until it ends.
export async function followTicks(run, each) {
  while (run.child.exitCode === null && run.child.signalCode === null) {
    each(ticksOf(run));
    await pause(2 + random() * 8);
  }
}

// Calls back with the path of each file of the world that is made, written or renamed, until the run ends.
export function followWrites(run, folder, each) {
  const watchers = WATCHED.map((inner) => watch(join(folder, inner), (_, name) => each(join(inner, name))));
  return run.closed.then(() => watchers.forEach((watcher) => watcher.close()));
}

// What a command takes when it is left alone.
export async function measure(folder, args) {
  const work = { ticks: 0, writes: 0 };
  const run = new Run(args);
  await Promise.all([followTicks(run, (ticks) => (work.ticks = ticks)), followWrites(run, folder, () => work.writes++)]);
  if (run.status !== 0) throw new Error(run.output);
  return work;
}

// Half of the kills come somewhere in the computing, after the loading of the program. The others come on the heels
// of a write, since files are torn in moments that cost no processor time.
export async function killSomewhere(run, folder, { ticks, writes }, idle) {
  const kill = () => run.child.kill('SIGKILL');
  if (random() < 0.5) {
    const moment = idle.ticks + random() * (ticks - idle.ticks);
    await followTicks(run, (now) => now >= moment && kill());
  } else {
    let left = random() * writes;
    await followWrites(run, folder, () => --left < 0 && kill());
  }
  await run.ended();
}
