// Item stacks and the player's own inventory.
import { insist, RULE } from './complaint.js';
import { readText } from './text.js';

const INVENTORY_SLOTS = 46;
export const FIRST_HOTBAR_SLOT = 36;

const COMPONENTS = {
  map_id: (reader) => reader.varInt(),
  custom_name: readText,
  lore: (reader) => reader.list(() => readText(reader)),
};

// { name, count }, or undefined for an empty slot.
export function readItem(reader, game) {
  const count = reader.choice(100, 'stack of');
  if (count === 0) return undefined;
  const name = game.lookUp('item', reader.varInt());
  const [added, removed] = [reader.varInt(), reader.varInt()];
  const readComponentName = () => game.lookUp('data_component', reader.varInt());
  reader.repeat(added, () => {
    const component = readComponentName();
    insist(COMPONENTS[component], RULE.layout, `nothing here can read the component ${component}`);
    COMPONENTS[component](reader);
  });
  reader.repeat(removed, readComponentName);
  return { name, count };
}

function readWindow(reader) {
  insist(reader.varInt() === 0, RULE.order, 'no window but the inventory is open');
  reader.varInt();
}

export const itemPackets = {
  set_held_slot(client, reader) {
    client.heldSlot = reader.choice(9, 'hotbar slot');
  },

  container_set_slot(client, reader) {
    readWindow(reader);
    const slot = reader.i16();
    insist(slot >= 0 && slot < INVENTORY_SLOTS, RULE.range, `there is no slot ${slot}`);
    client.inventory[slot] = readItem(reader, client.game);
  },

  container_set_content(client, reader) {
    readWindow(reader);
    client.inventory = reader.list(() => readItem(reader, client.game));
    insist(client.inventory.length === INVENTORY_SLOTS, RULE.range, `${client.inventory.length} slots were sent`);
    readItem(reader, client.game);
  },
};
