// What the page says over the map: a lost connection, the tool in use, whom it follows, and first-visit hints.
import { byId } from '../app/dom.js';
import { recall, remember } from '../app/storage.js';
import { VIEWS } from '../app/views.js';

/** @import { Page } from '../app/page.js' */

/**
 * @param {string} id
 * @param {string | null | undefined} text
 */
export function showBanner(id, text) {
  byId(id).hidden = !text;
  byId(`${id}-text`).textContent = text ?? '';
}

/** @param {Page} page */
function setUpHint({ viewName, pin, tool, panel }) {
  const dismiss = () => {
    remember('localStorage', `hint:${viewName.value}`, 'seen');
    showBanner('hint', null);
  };
  viewName.watch((shown) => {
    const { hint } = VIEWS.find(({ name }) => name === shown) ?? VIEWS[0];
    const text = matchMedia('(pointer: coarse)').matches ? hint.touch : hint.mouse;
    byId('about-hint').textContent = text;
    showBanner('hint', recall('localStorage', `hint:${shown}`) ? null : text);
  });
  byId('hint-close').addEventListener('click', dismiss);
  for (const signal of [pin, tool, panel]) signal.watch((value) => value && dismiss());
}

/** @param {Page} page */
export function setUpBanners(page) {
  const { live, tool, following } = page;
  live.state.watch((state) => {
    document.body.dataset.connection = state;
    showBanner('lost', state === 'lost' ? 'The connection is lost. Trying again…' : null);
  });

  tool.watch((current) => {
    document.body.dataset.tool = current?.name ?? '';
    showBanner('tool', current?.prompt);
    byId('tool-close').textContent = ['measure', 'point', 'path'].includes(current?.name ?? '') ? 'Done' : 'Cancel';
  });
  byId('tool-close').addEventListener('click', () => tool.set(null));

  let shown = '';
  const showFollowed = () => {
    const isOnline = live.players.value.some(({ name }) => name === following.value);
    const text = following.value ? `${isOnline ? 'Following' : 'Waiting for'} ${following.value}` : '';
    // Screen readers would repeat it with every step that the player takes.
    if (text !== shown) showBanner('following', (shown = text));
  };
  following.watch(showFollowed);
  live.players.watch(showFollowed);
  byId('following-close').addEventListener('click', () => following.set(null));

  setUpHint(page);
}
