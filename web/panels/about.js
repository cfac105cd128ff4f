// The world's name, the address to join, and the credits.
import { byId, element, showFacts } from '../app/dom.js';
import { copy } from '../app/notices.js';
import { BACKGROUND } from '../app/page.js';
import { extent, latLon, number } from '../app/words.js';

/** @import { Page } from '../app/page.js' */
/** @import { World } from '../app/types.js' */

const DEFAULT_GAME_PORT = 25565;

/** @param {World['join']} join */
const joinAddress = ({ address, port }) =>
  (address ?? location.hostname) + (port === DEFAULT_GAME_PORT ? '' : `:${port}`);

/** @param {Page} page */
export function setUpAbout({ world, projection, overlays }) {
  const { border, background, join } = world;
  document.title = `${world.name} · Live map`;
  byId('world-name').textContent = byId('about-title').textContent = world.name;

  for (const label of document.querySelectorAll('.join-address')) label.textContent = joinAddress(join);
  for (const button of document.querySelectorAll('.copy-join-address')) {
    button.addEventListener('click', () => copy(joinAddress(join), 'Copied. In the game: Multiplayer, Add Server.'));
  }

  showFacts(byId('about-facts'), {
    'Java Edition': join.game_versions,
    Origin: latLon(world.projection.origin),
    Size: extent(border, projection),
    Scale: `1 block is ${number(projection.metres(1), 2)} m`,
    Terrablock: world.version,
  });

  overlays.watch((shown) => {
    const credits = [...world.credits];
    if (background?.credit && shown.includes(BACKGROUND)) credits.push(background.credit);
    byId('credits').textContent = credits.join(' · ');
    byId('about-credits').replaceChildren(...credits.map((line) => element('li', {}, line)));
  });
}
