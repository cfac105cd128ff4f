// The names in tests/interface.txt, and those that a run of the program shows. Both are lines under headings.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from './files.js';

const PATH = join(PROJECT, 'tests/interface.txt');

function* fieldsOf(value, path) {
  if (Array.isArray(value)) {
    for (const item of value) yield* fieldsOf(item, `${path}[]`);
  } else if (value && typeof value === 'object') {
    for (const [key, member] of Object.entries(value)) {
      const inner = path ? `${path}.${key}` : key;
      yield inner;
      yield* fieldsOf(member, inner);
    }
  }
}

export class Names {
  #groups = new Map();

  static recorded() {
    const names = new Names();
    let heading;
    for (const line of readFileSync(PATH, 'utf8').split('\n')) {
      if (line.startsWith(' ')) names.add(heading, [line.trim()]);
      else if (/^[^#]/.test(line)) names.add((heading = line));
    }
    return names;
  }

  add(heading, lines = []) {
    this.#groups.set(heading, new Set([...(this.#groups.get(heading) ?? []), ...lines]));
  }

  // Every member of a JSON value, as `list[].member`.
  addFields(heading, value, prefix = '') {
    this.add(heading, [...fieldsOf(value, '')].map((field) => prefix + field));
    return value;
  }

  // The lines under each heading that matches, as [the pattern's first group, line].
  under(pattern) {
    return [...this.#groups].flatMap(([heading, lines]) => {
      const match = heading.match(pattern);
      return match ? [...lines].map((line) => [match[1], line]) : [];
    });
  }

  has(heading) {
    return this.#groups.has(heading);
  }

  #lines() {
    return [...this.#groups].flatMap(([heading, lines]) => [heading, ...[...lines].map((line) => `${heading}: ${line}`)]);
  }

  without(other) {
    const known = new Set(other.#lines());
    return this.#lines().filter((line) => !known.has(line));
  }

  // Adds these to the file, and takes nothing out.
  record() {
    const all = Names.recorded();
    for (const [heading, lines] of this.#groups) all.add(heading, lines);
    const groups = [...all.#groups].map(([heading, lines]) => [heading, ...[...lines].sort()].join('\n    '));
    writeFileSync(PATH, `${readFileSync(PATH, 'utf8').match(/^(#.*\n)*/)[0]}\n${groups.join('\n\n')}\n`);
  }
}
