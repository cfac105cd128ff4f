import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { PROJECT } from './support/files.js';

const manual = readdirSync(join(PROJECT, 'docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', ...manual.map((name) => join('docs', name))];

const prose = (page) => readFileSync(join(PROJECT, page), 'utf8').replace(/^```[^]*?^```/gm, '');
const found = (page, pattern) => [...prose(page).matchAll(pattern)].map(([, text]) => text);
const links = (page) => found(page, /\]\(([^)\s]+)\)/g).filter((link) => !link.startsWith('https://'));

// As GitHub names them.
const anchors = (page) =>
  found(page, /^#+ (.+)$/gm).map((heading) => heading.toLowerCase().replace(/[^\p{L}\d _-]/gu, '').replaceAll(' ', '-'));

function resolves(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(page), file) : page;
  return existsSync(join(PROJECT, target)) && (!anchor || anchors(target).includes(anchor));
}

const faults = (ofPage) => pages.flatMap((page) => ofPage(page).map((fault) => `${page}: ${fault}`));

test('every link leads to a file and a heading', () => {
  assert.deepEqual(faults((page) => links(page).filter((link) => !resolves(page, link))), []);
});

test('every source file and folder that is named exists', () => {
  const named = /`((?:cmake|config|core|gen|nbt|net|packaging|server|tests|tools|web)\/[a-z\d_./-]*)`/g;
  assert.deepEqual(faults((page) => found(page, named).filter((path) => !existsSync(join(PROJECT, path)))), []);
});

test('the index lists every page', () => {
  const listed = links('docs/README.md').map((link) => link.split('#')[0]);
  assert.deepEqual(manual.filter((name) => name !== 'README.md' && !listed.includes(name)), []);
});
