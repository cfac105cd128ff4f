// The switch between ways of drawing the world. A view's code is loaded when it is first chosen.
import { byId, element } from './dom.js';
import { notify } from './notices.js';
import { CITY_VIEW, FLAT_VIEW } from './page.js';

/** @import { Page } from './page.js' */
/** @import { View } from './types.js' */

/**
 * @typedef {object} ViewKind
 * @property {string} name As in the address.
 * @property {string} title
 * @property {() => Promise<{ createView: (container: HTMLElement, page: Page) => View | Promise<View> }>} load
 * @property {{ mouse: string, touch: string }} hint
 */

/** @type {ViewKind[]} */
export const VIEWS = [
  {
    name: FLAT_VIEW,
    title: 'Map',
    load: () => import('../flat/view.js'),
    hint: {
      mouse: 'Drag to move and scroll to zoom. Click anything to see what it is and how to get there.',
      touch: 'Drag to move and pinch to zoom. Tap anything to see what it is and how to get there.',
    },
  },
  {
    name: CITY_VIEW,
    title: '3D',
    load: () => import('../city/view.js'),
    hint: {
      mouse: 'Drag to move, drag with the right button to orbit, and scroll to zoom. W, A, S and D fly.',
      touch: 'Drag to move. With two fingers, pinch to zoom, twist to turn, and slide up or down to tilt.',
    },
  },
  {
    name: 'globe',
    title: 'Globe',
    load: () => import('../globe/view.js'),
    hint: {
      mouse: 'Drag to turn the Earth. Click to fly down to this world.',
      touch: 'Drag to turn the Earth. Tap to fly down to this world.',
    },
  },
];

/**
 * @param {Page} page
 * @param {ViewKind} kind
 */
function addView(page, { name, title, load }) {
  const container = element('div', { class: 'view', id: `view-${name}`, hidden: '' });
  const button = element('button', { type: 'button' }, title);
  button.addEventListener('click', () => page.viewName.set(name));
  byId('views').append(container);
  byId('view-switch').append(button);

  /** @type {Promise<View> | undefined} */
  let created;
  page.viewName.watch(async (chosen) => {
    container.hidden = chosen !== name;
    button.ariaPressed = String(chosen === name);
    if (chosen !== name) return;
    try {
      const view = await (created ??= load().then(({ createView }) => createView(container, page)));
      if (page.viewName.value !== name || page.view === view) return;
      page.view = view;
      view.show(page.camera.value);
    } catch (error) {
      created = undefined;
      container.replaceChildren();
      notify(`The view “${title}” cannot be shown. ${/** @type {Error} */ (error).message}`);
      page.viewName.set(FLAT_VIEW);
    }
  });
}

/** @param {Page} page */
export function setUpViews(page) {
  page.viewName.watch((name) => {
    page.view?.hide?.();
    page.view = undefined;
    page.hover.set(null);
    page.loading.set(false);
    document.body.dataset.view = name;
  });
  for (const kind of VIEWS) addView(page, kind);
}
