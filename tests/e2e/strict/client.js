// A client that stands in for the game's own: it reads every packet to its end, and stops at the first fault.
import { until } from '../support/wait.js';
import { commandPackets } from './command-tree.js';
import { insist, RULE } from './complaint.js';
import { commonPackets, configurationPackets } from './configuration.js';
import { entityPackets } from './entities.js';
import * as field from './fields.js';
import { gameData, NEWEST } from './game-data.js';
import { itemPackets } from './items.js';
import { Link } from './link.js';
import { loginPackets } from './login.js';
import { ownPlayerPackets } from './own-player.js';
import { Reader } from './reader.js';
import { screenPackets } from './screen.js';
import { terrainPackets } from './terrain.js';

const HANDLERS = {
  login: loginPackets,
  configuration: configurationPackets,
  play: {
    ...commonPackets,
    ...ownPlayerPackets,
    ...terrainPackets,
    ...entityPackets,
    ...itemPackets,
    ...commandPackets,
    ...screenPackets,
  },
};

const DEFAULTS = {
  name: 'Alex',
  version: NEWEST,
  viewDistance: 2,
  skinParts: 0x7f,
  // The stand-in for the session service, with which the client announces itself.
  sessions: undefined,
  // Answers a login query as a proxy would: (channel, request) => bytes.
  answerQuery: undefined,
  // Turns each received { name, body } into the packets to handle in its place.
  tamper: (packet) => [packet],
};

export const INTENT = { status: 1, login: 2 };

export const handshake = (protocol, port, intent) =>
  field.concat(
    field.varInt(0),
    field.varInt(protocol),
    field.string('localhost'),
    field.u16(port),
    field.varInt(intent),
  );

export class Client {
  state = 'login';
  registries = {};
  tags = {};
  teleports = 0;
  players = new Map();
  entities = new Map();
  inventory = [];
  messages = [];
  typed = [];
  bossBars = new Map();
  objectives = new Map();

  constructor(port, options) {
    this.options = { ...DEFAULTS, ...options };
    this.name = this.options.name;
    this.game = gameData(this.options.version);
    this.link = new Link(
      port,
      (frame) => this.#receive(frame),
      (error) => (this.fault ??= error),
    );
    this.link.send(handshake(this.options.protocol ?? this.game.protocol, port, INTENT.login));
    this.send('hello', field.string(this.name), Buffer.alloc(16));
  }

  #receive(frame) {
    const reader = new Reader(this.link.unpack(frame));
    const id = reader.varInt();
    const name = this.game.packets[this.state].clientbound[id] ?? `packet ${id}`;
    for (const packet of this.options.tamper({ name, body: reader.rest() }, this)) {
      try {
        this.#handle(packet);
      } catch (error) {
        error.message = `${this.name} on ${this.game.version}, ${packet.name}: ${error.message}`;
        throw error;
      }
    }
  }

  #handle({ name, body }) {
    const handler = HANDLERS[this.state][name];
    insist(handler, RULE.layout, `nothing here can read this in the ${this.state} state`);
    insist(this.state !== 'play' || this.self || name === 'login' || commonPackets[name], RULE.order, 'before login');
    const reader = new Reader(body);
    handler(this, reader);
    reader.end();
  }

  send(name, ...fields) {
    this.link.send(field.concat(field.varInt(this.game.packetId(this.state, 'serverbound', name)), fields));
  }

  // Changes any of x, y, z, yaw and pitch in one tick.
  move(pose, onGround = false) {
    const self = Object.assign(this.self, pose);
    this.send(
      'move_player_pos_rot',
      field.point(self),
      field.f32(self.yaw),
      field.f32(self.pitch),
      field.bool(onGround),
    );
    this.send('client_tick_end');
  }

  // Like the harness's `until`, but a complaint or the end of the connection fails it at once.
  until(check, what) {
    const checkConnected = () => {
      if (this.fault) throw this.fault;
      const result = check();
      if (!result && this.link.closed)
        throw new Error(`${this.name} waited for ${what}, and was sent away: ${this.farewell}`);
      return result;
    };
    const lastWords = () => this.messages.slice(-5).map(({ text }) => `\n  ${text}`);
    return until(checkConnected, () => `${what}; ${this.name} last heard:${lastWords().join('')}`);
  }

  // The reason that the server gave, if any, once it has closed the connection.
  async sentAway() {
    await this.until(() => this.link.closed, 'the connection to close');
    return this.farewell;
  }

  // Fails if there was a complaint that nobody has waited for.
  async leave() {
    this.link.socket.resume().end();
    await this.sentAway();
  }
}
