// Building the page. Strings always become text nodes, never markup.

const SVG = 'http://www.w3.org/2000/svg';

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} name Of a symbol in index.html. */
export const icon = (name) =>
  svgElement('svg', { 'aria-hidden': 'true' }, svgElement('use', { href: `#icon-${name}` }));

/**
 * @param {string} label
 * @param {() => void} action
 */
export function button(label, action) {
  const node = element('button', { type: 'button', class: 'button' }, label);
  node.addEventListener('click', action);
  return node;
}

/**
 * Fills a description list, leaving out what is unknown.
 * @param {HTMLElement} list
 * @param {Record<string, string | null | false>} facts
 */
export function showFacts(list, facts) {
  const known = Object.entries(facts).flatMap(([name, value]) =>
    value ? element('div', {}, element('dt', {}, name), element('dd', {}, value)) : [],
  );
  list.replaceChildren(...known);
}

/**
 * Returns a function that makes things on the page match a list. A thing stays for as long as its key does, so
 * that an update takes away neither focus nor a click that has begun.
 * @template Item
 * @param {(item: Item) => string | number} keyOf
 * @param {(item: Item) => { update: (item: Item) => void, remove: () => void }} add
 * @returns {(items: Item[]) => void}
 */
export function mirror(keyOf, add) {
  /** @type {Map<string | number, ReturnType<typeof add>>} */
  const shown = new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, thing] of shown) {
      if (keys.has(key)) continue;
      thing.remove();
      shown.delete(key);
    }
    for (const item of items) {
      const thing = shown.get(keyOf(item)) ?? add(item);
      shown.set(keyOf(item), thing);
      thing.update(item);
    }
  };
}

/**
 * A player's initial, in a colour that the name decides.
 * @param {string} name
 */
export function avatar(name) {
  const node = element('span', { class: 'avatar', 'aria-hidden': 'true' }, name.slice(0, 1).toUpperCase());
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0) * 47) % 360, 0);
  node.style.setProperty('--hue', String(hue));
  return node;
}

/**
 * What stands for a player in a view, and the arrow in it that the view turns.
 * @param {string} name
 */
export function playerMarker(name) {
  const heading = element('span', { class: 'heading' });
  const content = element('div', { class: 'player' }, heading, avatar(name), element('span', { class: 'label' }, name));
  return { content, heading };
}
