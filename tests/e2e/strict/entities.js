// The list of players, and entities.
import { insist, RULE } from './complaint.js';
import { readItem } from './items.js';
import { readText } from './text.js';

const END_OF_DATA = 0xff;
const STEPS_PER_BLOCK = 4096;

const VALUE_READERS = {
  byte: (reader) => reader.u8(),
  float: (reader) => reader.f32(),
  boolean: (reader) => reader.bool(),
  pose: (reader) => reader.choice(18, 'pose'),
  humanoid_arm: (reader) => reader.choice(2, 'arm'),
  int: (reader) => reader.varInt(),
  component: (reader) => readText(reader).text,
  optional_component: (reader) => reader.optional(() => readText(reader).text),
  item_stack: readItem,
  block_state: (reader, game) => game.lookUp('block_state', reader.varInt()),
  vector3: (reader) => ({ x: reader.f32(), y: reader.f32(), z: reader.f32() }),
  quaternion: (reader) => ({ x: reader.f32(), y: reader.f32(), z: reader.f32(), w: reader.f32() }),
  resolvable_profile: readSkin,
};

function readSkin(reader) {
  insist(!reader.bool(), RULE.layout, 'nothing here can read a whole profile');
  const known = [reader.optional(() => reader.string(16)), reader.optional(reader.uuid)];
  insist(!known.some(Boolean) && reader.varInt() === 0, RULE.players, 'the game would look this profile up');
  const [body, cape, elytra] = reader.repeat(3, () => reader.optional(reader.identifier));
  return { body, cape, elytra, slim: reader.optional(reader.bool) };
}

const DISPLAY_FIELDS = {
  0: ['flags', 'byte'],
  10: ['glideTicks', 'int'],
  11: ['translation', 'vector3'],
  12: ['scale', 'vector3'],
  13: ['rotation', 'quaternion'],
  15: ['billboard', 'byte'],
  16: ['light', 'int'],
  17: ['range', 'float'],
};

// By kind of entity and index: what the value means, and its type.
const DATA_FIELDS = {
  player: {
    0: ['flags', 'byte'],
    5: ['weightless', 'boolean'],
    6: ['pose', 'pose'],
    8: ['handFlags', 'byte'],
    9: ['health', 'float'],
    15: ['mainArm', 'humanoid_arm'],
    16: ['skinParts', 'byte'],
  },
  mannequin: {
    5: ['weightless', 'boolean'],
    17: ['skin', 'resolvable_profile'],
    18: ['immovable', 'boolean'],
    19: ['description', 'optional_component'],
  },
  text_display: { ...DISPLAY_FIELDS, 23: ['text', 'component'], 24: ['lineWidth', 'int'], 27: ['textFlags', 'byte'] },
  block_display: { ...DISPLAY_FIELDS, 23: ['block', 'block_state'] },
  item_display: { ...DISPLAY_FIELDS, 23: ['item', 'item_stack'] },
};

// In the order of their bits.
const INFO_ACTIONS = [
  (reader) => reader.profile(),
  (reader) => insist(!reader.bool(), RULE.players, 'a chat session is passed on'),
  (reader) => ({ mode: reader.choice(4, 'game mode') }),
  (reader) => ({ listed: reader.bool() }),
  (reader) => ({ latency: reader.varInt() }),
  (reader) => ({ displayName: reader.optional(() => readText(reader).text) }),
  // With the bit of the hat here, as some tables have it, the player would sort first and go bare-headed.
  (reader) => insist(reader.varInt() === 0, RULE.players, 'a list order is set: is it the hat?'),
  (reader) => ({ hat: reader.bool() }),
];

function readEntity(client, reader) {
  const id = reader.varInt();
  insist(client.entities.has(id), RULE.order, `there is no entity ${id}`);
  return client.entities.get(id);
}

function readPath(reader) {
  if (reader.choice(2, 'kind of path') === 0) return reader.point();
  const steps = reader.list(() => [reader.point(), reader.varInt()]);
  insist(steps.length > 0, RULE.layout, 'a path has no step');
  return steps.at(-1)[0];
}

function moveBy(entity, reader) {
  for (const axis of ['x', 'y', 'z']) {
    entity[axis] = (Math.round(entity[axis] * STEPS_PER_BLOCK) + reader.i16()) / STEPS_PER_BLOCK;
  }
}

