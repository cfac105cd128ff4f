// On a phone a panel is a sheet that rises over the lower half of the map.
import { FLAT_VIEW } from '../app/page.js';
import { toLeaflet } from './grid.js';

/** @import { Page } from '../app/page.js' */
/** @import { Point } from '../app/types.js' */
/** @import * as L from '../lib/leaflet.js' */

const MARGIN_PIXELS = 40;

/**
 * Pans the map so that the sheet does not hide the point that it is about.
 * @param {L.Map} map
 * @param {Page} page
 * @param {HTMLElement} sheet
 * @param {() => Point | null | undefined} pointNow
 */
export function keepAboveSheet(map, page, sheet, pointNow) {
  new ResizeObserver(() => {
    const { width, top } = sheet.getBoundingClientRect();
    const point = pointNow();
    if (!point || page.viewName.value !== FLAT_VIEW || width < innerWidth) return;
    map.panInside(toLeaflet(point), { paddingBottomRight: [0, innerHeight - top + MARGIN_PIXELS] });
  }).observe(sheet);
}
