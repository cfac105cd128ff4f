// The admin's changes to the designs. Each is one step of the map's history.
import { askAsAdmin } from '../admin/token.js';
import { byId } from '../app/dom.js';
import { notify } from '../app/notices.js';

/** @import { Page } from '../app/page.js' */
/** @import { ControlPoint, Point } from '../app/types.js' */

// As with the tool in the game.
const FIRST_MEASURES = { height_m: 5, radius_m: 3, slope_deg: 35 };
const PROMPTS = {
  point: 'Mark where a point should stand',
  path: 'Mark the path, point by point',
  link: 'Pick the point to link to',
};

/** @type {Promise<unknown>} */
let last = Promise.resolve();

/**
 * Steps wait for each other, since quick clicks along a path each need the point before.
 * @param {() => Promise<unknown>} step
 * @param {(message: string) => void} complain
 */
const inTurn = (step, complain = notify) => (last = last.then(step).catch(({ message }) => complain(message)));

/**
 * @param {Page} page
 * @param {object} order
 * @returns {Promise<number>} The point that it made or named, once the page shows the outcome.
 */
async function send(page, order) {
  try {
    return (await askAsAdmin('design', { orders: [order] })).ids[0];
  } finally {
    // After a refusal too, which puts back what was dragged or typed.
    await page.loadDesigns();
  }
}

/**
 * @param {Page} page
 * @param {object} order
 * @param {(message: string) => void} [complain]
 */
export const give = (page, order, complain) => inTurn(() => send(page, order), complain);

/**
 * @param {Page} page
 * @param {'undo' | 'redo'} way
 */
export const retrace = (page, way) =>
  inTurn(async () => {
    const neighbour = page.pickedPoint?.links.at(-1);
    const { summary } = await askAsAdmin(`design/${way}`, {});
    notify(`${way === 'undo' ? 'Undone' : 'Done again'}: ${summary}.`);
    await page.loadDesigns();
    // A path that is being drawn goes on from the point before.
    if (neighbour && !page.pickedPoint && page.tool.value?.name === 'path') page.picked.set(neighbour);
  });

/**
 * @param {Page} page
 * @param {keyof typeof PROMPTS} name
 */
export function takeTool(page, name) {
  page.showsPoints.set(true);
  page.tool.set({ name, prompt: PROMPTS[name] });
}

/** @param {Page} page */
export const holdsDesignTool = ({ tool }) => (tool.value?.name ?? '') in PROMPTS;

/** @param {ControlPoint} point */
export const heightOf = ({ elevation_m, ground_m }) => Number((elevation_m - ground_m).toFixed(2));

/** @param {ControlPoint} point */
export const titleOf = ({ name, id }) => name || `Point ${id}`;

/**
 * A point like the picked one, which it is linked to when a path is being drawn.
 * @param {Page} page
 * @param {Point} at
 */
export function place(page, at) {
  const isPath = page.tool.value?.name === 'path';
  return inTurn(async () => {
    const like = page.pickedPoint;
    const measures = like
      ? { height_m: heightOf(like), radius_m: like.radius_m, slope_deg: like.slope_deg, mode: like.mode }
      : FIRST_MEASURES;
    const typed = /** @type {HTMLInputElement} */ (byId('design-name')).value.trim();
    const home = like && isPath ? { link: like.id, design: like.design } : { design: typed || undefined };
    page.picked.set(await send(page, { do: 'add', ...at, ...measures, ...home }));
  });
}

/**
 * Links the picked point to another, which is then the picked one.
 * @param {Page} page
 * @param {number} id
 */
export const linkTo = (page, id) =>
  inTurn(async () => {
    const from = page.pickedPoint;
    if (from && from.id !== id && !from.links.includes(id)) await send(page, { do: 'link', from: from.id, to: id });
    page.picked.set(id);
  });
