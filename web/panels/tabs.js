// The side panels, of which one is open at a time, and the Escape key.
import { byId } from '../app/dom.js';

/** @import { Page } from '../app/page.js' */

// As in style/layout.css: panels then lie over the map, and over each other.
const narrowScreen = matchMedia('(max-width: 760px)');

/** @param {Page} page */
export function setUpTabs(page) {
  for (const tab of byId('tabs').querySelectorAll('button')) {
    const name = String(tab.getAttribute('aria-controls'));
    const panel = byId(name);
    tab.addEventListener('click', () => page.panel.set(page.panel.value === name ? null : name));
    panel.querySelector('.close')?.addEventListener('click', () => page.panel.set(null));
    page.panel.watch((open) => {
      if (open !== name && panel.contains(document.activeElement)) tab.focus();
      panel.hidden = open !== name;
      tab.ariaExpanded = String(open === name);
    });
  }

  for (const signal of [page.pin, page.tool, page.following, page.ride]) {
    signal.watch((value) => value && narrowScreen.matches && page.panel.set(null));
  }
  page.panel.watch((open) => open && narrowScreen.matches && page.pin.set(null));

  addEventListener('keydown', ({ key, defaultPrevented }) => {
    if (key !== 'Escape' || defaultPrevented) return;
    if (page.isPhoto.value) return page.isPhoto.set(false);
    [page.tool, page.ride, page.pin, page.panel, page.picked, page.following].find(({ value }) => value)?.set(null);
  });
}
