// The panel of designs: its tools, the named designs and their volumes.
import { askAsAdmin, token } from '../admin/token.js';
import { refresher } from '../app/api.js';
import { button, byId, element, mirror, showFacts } from '../app/dom.js';
import { count, number } from '../app/words.js';
import { give, holdsDesignTool, retrace, takeTool } from './orders.js';
import { setUpPoint } from './point.js';
import { setUpProfile } from './profile.js';

/** @import { Page } from '../app/page.js' */
/** @import { Design } from '../app/types.js' */

/** @type {Map<string, HTMLElement>} Where each design's volumes are written. */
const volumeLines = new Map();

/**
 * @param {Page} page
 * @param {string} design
 */
function addRow(page, design) {
  const [size, volumes] = [element('small', {}), element('small', { class: 'for-admin' })];
  const label = element('span', { class: 'grow' }, element('span', { class: 'name' }, design), size);
  const only = button('Only', () => give(page, { do: 'only', design }));
  only.ariaLabel = `Only ${design}`;
  const input = element('input', { type: 'checkbox', role: 'switch', 'aria-label': design });
  input.addEventListener('change', () => give(page, { do: input.checked ? 'on' : 'off', design }));
  const line = element('div', { class: 'line' }, label, only, element('label', { class: 'switch' }, input));
  const row = byId('design-list').appendChild(element('li', {}, line, volumes));
  volumeLines.set(design, volumes);
  return {
    /** @param {Design} now */
    update({ on }) {
      const { designs, points, stamps } = page.designs.value;
      const [ownPoints, ownStamps] = [[...points.values()], stamps].map(
        (parts) => parts.filter((part) => part.design === design).length,
      );
      size.textContent = count(ownPoints, 'point') + (ownStamps > 0 ? `, ${count(ownStamps, 'stamp')}` : '');
      input.checked = on;
      input.disabled = !token.value;
      only.hidden = !token.value || designs.length < 2;
    },
    remove() {
      row.remove();
      volumeLines.delete(design);
    },
  };
}

/** @param {string} query */
const volumesOf = (query) =>
  askAsAdmin(`design/volume${query}`).then(
    ({ cut_m3, fill_m3 }) => `cut ${number(cut_m3)} m³, fill ${number(fill_m3)} m³`,
    ({ message }) => message,
  );

/**
 * Of all that is on, and then of each design alone, for as long as nothing changes.
 * @param {Page} page
 */
async function showVolumes(page) {
  const measured = page.designs.value;
  const isWanted = () => token.value && page.panel.value === 'design' && page.designs.value === measured;
  if (!isWanted()) return;
  const { designs } = measured;
  showFacts(byId('volumes'), { 'In all': designs.length > 0 && (await volumesOf('')) });
  for (const { name, on } of designs) {
    const line = volumeLines.get(name);
    if (!line || !isWanted()) return;
    const isTotal = on && designs.length === 1;
    line.textContent = isTotal ? '' : `By itself: ${await volumesOf(`?design=${encodeURIComponent(name)}`)}`;
  }
}

/** @param {Page} page */
function setUpTools(page) {
  for (const name of /** @type {const} */ (['point', 'path'])) {
    const choice = byId(`add-${name}`);
    choice.addEventListener('click', () => {
      if (page.tool.value?.name === name) return page.tool.set(null);
      if (name === 'path') page.picked.set(null);
      takeTool(page, name);
    });
    page.tool.watch((tool) => (choice.ariaPressed = String(tool?.name === name)));
  }
  byId('design-undo').addEventListener('click', () => retrace(page, 'undo'));
  byId('design-redo').addEventListener('click', () => retrace(page, 'redo'));
  addEventListener('keydown', (event) => {
    const isDesigning = token.value && (page.panel.value === 'design' || page.picked.value || holdsDesignTool(page));
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== 'checkbox';
    if (!isDesigning || isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'z') return;
    event.preventDefault();
    retrace(page, event.shiftKey ? 'redo' : 'undo');
  });
}

/** @param {Page} page */
export function setUpDesign(page) {
  setUpTools(page);
  setUpPoint(page);
  setUpProfile(page);

  const showRows = mirror(
    (/** @type {Design} */ { name }) => name,
    ({ name }) => addRow(page, name),
  );
  const show = () => {
    const { designs } = page.designs.value;
    const isOffered = Boolean(token.value) || designs.length > 0;
    byId('design-tab').hidden = !isOffered;
    if (!isOffered && page.panel.value === 'design') page.panel.set(null);
    byId('design').classList.toggle('locked', !token.value);
    byId('design-names').replaceChildren(...designs.map(({ name }) => element('option', { value: name })));
    showRows(designs);
  };
  for (const signal of [page.designs, token]) signal.watch(show);
  const measure = refresher(() => showVolumes(page));
  for (const signal of [page.designs, page.panel, token]) signal.watch(measure);

  const shows = /** @type {HTMLInputElement} */ (byId('show-points'));
  shows.addEventListener('change', () => page.showsPoints.set(shows.checked));
  page.showsPoints.watch((isOn) => (shows.checked = isOn));
}
