// Reads region files by the format's description, to compare whole saves quickly.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';

const SECTOR = 4096;

// The NBT of a chunk in a region file's bytes, if it is there.
export function chunkBytes(region, slot) {
  const start = region.readUIntBE(4 * slot, 3) * SECTOR;
  return start > 0 ? inflateSync(region.subarray(start + 5, start + 4 + region.readUInt32BE(start))) : undefined;
}

export function regionNames(folder) {
  const regions = join(folder, 'world/region');
  return existsSync(regions) ? readdirSync(regions).sort() : [];
}

// Of every chunk's NBT, and so of its blocks and light. It throws for a chunk that does not unpack.
export function hashOfSave(folder) {
  const hash = createHash('sha256');
  for (const name of regionNames(folder).filter((name) => name.endsWith('.mca'))) {
    const bytes = readFileSync(join(folder, 'world/region', name));
    for (let slot = 0; slot < 1024; slot++) hash.update(chunkBytes(bytes, slot) ?? '');
  }
  return hash.digest('hex');
}
