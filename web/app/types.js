// What the server sends (docs/map-api.md), and what the page's parts share.

/** @typedef {{ x: number, z: number }} Point Block coordinates, with their fractions. */
/** @typedef {{ lat: number, lon: number }} LatLon */
/** @typedef {{ min_x: number, min_z: number, max_x: number, max_z: number }} Box Both corners are included. */
/** @typedef {{ box: Box, polygon?: [number, number][] | null }} Area The polygon, if there is one, and else the box. */
/** @typedef {{ id: string, title: string, overlay: boolean, legend: { label: string, colour: string }[] | null }} Layer */

/**
 * @typedef {object} World
 * @property {string} name
 * @property {string} version
 * @property {{ address: string | null, port: number, game_versions: string }} join
 * @property {{ origin: LatLon, scale: number, rotate: number }} projection
 * @property {Box} border
 * @property {Point & { y: number }} spawn
 * @property {number} sea_level_y
 * @property {number} min_y
 * @property {number} max_y
 * @property {{ size: number, max_level: number, block_level: number }} tiles
 * @property {Layer[]} layers
 * @property {string[]} credits
 * @property {{ url: string, credit: string | null } | null} background
 * @property {boolean} shows_players
 */

/** @typedef {Point & { name: string, y: number, yaw: number, hidden?: boolean }} Player */
/** @typedef {Point & { name: string, y: number | null, age_s: number, stale: boolean }} GpsMarker */
/** @typedef {Point & { state: 'generating' | 'saved' | 'none' }} Region Counted in regions. */
/** @typedef {Point & { name: string, kind: string, goto: string }} SearchResult */

/**
 * @typedef {object} Place What stands in one column.
 * @property {number} x
 * @property {number} z
 * @property {number} lat
 * @property {number} lon
 * @property {number | null} elevation_m
 * @property {number} ground_y
 * @property {number} top_y
 * @property {string} top_block
 * @property {number | null} water_depth
 * @property {string} kind
 * @property {string | null} name
 * @property {string | null} osm
 * @property {string | null} landcover
 * @property {string} goto
 */

/**
 * @typedef {Area & {
 *   id: number, state: 'waiting' | 'running' | 'paused' | 'done' | 'cancelled' | 'failed', chunks: number,
 *   chunks_done: number, chunks_per_s: number | null, time_left_s: number | null, error: string | null
 * }} Job
 */

/**
 * @typedef {Point & {
 *   id: number, design: string, name: string | null, elevation_m: number, ground_m: number, radius_m: number,
 *   slope_deg: number, mode: string, links: number[]
 * }} ControlPoint
 */
/** @typedef {{ name: string, on: boolean }} Design */
/** @typedef {{ designs: Design[], points: Map<number, ControlPoint>, stamps: { design: string }[] }} Designs */

/** @typedef {Point & { y: number, yaw: number, pitch: number }} Shot An eye and its gaze, in the game's angles. */
/** @typedef {{ duration_s: number, controls: Shot[] }} Leg A cubic Bézier curve. */
/** @typedef {{ name: string, speed: number, loop: boolean, duration_s: number, legs: Leg[] }} Tour */

/**
 * @typedef {object} Camera
 * @property {number} x What lies in the middle of the view.
 * @property {number} z
 * @property {number} zoom A block in the middle is 2 ** zoom CSS pixels wide.
 * @property {number} turn Degrees clockwise from -z to where the view faces.
 * @property {number} tilt Degrees from straight down.
 */

/**
 * @typedef {object} Tool What clicks and drags do for a while, instead of asking about a place.
 * @property {'measure' | 'box' | 'lasso' | 'teleport' | 'point' | 'path' | 'link'} name
 * @property {string} prompt
 * @property {(point: Point) => void} [pick] With this, it works in every view. The others belong to the flat map.
 */

/**
 * @typedef {object} View One way of drawing the world. Its module exports `createView(container, page)`.
 * @property {(camera: Camera) => void} show Its container has just become visible.
 * @property {() => void} [hide] It should stop drawing and loading.
 * @property {(camera: Partial<Camera>, animate: boolean) => void} moveTo Called for every frame of following.
 * @property {() => Promise<Blob | null>} [photograph] What it shows, as a PNG.
 */

export {};
