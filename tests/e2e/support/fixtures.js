import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { PROJECT, scratchFolder } from './files.js';

// A copy of the world that a release with this format of the store made. tests/fixtures/make-world.js says what is in it.
export function storedWorld(t, format) {
  const folder = scratchFolder(t);
  execFileSync('tar', ['-xzf', join(PROJECT, `tests/fixtures/format-${format}.tar.gz`), '--no-same-owner', '-C', folder]);
  return join(folder, 'meadow');
}
