// Judges every step of the pedestrians that a strict client sees, by the chunks that it holds and by
// minecraft-data's shapes.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import minecraftData from 'minecraft-data';
import { scratchFolder, sharedData } from './files.js';
import { statusOf } from './map-api.js';
import { configure, makeWorld } from './worlds.js';

// The newest version whose shapes are published.
export const SHAPED_VERSION = '26.1';
const [HALF_WIDTH, HEIGHT, HIGHEST_STEP, HAIR] = [0.3, 1.8, 0.5, 0.001];
const LEAST_PROGRESS = 2;
const TICKS_PER_SPELL = 160;

const { blocksByName, blockCollisionShapes } = minecraftData(SHAPED_VERSION);
const range = (from, to) => Array.from({ length: Math.floor(to) - Math.floor(from) + 1 }, (_, i) => Math.floor(from) + i);

export const figures = (player) => [...player.entities.values()].filter(({ type }) => type === 'mannequin');

export async function batteryPark(t, border, settings = {}) {
  const [newYork, extract] = [(name) => sharedData(`sites/new-york/${name}`), join(scratchFolder(t), 'park.osm.pbf')];
  execFileSync('osmium', ['extract', '-b', '-74.019,40.700,-74.012,40.706', newYork('downtown.osm.pbf'), '-o', extract]);
  const sources = ['--elevation', newYork('elevation.tif'), '--osm', extract];
  const folder = await makeWorld(t, ['--at', '40.7030,-74.0163', '--border', border, ...sources]);
  configure(folder, settings);
  return folder;
}

// The server's own count of the ticks in which anybody walked, and of their cost.
export const crowdStage = async (server) => (await statusOf(server)).stages.find(({ name }) => name === 'pedestrians');

export class Watch {
  steps = 0;
  closeSteps = 0;
  people = new Set();
  faults = [];
  #shapes = new Map();
  #spells = new Map();

  constructor(player) {
    this.player = player;
    player.onMove = (entity) => entity.type === 'mannequin' && this.#judge(entity);
  }

  #shapesOf(block) {
    if (!this.#shapes.has(block)) {
      const variant = this.player.game.builtIn.block_state.indexOf(block) - blocksByName[block.name].minStateId;
      const shape = blockCollisionShapes.blocks[block.name];
      this.#shapes.set(block, blockCollisionShapes.shapes[shape[variant] ?? shape]);
    }
    return this.#shapes.get(block);
  }

  // What a body's outline touches between two heights.
  #touched({ x, z }, low, high, reach = HALF_WIDTH) {
    const [min, max] = [
      [x - reach, low, z - reach],
      [x + reach, high, z + reach],
    ];
    const overlaps = (at) => (box) => at.every((start, i) => start + box[i] < max[i] && start + box[i + 3] > min[i]);
    // A fence reaches half a block above its own.
    return range(min[0], max[0])
      .flatMap((bx) => range(low - 0.5, high).flatMap((by) => range(min[2], max[2]).map((bz) => [bx, by, bz])))
      .map((at) => [at, this.player.blockAt({ x: at[0], y: at[1], z: at[2] })])
      .filter(([at, block]) => !block || (block.fluid ? [[0, 0, 0, 1, 1, 1]] : this.#shapesOf(block)).some(overlaps(at)))
      .map(([, block]) => block);
  }

  #fault(what, { id, x, y, z }) {
    this.faults.push(`${id} ${what} at ${[x, y, z].map((value) => value.toFixed(2)).join(' ')}`);
  }

  #judge(person) {
    this.steps++;
    this.people.add(person.id);
    const inside = this.#touched(person, person.y + HAIR, person.y + HEIGHT).find(Boolean);
    if (inside) this.#fault(`is in ${inside.name}`, person);
    const ground = this.#touched(person, person.y - HIGHEST_STEP - HAIR, person.y, HALF_WIDTH + 2 * HAIR);
    if (ground.every((block) => block?.fluid)) this.#fault('has no ground', person);
    const gap = (other) => Math.hypot(other.x - person.x, other.y - person.y, other.z - person.z);
    this.closeSteps += figures(this.player).some((other) => other !== person && gap(other) < HALF_WIDTH);
    const spell = this.#spells.get(person);
    if (spell) spell.progress = Math.max(spell.progress, gap(spell));
  }

  // Whoever stays within two blocks of one place for eight seconds of game time is stuck.
  async during(server, ticks) {
    const now = async () => (await crowdStage(server)).count;
    for (let done = 0; done < ticks; done += TICKS_PER_SPELL) {
      this.#spells = new Map(figures(this.player).map((person) => [person, { ...person, progress: 0 }]));
      const end = (await now()) + TICKS_PER_SPELL;
      await this.player.until(() => figures(this.player).length > 0, 'pedestrians');
      while ((await now()) < end && figures(this.player).length > 0) await pause(200);
      // The answer comes after all the steps so far.
      await this.player.command('help help');
      for (const [person, { progress }] of this.#spells) {
        if (this.player.entities.has(person.id) && progress < LEAST_PROGRESS) this.#fault('is stuck', person);
      }
    }
  }
}
