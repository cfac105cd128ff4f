// A player that costs next to nothing: it looks at no more of a packet than its id, and only counts chunks.
import { constants, inflateSync } from 'node:zlib';
import minecraftData from 'minecraft-data';
import { handshake, INTENT } from '../e2e/strict/client.js';
import * as field from '../e2e/strict/fields.js';
import { Link } from '../e2e/strict/link.js';
import { exchangeKeys } from '../e2e/strict/login.js';
import { Reader } from '../e2e/strict/reader.js';
import { defer } from '../e2e/support/cleanup.js';
import { until } from '../e2e/support/wait.js';

// The most that the game asks for.
const CHUNKS_PER_TICK = 64;
// Enough of a compressed packet to hold its id.
const PEEK_BYTES = 400;

// The most that the game asks for, so that the server's setting decides.
const VIEW_DISTANCE = 32;
const SETTINGS = field.concat(field.string('en_us'), [VIEW_DISTANCE, 0, 1, 0x7f, 1, 0, 1, 0].map(field.u8));

// The names are minecraft-data's, which also knows the versions of other servers.
const HANDLERS = {
  encryption_begin: (bot, reader) =>
    exchangeKeys(bot, reader, bot.sessions, (...fields) => bot.send('encryption_begin', ...fields)),
  compress: (bot, reader) => (bot.link.threshold = reader.varInt()),
  success(bot) {
    bot.send('login_acknowledged');
    bot.state = 'configuration';
    bot.send('settings', SETTINGS);
  },
  select_known_packs: (bot) => bot.send('select_known_packs', field.varInt(0)),
  finish_configuration(bot) {
    bot.send('finish_configuration');
    bot.state = 'play';
    bot.send('settings', SETTINGS);
  },
  keep_alive: (bot, reader) => bot.send('keep_alive', reader.rest()),
  position(bot, reader) {
    bot.send('teleport_confirm', field.varInt(reader.varInt()));
    bot.moveTo(reader.point());
    bot.teleports++;
  },
  map_chunk: (bot, reader) => bot.chunks.push({ x: reader.i32(), z: reader.i32(), time: performance.now() }),
  chunk_batch_finished(bot, reader) {
    bot.batchedChunks += reader.varInt();
    bot.send('chunk_batch_received', field.f32(CHUNKS_PER_TICK));
  },
};

const namesById = (types) => Object.values(types.packet[1][0].type[1].mappings);

export class LightBot {
  state = 'login';
  chunks = [];
  batchedChunks = 0;
  teleports = 0;

  // With `skim` it opens no compressed packet, and knows of chunks only by their batches.
  constructor(t, port, { name = 'Bench', version = '26.1', skim = false, sessions } = {}) {
    const { protocol, version: numbers } = minecraftData(version);
    const tableOf = (state) => [
      state,
      { in: namesById(protocol[state].toClient.types), out: namesById(protocol[state].toServer.types) },
    ];
    this.names = Object.fromEntries(['login', 'configuration', 'play'].map(tableOf));
    Object.assign(this, { name, skim, sessions });
    this.link = new Link(
      port,
      (frame) => this.#receive(frame),
      (error) => (this.fault = error),
    );
    defer(t, () => this.link.socket.destroy());
    this.link.send(handshake(numbers.version, port, INTENT.login));
    this.send('login_start', field.string(name), Buffer.alloc(16));
  }

  #receive(frame) {
    const plain = this.link.threshold < 0 || frame[0] === 0;
    if (this.skim && !plain && this.state === 'play') return;
    const body = plain ? frame.subarray(this.link.threshold < 0 ? 0 : 1) : this.#peek(frame);
    const handler = HANDLERS[this.names[this.state].in[body[0]]];
    handler?.(this, new Reader(body.subarray(1)));
  }

  #peek(frame) {
    const start = frame.findIndex((byte) => byte < 0x80) + 1;
    return inflateSync(frame.subarray(start, start + PEEK_BYTES), { finishFlush: constants.Z_SYNC_FLUSH });
  }

  send(name, ...fields) {
    this.link.send(field.concat(field.varInt(this.names[this.state].out.indexOf(name)), fields));
  }

  moveTo(place) {
    this.place = place;
    this.send('position_look', field.point(place), field.f32(0), field.f32(0), field.u8(0));
  }

  until(check, what) {
    return until(() => {
      if (this.link.closed) throw this.fault ?? new Error(`a bot was sent away while waiting for ${what}`);
      return check();
    }, what);
  }
}
