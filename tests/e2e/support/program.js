import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { PROJECT } from './files.js';

const SANITIZER_REPORT = /(Address|Leak|Thread|UndefinedBehavior)Sanitizer|: runtime error: /;

// Nothing can listen on port 0, so a world that is given no stand-ins reaches no service.
process.env.TERRABLOCK_MIRROR = 'http://127.0.0.1:0';

export const programPath = () => resolve(process.env.TERRABLOCK ?? join(PROJECT, 'build/terrablock'));

// One run of the program. `output` is both streams in the order that they came.
export class Run {
  stdout = '';
  stderr = '';
  output = '';
  running = true;

  constructor(args, options = {}) {
    this.child = spawn(programPath(), args.map(String), options);
    for (const stream of ['stdout', 'stderr']) {
      this.child[stream].setEncoding('utf8').on('data', (text) => {
        this[stream] += text;
        this.output += text;
      });
    }
    this.closed = once(this.child, 'close').then(([status, signal]) => {
      Object.assign(this, { status, signal, running: false });
    });
  }

  async ended() {
    await this.closed;
    assert.ok(!SANITIZER_REPORT.test(this.output), `a sanitizer complained:\n${this.output}`);
    return this;
  }
}

// Runs to the end, whatever the exit status: { status, stdout, stderr, output }.
export function terrablock(args, options) {
  const run = new Run(args, options);
  run.child.stdin.end();
  return run.ended();
}

export async function succeed(args, options) {
  const run = await terrablock(args, options);
  assert.equal(run.status, 0, `terrablock ${args.join(' ')} ended with ${run.signal ?? run.status}:\n${run.output}`);
  return run;
}

export async function fails(args, message, status = 1) {
  const run = await terrablock(args);
  assert.equal(run.status, status, run.output);
  assert.match(run.stderr, message);
  return run;
}

// What a command prints when given --json.
export const report = async (args) => JSON.parse((await succeed([...args, '--json'])).stdout);
