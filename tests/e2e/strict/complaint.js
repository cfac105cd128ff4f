// What the game's own client rejects, or shows wrongly, where bots carry on.
export const RULE = Object.freeze({
  layout: 'a packet has a known id and is read to its last byte',
  registries: 'every registry, entry and tag of the core pack is sent, and every reference resolves',
  range: 'a number lies within its registry or palette',
  chunkShape: 'sections, containers, heightmaps and light arrays have their exact sizes',
  chunkContent: 'counts, heightmaps, block entities and sky light agree with the blocks',
  loading: 'chunks are announced, lie around the centre, and are forgotten only when out of view',
  acknowledgement: 'an edit is acknowledged, after its block updates',
  metadata: 'entity data has the type of its index',
  players: 'a player has a short name, an entry in the list before an entity, and an id other than 0',
  text: 'NBT, texts and identifiers are well formed',
  commands: 'the command tree is a tree',
  order: 'nothing is used before it exists, or outside its bounds',
});

class Complaint extends Error {
  constructor(rule, detail) {
    super(`${detail} (rule: ${rule})`);
    this.rule = rule;
  }
}

export function insist(condition, rule, detail) {
  if (!condition) throw new Complaint(rule, detail);
}
