// The choice of skies, and the 3D view without its controls.
import { byId, element } from '../app/dom.js';
import { SKIES } from '../app/skies.js';
import { plainName } from '../app/words.js';

/** @import { Page } from '../app/page.js' */
/** @import { Sky } from '../app/skies.js' */

const BAR_SHOWN_MS = 2500;
const DOWNLOAD_MS = 60_000;

/**
 * @param {Page} page
 * @param {Sky} sky
 */
function skyChoice(page, sky) {
  const input = element('input', { type: 'radio', name: 'sky', class: 'unseen' });
  input.addEventListener('change', () => page.sky.set(sky));
  page.sky.watch((chosen) => (input.checked = chosen === sky));
  const sample = element('span', {});
  const colours = [sky.zenith, sky.horizon].map((colour) => `color(srgb ${colour.join(' ')})`);
  sample.style.background = `linear-gradient(${colours})`;
  return element('label', {}, input, sample, plainName(sky.name));
}

/** @param {Page} page */
async function save({ view, world }) {
  const picture = await view?.photograph?.();
  if (!picture) return;
  const href = URL.createObjectURL(picture);
  element('a', { href, download: `${world.name}.png` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** @param {Page} page */
export function setUpPhoto(page) {
  const { isPhoto } = page;
  byId('skies').append(...SKIES.map((sky) => skyChoice(page, sky)));

  const bar = byId('photo');
  let timer = 0;
  const showBar = () => {
    if (!isPhoto.value) return;
    bar.classList.remove('resting');
    clearTimeout(timer);
    timer = setTimeout(() => bar.classList.add('resting'), BAR_SHOWN_MS);
  };
  for (const name of ['pointermove', 'click']) addEventListener(name, showBar);
  isPhoto.watch((isOn) => {
    const wasOn = !bar.hidden;
    document.body.classList.toggle('photo', isOn);
    bar.hidden = !isOn;
    showBar();
    if (isOn) byId('views').querySelector(/** @type {'canvas'} */ ('#view-3d canvas'))?.focus();
    else if (wasOn) byId('photo-start').focus();
  });
  byId('photo-start').addEventListener('click', () => isPhoto.set(true));
  byId('photo-leave').addEventListener('click', () => isPhoto.set(false));
  byId('photo-save').addEventListener('click', () => save(page));
}
