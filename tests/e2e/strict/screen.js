// Chat, bars and maps.
import { insist, RULE } from './complaint.js';
import { readText } from './text.js';

const MAP_SIZE = 128;

const title = (reader) => ({ title: readText(reader).text });
const style = (reader) => ({ colour: reader.choice(7, 'bar colour'), notches: reader.choice(5, 'bar style') });
const flags = (reader) => ({ flags: reader.u8() });

function progress(reader) {
  const fraction = reader.f32();
  insist(fraction >= 0 && fraction <= 1, RULE.range, `a bar is filled to ${fraction}`);
  return { progress: fraction };
}

const [ADD_BAR, REMOVE_BAR] = [0, 1];
const BAR_ACTIONS = [[title, progress, style, flags], [], [progress], [title], [style], [flags]];

function readMapIcon(reader, game) {
  const type = game.lookUp('map_decoration_type', reader.varInt());
  const [x, z, sixteenths] = [reader.i8() / 2, reader.i8() / 2, reader.u8()];
  return { type, x, z, sixteenths, name: reader.optional(() => readText(reader).text) };
}

const [ADD_OBJECTIVE, REMOVE_OBJECTIVE, SIDEBAR_SLOT, FIXED_FORMAT] = [0, 1, 1, 2];

function readNumberFormat(reader) {
  insist(reader.varInt() === FIXED_FORMAT, RULE.layout, 'nothing here can read this number format');
  return readText(reader).text;
}

function readObjective({ objectives }, reader) {
  const name = reader.string();
  insist(objectives.has(name), RULE.order, `there is no objective ${name}`);
  return objectives.get(name);
}

export const screenPackets = {
  set_objective(client, reader) {
    const [name, action] = [reader.string(), reader.choice(2, 'objective action')];
    insist(client.objectives.has(name) === (action !== ADD_OBJECTIVE), RULE.order, `${name} is added or removed twice`);
    if (action === REMOVE_OBJECTIVE) {
      if (client.sidebar === client.objectives.get(name)) client.sidebar = undefined;
      client.objectives.delete(name);
      return;
    }
    client.objectives.set(name, { ...title(reader), scores: new Map() });
    reader.choice(2, 'kind of score');
    reader.optional(() => readNumberFormat(reader));
  },

  set_display_objective(client, reader) {
    insist(reader.varInt() === SIDEBAR_SLOT, RULE.range, 'an objective is not for the sidebar');
    client.sidebar = readObjective(client, reader);
  },

  set_score(client, reader) {
    const [holder, { scores }, value] = [reader.string(), readObjective(client, reader), reader.varInt()];
    const left = reader.optional(() => readText(reader).text);
    scores.set(holder, { value, left, right: reader.optional(() => readNumberFormat(reader)) });
  },

  system_chat(client, reader) {
    const message = readText(reader);
    if (reader.bool()) client.actionBar = message.text;
    else client.messages.push(message);
  },

  set_action_bar_text(client, reader) {
    client.actionBar = readText(reader).text;
  },

  boss_event({ bossBars }, reader) {
    const [uuid, action] = [reader.uuid(), reader.choice(BAR_ACTIONS.length, 'bar action')];
    if (action === ADD_BAR) bossBars.set(uuid, {});
    insist(bossBars.has(uuid), RULE.order, 'a boss bar is changed before being added');
    for (const read of BAR_ACTIONS[action]) Object.assign(bossBars.get(uuid), read(reader));
    if (action === REMOVE_BAR) bossBars.get(uuid).removed = true;
    else insist(!bossBars.get(uuid).removed, RULE.order, 'a boss bar is changed after being removed');
  },

  map_item_data(client, reader) {
    reader.varInt();
    reader.i8();
    reader.bool();
    client.mapIcons = reader.optional(() => reader.list(() => readMapIcon(reader, client.game))) ?? client.mapIcons;
    const width = reader.u8();
    if (width === 0) return;
    const [height, left, top] = reader.take(3);
    insist(left + width <= MAP_SIZE && top + height <= MAP_SIZE, RULE.order, 'a patch leaves the map');
    client.mapPatch = reader.bytes();
    insist(client.mapPatch.length === width * height, RULE.order, 'a patch has the wrong number of pixels');
  },
};
