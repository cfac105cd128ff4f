// Choosing an area, its estimate, and starting the job.
import { boxAround, nearestInBox } from '../app/boxes.js';
import { byId, showFacts } from '../app/dom.js';
import { duration, extent, number, size } from '../app/words.js';
import { act, askAsAdmin } from './token.js';

/** @import { Page } from '../app/page.js' */
/** @import { Area } from '../app/types.js' */

/**
 * @typedef {{
 *   chunks: number, chunks_saved: number, regions: number, disk_bytes: number, time_s: number,
 *   free_disk_bytes: number | null
 * }} Estimate
 */

const PROMPTS = { box: 'Drag a box over the area', lasso: 'Draw a line around the area' };

/**
 * @param {Page} page
 * @returns {Area}
 */
function visibleArea({ camera, world }) {
  const { x, z, zoom } = camera.value;
  const corners = [-0.5, 0.5].map((side) => ({
    x: x + (side * innerWidth) / 2 ** zoom,
    z: z + (side * innerHeight) / 2 ** zoom,
  }));
  return { box: boxAround(corners.map((corner) => nearestInBox(world.border, corner))) };
}

/**
 * @param {Page} page
 * @param {Area} area
 * @param {Estimate} estimate
 */
function showEstimate({ projection }, { box }, estimate) {
  const { chunks, chunks_saved: saved, disk_bytes: needed, free_disk_bytes: free } = estimate;
  showFacts(byId('estimate-facts'), {
    Area: extent(box, projection),
    Chunks: number(chunks),
    'Already saved': saved > 0 && number(saved),
    Disk: `about ${size(needed)}${free === null ? '' : ` of ${size(free)} free`}`,
    Time: `about ${duration(estimate.time_s)}`,
  });
  byId('estimate-problem').textContent = free !== null && needed > free ? 'This will not fit on the disk.' : '';
}

/** @param {Page} page */
export function setUpPrewarm(page) {
  const { area, tool } = page;
  const force = /** @type {HTMLInputElement} */ (byId('prewarm-force'));
  const start = /** @type {HTMLButtonElement} */ (byId('prewarm-start'));
  /** @param {Area} chosen */
  const requestFor = ({ box, polygon }) => ({ ...(polygon ? { polygon } : { box }), force: force.checked });

  for (const name of /** @type {const} */ (['box', 'lasso'])) {
    const button = byId(`draw-${name}`);
    button.addEventListener('click', () =>
      tool.set(tool.value?.name === name ? null : { name, prompt: PROMPTS[name] }),
    );
    tool.watch((current) => (button.ariaPressed = String(current?.name === name)));
  }
  byId('draw-view').addEventListener('click', () => area.set(visibleArea(page)));
  byId('prewarm-discard').addEventListener('click', () => area.set(null));

  let latest = 0;
  const estimate = async () => {
    const chosen = area.value;
    const turn = ++latest;
    byId('estimate').hidden = !chosen;
    if (!chosen) return;
    page.panel.set('admin');
    start.disabled = true;
    showFacts(byId('estimate-facts'), { Chunks: 'Counting…' });
    byId('estimate-problem').textContent = '';
    const result = await askAsAdmin('estimate', requestFor(chosen)).catch((/** @type {Error} */ error) => error);
    if (turn !== latest) return;
    start.disabled = result instanceof Error;
    if (!start.disabled) return showEstimate(page, chosen, result);
    showFacts(byId('estimate-facts'), {});
    byId('estimate-problem').textContent = result.message;
  };
  area.watch(estimate);
  force.addEventListener('change', estimate);

  start.addEventListener('click', async () => {
    if (!area.value) return;
    start.disabled = true;
    if (await act('jobs', requestFor(area.value))) area.set(null);
    else start.disabled = false;
  });
}
