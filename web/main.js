import { takeToken, token } from './admin/token.js';
import { setUpAddress } from './app/address.js';
import { fetchJson, pause, retryDelayMs } from './app/api.js';
import { byId } from './app/dom.js';
import { Page } from './app/page.js';
import { setUpViews } from './app/views.js';
import { setUpDesign } from './design/panel.js';
import { setUpAbout } from './panels/about.js';
import { setUpBanners } from './panels/banners.js';
import { setUpInstruments } from './panels/instruments.js';
import { setUpLayers } from './panels/layers.js';
import { setUpPhoto } from './panels/photo.js';
import { setUpPlace } from './panels/place.js';
import { setUpPlayers } from './panels/players.js';
import { setUpSearch } from './panels/search.js';
import { setUpTabs } from './panels/tabs.js';
import { setUpTours } from './panels/tours.js';

/** @import { World } from './app/types.js' */

/** @returns {Promise<World>} */
async function awaitWorld() {
  for (let failures = 0; ; failures++) {
    try {
      return await fetchJson('api/world');
    } catch (error) {
      byId('starting').textContent = `${/** @type {Error} */ (error).message} Trying again…`;
      await pause(retryDelayMs(failures));
    }
  }
}

// Before anything else reads or keeps the address.
takeToken();
addEventListener('hashchange', takeToken);

const page = new Page(await awaitWorld());
setUpAddress(page);
setUpViews(page);
setUpTabs(page);
setUpSearch(page);
setUpPlace(page);
setUpPlayers(page);
setUpLayers(page);
setUpDesign(page);
setUpTours(page);
setUpPhoto(page);
setUpAbout(page);
setUpInstruments(page);
setUpBanners(page);
byId('starting').remove();
byId('controls').hidden = false;

/** @type {Promise<void> | undefined} */
let adminLoaded;
token.watch((secret) => {
  if (secret) adminLoaded ??= import('./admin/admin.js').then(({ setUpAdmin }) => setUpAdmin(page));
});

// The server may have come back with another border, other layers or another version of this page.
page.live.on('resumed', async () => {
  if (JSON.stringify(await awaitWorld()) !== JSON.stringify(page.world)) location.reload();
});