function moveInSteps(entity, reader) {
  const steps = reader.varInt() >> 1;
  if (steps === 0) moveBy(entity, reader);
  reader.repeat(steps, () => [reader.varInt(), moveBy(entity, reader)]);
}

export const entityPackets = {
  player_info_update(client, reader) {
    const bits = reader.u8();
    const actions = INFO_ACTIONS.filter((_, place) => bits & (1 << place));
    reader.list(() => {
      const uuid = reader.uuid();
      if (bits & 1) client.players.set(uuid, { uuid });
      insist(client.players.has(uuid), RULE.players, `${uuid} is changed before being added`);
      for (const read of actions) Object.assign(client.players.get(uuid), read(reader));
    });
  },

  player_info_remove(client, reader) {
    for (const uuid of reader.list(reader.uuid)) client.players.delete(uuid);
  },

  add_entity(client, reader) {
    const [id, uuid, type] = [reader.varInt(), reader.uuid(), client.game.lookUp('entity_type', reader.varInt())];
    const entity = { id, uuid, type, ...reader.point(), equipment: [], swings: 0 };
    insist(reader.u8() === 0, RULE.layout, 'nothing here can read a velocity');
    Object.assign(entity, { pitch: reader.angle(), yaw: reader.angle(), headYaw: reader.angle() });
    reader.varInt();
    insist(id !== 0, RULE.players, 'an entity has the id 0');
    const taken = [...client.entities.values()].some((other) => other.id === id || other.uuid === uuid);
    insist(!taken, RULE.players, `entity ${id} is added twice`);
    insist(type !== 'player' || client.players.has(uuid), RULE.players, 'a player appears before being listed');
    client.entities.set(id, entity);
  },

  remove_entities(client, reader) {
    for (const id of reader.list(reader.varInt)) {
      insist(id !== client.camera?.id, RULE.order, 'the camera is removed while the player sees through it');
      insist(id !== client.self.id && client.entities.delete(id), RULE.order, `entity ${id} cannot be removed`);
    }
  },

  entity_position_sync(client, reader) {
    const entity = readEntity(client, reader);
    const [place] = client.game.since('26.3') ? [readPath(reader)] : reader.repeat(2, reader.point);
    Object.assign(entity, place, { yaw: reader.f32(), pitch: reader.f32(), onGround: reader.bool() });
    client.onMove?.(entity);
  },

  move_entity_pos_rot(client, reader) {
    const entity = readEntity(client, reader);
    const stepped = client.game.since('26.3');
    (stepped ? moveInSteps : moveBy)(entity, reader);
    Object.assign(entity, { yaw: reader.angle(), pitch: reader.angle() });
    if (!stepped) reader.bool();
    client.onMove?.(entity);
  },

  set_camera(client, reader) {
    client.camera = readEntity(client, reader);
  },

  rotate_head(client, reader) {
    readEntity(client, reader).headYaw = reader.angle();
  },

  animate(client, reader) {
    readEntity(client, reader).swings++;
    insist([0, 3].includes(reader.u8()) && !client.game.since('26.3'), RULE.range, 'this animation is no swing');
  },

  swing_animation(client, reader) {
    readEntity(client, reader).swings++;
    reader.choice(2, 'hand');
    reader.choice(3, 'kind of swing');
    reader.varInt();
  },

  set_equipment(client, reader) {
    const { equipment } = readEntity(client, reader);
    for (let more = true; more;) {
      const place = reader.u8();
      more = place >= 0x80;
      insist((place & 0x7f) < 8, RULE.range, `there is no equipment slot ${place & 0x7f}`);
      equipment[place & 0x7f] = readItem(reader, client.game);
    }
  },

  set_entity_data(client, reader) {
    const entity = readEntity(client, reader);
    for (let index; (index = reader.u8()) !== END_OF_DATA;) {
      const type = client.game.lookUp('metadata_type', reader.varInt());
      const [name, due] = DATA_FIELDS[entity.type]?.[index] ?? [];
      insist(type === due, RULE.metadata, `index ${index} of a ${entity.type} is no ${type}`);
      entity[name] = VALUE_READERS[type](reader, client.game);
    }
  },
};
