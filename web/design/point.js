// The picked point's measures and links, which the admin can change.
import { token } from '../admin/token.js';
import { button, byId, element, mirror } from '../app/dom.js';
import { distance, latLon, number } from '../app/words.js';
import { give, heightOf, takeTool, titleOf } from './orders.js';

/** @import { Page } from '../app/page.js' */
/** @import { ControlPoint } from '../app/types.js' */

/**
 * @param {Page} page
 * @param {number} id The neighbour's.
 */
function addLink(page, id) {
  const name = element('span', { class: 'name' });
  const gradient = element('small', {});
  const label = element('span', { class: 'grow' }, name, gradient);
  const go = element('button', { type: 'button', class: 'row grow' }, label);
  go.addEventListener('click', () => page.picked.set(id));
  const part = button('Unlink', () => give(page, { do: 'unlink', from: page.picked.value, to: id }));
  part.classList.add('for-admin');
  const row = byId('point-links').appendChild(element('li', { class: 'line' }, go, part));
  return {
    /** @param {ControlPoint} other */
    update(other) {
      const point = page.pickedPoint ?? other;
      const run = page.projection.metres(Math.hypot(other.x - point.x, other.z - point.z));
      const percent = (100 * (other.elevation_m - point.elevation_m)) / run;
      const slope =
        Math.abs(percent) < 0.05 ? 'level' : `${number(Math.abs(percent), 1)}% ${percent > 0 ? 'up' : 'down'}`;
      name.textContent = `To ${titleOf(other)}`;
      gradient.textContent = `${distance(run)}, ${slope}`;
      part.ariaLabel = `Unlink ${titleOf(other)}`;
    },
    remove: () => row.remove(),
  };
}

/** @param {Page} page */
export function setUpPoint(page) {
  const form = /** @type {HTMLFieldSetElement} */ (byId('point-fields'));
  const fields = /** @type {HTMLInputElement[]} */ ([...form.elements]);
  const showLinks = mirror(
    (/** @type {ControlPoint} */ { id }) => id,
    ({ id }) => addLink(page, id),
  );
  /** @param {string} message The server names a field with its unit, as in slope_deg. */
  const complain = (message) => (byId('point-problem').textContent = message.replace(/_(m|deg)\b/, ''));
  /** @type {HTMLInputElement | null} What others change meanwhile must not wipe out what is half typed. */
  let typedIn = null;

  const show = () => {
    const point = page.pickedPoint;
    byId('point').hidden = !point;
    byId('no-point').hidden = Boolean(point) || page.designs.value.points.size === 0;
    if (!point) return;
    byId('point-title').textContent = titleOf(point);
    byId('point-place').textContent = `${latLon(page.projection.toLatLon(point))} · ${point.design}`;
    /** @type {Record<string, unknown>} */
    const values = { ...point, height_m: heightOf(point) };
    for (const field of fields) if (field !== typedIn) field.value = String(values[field.name] ?? '');
    showLinks(point.links.flatMap((id) => page.designs.value.points.get(id) ?? []));
  };
  page.designs.watch(show);
  page.picked.watch(() => {
    typedIn = null;
    complain('');
    show();
  });
  token.watch((secret) => (form.disabled = !secret));

  for (const field of fields) {
    field.addEventListener('input', () => (typedIn = field));
    field.addEventListener('change', () => {
      typedIn = null;
      complain(field.validationMessage);
      if (!field.validity.valid) return show();
      const value = field.type === 'number' ? field.valueAsNumber : field.value;
      give(page, { do: 'change', id: page.picked.value, [field.name]: value }, complain);
    });
  }
  byId('point-extend').addEventListener('click', () => takeTool(page, 'path'));
  byId('point-link').addEventListener('click', () => takeTool(page, 'link'));
  byId('point-delete').addEventListener('click', () => {
    give(page, { do: 'remove', id: page.picked.value });
    byId('design-undo').focus();
  });
}
