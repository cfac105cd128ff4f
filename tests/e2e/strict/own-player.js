// Joining the world, and what the server says of the player and the sky.
import { insist, RULE } from './complaint.js';
import * as field from './fields.js';
import { Terrain } from './terrain.js';

const MODES = ['survival', 'creative', 'adventure', 'spectator'];

const [CHANGE_MODE, CHUNKS_FOLLOW] = [3, 13];
const PERMISSION_EVENT = 24;
// In the order of the bits that make them relative.
const POSE_PARTS = ['x', 'y', 'z', 'yaw', 'pitch'];

function modeOf(id) {
  insist(MODES[id], RULE.range, `there is no game mode ${id}`);
  return MODES[id];
}

function readDimension({ registries }, reader) {
  const { name, data } = registries.dimension_type[reader.choice(registries.dimension_type.length, 'dimension type')];
  insist(data, RULE.registries, `the world has the core pack's dimension type ${name}, not its own`);
  const biomeCount = registries['worldgen/biome'].length;
  return { minY: data.value.min_y.value, height: data.value.height.value, biomeCount };
}

function readSpawnInfo(client, reader) {
  const dimension = { ...readDimension(client, reader), name: reader.identifier() };
  reader.i64();
  const modesAreVarInts = client.game.since('26.3');
  client.mode = modeOf(modesAreVarInts ? reader.varInt() : reader.u8());
  const previous = modesAreVarInts ? reader.varInt() - 1 : reader.i8();
  if (previous !== -1) modeOf(previous);
  insist(!reader.bool(), RULE.chunkContent, 'a debug world shows none of its chunks');
  dimension.flat = reader.bool();
  reader.optional(() => [reader.identifier(), reader.position()]);
  reader.varInt();
  dimension.seaLevel = reader.varInt();
  return dimension;
}

function readClock({ registries }, reader) {
  const { name } = registries.world_clock[reader.choice(registries.world_clock.length, 'clock')];
  const [ticks, , rate] = [reader.varLong(), reader.f32(), reader.f32()];
  return [name, { ticks: Number(ticks), running: rate > 0 }];
}

export const ownPlayerPackets = {
  login(client, reader) {
    insist(!client.self, RULE.order, 'the player joins twice');
    const id = reader.i32();
    insist(id !== 0, RULE.players, 'the player has the entity id 0');
    reader.bool();
    const worlds = reader.list(reader.identifier);
    const [, viewDistance] = reader.repeat(3, reader.varInt);
    reader.repeat(3, reader.bool);
    const dimension = readSpawnInfo(client, reader);
    insist(worlds.includes(dimension.name), RULE.registries, `${dimension.name} is not among the worlds`);
    if (client.game.since('26.2')) client.onlineMode = reader.bool();
    reader.bool();
    client.terrain = new Terrain(dimension, viewDistance);
    client.self = { id, uuid: client.profile.uuid, type: 'player', equipment: [], x: 0, y: 0, z: 0, yaw: 0, pitch: 0 };
    client.entities.set(id, client.self);
  },

  player_abilities(client, reader) {
    const flags = reader.u8();
    client.abilities = { flying: Boolean(flags & 2), mayFly: Boolean(flags & 4), flySpeed: reader.f32() };
    reader.f32();
  },

  entity_event(client, reader) {
    const [id, level] = [reader.i32(), reader.u8() - PERMISSION_EVENT];
    insist(id === client.self.id && level >= 0 && level <= 4, RULE.range, 'an entity event gives no permission level');
    client.permissionLevel = level;
  },

  player_position(client, reader) {
    const { self } = client;
    const [id, place] = [reader.varInt(), reader.point(), reader.point()];
    const pose = { ...place, yaw: reader.f32(), pitch: reader.f32() };
    const relative = reader.i32();
    POSE_PARTS.forEach((part, bit) => (self[part] = pose[part] + (relative & (1 << bit) ? self[part] : 0)));
    client.teleports++;
    if (client.game.since('26.3')) {
      client.send('accept_teleportation', field.varInt(id), field.point(self), [self.yaw, self.pitch].map(field.f32));
    } else {
      client.send('accept_teleportation', field.varInt(id));
      client.move(self);
    }
  },

  set_default_spawn_position(client, reader) {
    [, client.spawn] = [reader.identifier(), reader.position(), reader.f32(), reader.f32()];
  },

  initialize_border(client, reader) {
    const [x, z, , size] = reader.repeat(4, reader.f64);
    reader.varLong();
    reader.repeat(3, reader.varInt);
    insist(size >= 1, RULE.range, `the border is ${size} wide`);
    client.border = { x, z, size };
  },

  set_time(client, reader) {
    client.worldAge = Number(reader.i64());
    if (!client.game.since('26.1')) client.time = { ticks: Number(reader.i64()), running: reader.bool() };
    else client.time = new Map(reader.list(() => readClock(client, reader))).get('overworld') ?? client.time;
  },

  set_health(client, reader) {
    const [health] = [reader.f32(), reader.varInt(), reader.f32()];
    insist(health > 0, RULE.range, 'the player is dead');
  },

  game_event(client, reader) {
    const [event, value] = [reader.u8(), reader.f32()];
    insist(event <= CHUNKS_FOLLOW, RULE.range, `there is no game event ${event}`);
    if (event === CHANGE_MODE) client.mode = modeOf(value);
    if (event === CHUNKS_FOLLOW) client.terrain.announced = true;
  },
};
