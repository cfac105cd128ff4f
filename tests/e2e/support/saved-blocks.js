// Every block of a saved world, read fast enough to go through a whole town.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chunkBytes } from './regions.js';

const SECTION_BLOCKS = 4096;
const KEPT_CHUNKS = 128;
const NUMBER_BYTES = { 2: 2, 3: 4, 4: 8, 5: 4, 6: 8 };
const ELEMENT_BYTES = { 7: 1, 11: 4, 12: 8 };
const AIR = { name: 'air', properties: {} };

// NBT whose arrays stay bytes: libraries make an object of every long, which is slow.
function readNbt(bytes) {
  let at = 3;
  const take = (size) => bytes.subarray(at, (at += size));
  const count = () => bytes.readInt32BE((at += 4) - 4);
  const text = () => bytes.toString('latin1', at + 2, (at += 2 + bytes.readUInt16BE(at)));
  function read(type) {
    if (type === 1) return bytes.readInt8(at++);
    if (type === 8) return text();
    if (type === 9) {
      const inner = bytes[at++];
      return Array.from({ length: count() }, () => read(inner));
    }
    if (type !== 10) return take(NUMBER_BYTES[type] ?? count() * ELEMENT_BYTES[type]);
    const compound = {};
    for (let inner; (inner = bytes[at++]);) compound[text()] = read(inner);
    return compound;
  }
  return read(10);
}

function unpack(longs, paletteSize) {
  const bits = Math.max(4, Math.ceil(Math.log2(paletteSize)));
  const indices = new Uint16Array(SECTION_BLOCKS);
  for (let next = 0, at = 0; next < SECTION_BLOCKS; at += 8) {
    let high = longs.readInt32BE(at);
    let low = longs.readInt32BE(at + 4);
    for (let left = 64; left >= bits && next < SECTION_BLOCKS; left -= bits) {
      indices[next++] = low & ((1 << bits) - 1);
      low = (low >>> bits) | (high << (32 - bits));
      high >>>= bits;
    }
  }
  return indices;
}

function sectionOf({ Y, block_states: { palette, data } }) {
  const blocks = palette.map(({ Name, Properties = {} }) => ({ name: Name.split(':')[1], properties: Properties, visitor: undefined, isOpen: undefined }));
  let indices;
  return { y: Y, blocks, at: (i) => blocks[data ? (indices ??= unpack(data, blocks.length))[i] : 0] };
}

export class SavedBlocks {
  #regions = new Map();
  #chunks = new Map();
  #last = {};

  constructor(folder) {
    for (const name of readdirSync(join(folder, 'world/region'))) {
      const [, x, z] = name.match(/^r\.(-?\d+)\.(-?\d+)\.mca$/) ?? [];
      if (x) this.#regions.set(`${x},${z}`, readFileSync(join(folder, 'world/region', name)));
    }
  }

  #read(x, z) {
    const region = this.#regions.get(`${x >> 5},${z >> 5}`);
    const bytes = region && chunkBytes(region, (z & 31) * 32 + (x & 31));
    if (!bytes) return undefined;
    const { sections } = readNbt(bytes);
    return new Map(sections.filter((part) => part.block_states).map((part) => [part.Y, sectionOf(part)]));
  }

  #chunk(x, z) {
    const key = x * 0x4000 + z;
    if (key === this.#last.key) return this.#last.chunk;
    if (!this.#chunks.has(key)) {
      if (this.#chunks.size >= KEPT_CHUNKS) this.#chunks.delete(this.#chunks.keys().next().value);
      this.#chunks.set(key, this.#read(x, z));
    }
    this.#last = { key, chunk: this.#chunks.get(key) };
    return this.#last.chunk;
  }

  // Undefined where no chunk is saved.
  at(x, y, z) {
    const chunk = this.#chunk(x >> 4, z >> 4);
    return chunk && (chunk.get(y >> 4)?.at(((y & 15) << 8) | ((z & 15) << 4) | (x & 15)) ?? AIR);
  }

  *#chunkPlaces() {
    for (const key of this.#regions.keys()) {
      const [x, z] = key.split(',').map(Number);
      for (let i = 0; i < 1024; i++) yield [x * 32 + (i & 31), z * 32 + (i >> 5)];
    }
  }

  // `visitorOf(block)` may give a function (x, y, z, block), which is then called wherever that block is.
  // Returns the number of chunks.
  visit(visitorOf) {
    let count = 0;
    for (const [x, z] of this.#chunkPlaces()) {
      const chunk = this.#chunk(x, z);
      count += chunk ? 1 : 0;
      for (const section of chunk?.values() ?? []) {
        for (const block of section.blocks) block.visitor = visitorOf(block);
        if (!section.blocks.some((block) => block.visitor)) continue;
        for (let i = 0; i < SECTION_BLOCKS; i++) {
          const block = section.at(i);
          if (block.visitor) block.visitor(x * 16 + (i & 15), section.y * 16 + (i >> 8), z * 16 + ((i >> 4) & 15), block);
        }
      }
    }
    return count;
  }
}
