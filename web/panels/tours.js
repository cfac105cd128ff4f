// Choosing a tour for the 3D view, and starting one when nobody does anything.
import { fetchJson, refresher } from '../app/api.js';
import { byId, element, mirror } from '../app/dom.js';
import { CITY_VIEW } from '../app/page.js';
import { recall, remember } from '../app/storage.js';
import { duration } from '../app/words.js';
import { showBanner } from './banners.js';

/** @import { Page } from '../app/page.js' */
/** @import { Tour } from '../app/types.js' */

const IDLE_MS = 60_000;
const IDLE_CHECK_MS = 1000;
const INPUTS = ['pointerdown', 'pointermove', 'keydown', 'wheel'];

/**
 * @param {Page} page
 * @param {Tour} tour
 */
function addRow({ ride, isRidePaused }, tour) {
  const length = element('small', {});
  const action = element('span', { class: 'action' });
  const label = element('span', { class: 'grow' }, element('span', { class: 'name' }, tour.name), length);
  const button = element('button', { type: 'button', class: 'row' }, label, action);
  const isFlown = () => ride.value?.tour.name === tour.name;
  button.addEventListener('click', () =>
    isFlown() ? isRidePaused.set(!isRidePaused.value) : ride.set({ tour, isIdle: false }),
  );
  const row = byId('tour-list').appendChild(element('li', {}, button));
  return {
    /** @param {Tour} now */
    update(now) {
      tour = now;
      length.textContent = `${duration(tour.duration_s)}${tour.loop ? ', looping' : ''}`;
      button.ariaPressed = String(isFlown());
      action.textContent = !isFlown() ? 'Fly' : isRidePaused.value ? 'Resume' : 'Pause';
    },
    remove: () => row.remove(),
  };
}

/**
 * @param {Page} page
 * @param {() => Promise<void>} loadTours
 */
function tourWhenIdle(page, loadTours) {
  const { ride, tours } = page;
  const choice = /** @type {HTMLInputElement} */ (byId('idle-tours'));
  const stillness = matchMedia('(prefers-reduced-motion)');
  choice.checked = recall('localStorage', 'idle-tours') !== 'false';
  choice.addEventListener('change', () => remember('localStorage', 'idle-tours', String(choice.checked)));
  tours.watch(({ length }) => (byId('idle-choice').hidden = length === 0 || stillness.matches));

  let busyAt = Date.now();
  const wake = () => {
    busyAt = Date.now();
    if (ride.value?.isIdle) ride.set(null);
  };
  for (const name of INPUTS) addEventListener(name, wake, { capture: true, passive: true });
  stillness.addEventListener('change', wake);

  const mayStart = () =>
    choice.checked &&
    !stillness.matches &&
    !document.hidden &&
    page.viewName.value === CITY_VIEW &&
    ![ride, page.following, page.tool, page.isPhoto].some(({ value }) => value);
  setInterval(async () => {
    if (!mayStart()) busyAt = Date.now();
    if (Date.now() - busyAt < IDLE_MS) return;
    const asked = (busyAt = Date.now());
    await loadTours();
    if (busyAt === asked && mayStart() && tours.value.length > 0) ride.set({ tour: tours.value[0], isIdle: true });
  }, IDLE_CHECK_MS);
}

/** @param {Page} page */
export function setUpTours(page) {
  const { ride, isRidePaused, tours } = page;
  const loadTours = refresher(async () => {
    const answer = await fetchJson('api/tours').catch(() => null);
    if (answer) tours.set(answer.tours.filter((/** @type {Tour} */ { legs }) => legs.length > 0));
    byId('no-tours').hidden = tours.value.length > 0;
  });
  page.panel.watch((open) => open === 'tours' && loadTours());
  page.viewName.watch(() => page.panel.value === 'tours' && page.panel.set(null));

  const showRows = mirror(
    (/** @type {Tour} */ { name }) => name,
    (tour) => addRow(page, tour),
  );
  const show = () => {
    const flown = ride.value;
    showRows(tours.value);
    showBanner('ride', flown && `Tour: ${flown.tour.name}${flown.isIdle ? ' · touch anything to take over' : ''}`);
    byId('ride-pause').textContent = isRidePaused.value ? 'Resume' : 'Pause';
    byId('ride-pause').hidden = byId('ride-stop').hidden = Boolean(flown?.isIdle);
  };
  for (const signal of [tours, ride, isRidePaused]) signal.watch(show);
  byId('ride-pause').addEventListener('click', () => isRidePaused.set(!isRidePaused.value));
  byId('ride-stop').addEventListener('click', () => ride.set(null));
  tourWhenIdle(page, loadTours);
}
