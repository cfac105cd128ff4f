// Mouse, fingers and keys, turned into the movements that the 3D view and the globe understand.

/** @typedef {{ x: number, y: number }} Pixel From the top left corner of the view. */

/**
 * @typedef {object} Movements
 * @property {(from: Pixel, to: Pixel) => void} drag
 * @property {(right: number, down: number) => void} orbit In degrees.
 * @property {(steps: number, around: Pixel) => void} zoom Each step doubles the size of things.
 * @property {(at: Pixel) => void} click
 * @property {(at: Pixel | null) => void} [hover]
 */

const CLICK_PIXELS = 5;
const DEGREES_PER_PIXEL = 0.3;
// In a second: pixels right and down, degrees of turn and tilt, and steps of zoom.
/** @type {Record<string, number[]>} */
const KEYS = {
  KeyW: [0, 600, 0, 0, 0],
  KeyS: [0, -600, 0, 0, 0],
  KeyA: [600, 0, 0, 0, 0],
  KeyD: [-600, 0, 0, 0, 0],
  ArrowUp: [0, 600, 0, 0, 0],
  ArrowDown: [0, -600, 0, 0, 0],
  ArrowLeft: [600, 0, 0, 0, 0],
  ArrowRight: [-600, 0, 0, 0, 0],
  KeyQ: [0, 0, -70, 0, 0],
  KeyE: [0, 0, 70, 0, 0],
  KeyR: [0, 0, 0, -45, 0],
  KeyF: [0, 0, 0, 45, 0],
  '+': [0, 0, 0, 0, 2],
  '=': [0, 0, 0, 0, 2],
  '-': [0, 0, 0, 0, -2],
};

/** @param {HTMLElement} surface */
const middleOf = (surface) => ({ x: surface.clientWidth / 2, y: surface.clientHeight / 2 });

/**
 * @param {Pixel} from One finger has moved from here…
 * @param {Pixel} to
 * @param {Pixel} other …and the other has stayed.
 * @param {Movements} move
 */
function pinch(from, to, other, move) {
  const [before, after] = [from, to].map(({ x, y }) => ({
    length: Math.max(Math.hypot(x - other.x, y - other.y), 1),
    degrees: (Math.atan2(y - other.y, x - other.x) * 180) / Math.PI,
  }));
  move.zoom(Math.log2(after.length / before.length), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
  move.orbit(((before.degrees - after.degrees + 540) % 360) - 180, ((to.y - from.y) / 2) * DEGREES_PER_PIXEL);
}

/**
 * @param {HTMLElement} surface
 * @param {Movements} move
 */
function watchPointers(surface, move) {
  /** @type {Map<number, Pixel>} */
  const pressed = new Map();
  let travelled = 0;
  /** @param {MouseEvent} event */
  const pixelOf = ({ offsetX, offsetY }) => ({ x: offsetX, y: offsetY });

  surface.addEventListener('pointerdown', (event) => {
    surface.setPointerCapture(event.pointerId);
    travelled = pressed.size > 0 || event.button !== 0 ? Infinity : 0;
    pressed.set(event.pointerId, pixelOf(event));
  });
  surface.addEventListener('pointermove', (event) => {
    const from = pressed.get(event.pointerId);
    const to = pixelOf(event);
    if (!from) return move.hover?.(to);
    pressed.set(event.pointerId, to);
    travelled += Math.hypot(to.x - from.x, to.y - from.y);
    const other = [...pressed.values()].find((pixel) => pixel !== to);
    if (other) pinch(from, to, other, move);
    else if (event.buttons !== 1 || event.shiftKey || event.ctrlKey)
      move.orbit((to.x - from.x) * DEGREES_PER_PIXEL, (to.y - from.y) * DEGREES_PER_PIXEL);
    else if (travelled > CLICK_PIXELS) move.drag(from, to);
  });
  surface.addEventListener('pointerup', (event) => {
    if (pressed.delete(event.pointerId) && travelled <= CLICK_PIXELS) move.click(pixelOf(event));
  });
  surface.addEventListener('pointercancel', ({ pointerId }) => pressed.delete(pointerId));
  surface.addEventListener('pointerleave', () => move.hover?.(null));
  surface.addEventListener('contextmenu', (event) => event.preventDefault());
  surface.addEventListener('wheel', (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    move.zoom(-pixels / 300, pixelOf(event));
  });
}

/**
 * @param {HTMLElement} surface
 * @param {Movements} move
 */
function watchKeys(surface, move) {
  /** @type {Map<string, number[]>} */
  const held = new Map();
  let last = 0;
  const step = () => {
    const seconds = Math.min(performance.now() - last, 100) / 1000;
    const middle = middleOf(surface);
    for (const rates of held.values()) {
      const [right, down, turn, tilt, zoom] = rates.map((rate) => rate * seconds);
      if (right || down) move.drag(middle, { x: middle.x + right, y: middle.y + down });
      if (turn || tilt) move.orbit(turn, tilt);
      if (zoom) move.zoom(zoom, middle);
    }
    last = held.size > 0 ? performance.now() : 0;
    if (last) requestAnimationFrame(step);
  };
  surface.addEventListener('keydown', (event) => {
    if (event.key === 'Enter') move.click(middleOf(surface));
    const rates = KEYS[event.code] ?? KEYS[event.key];
    if (!rates || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    held.set(event.code, rates);
    if (last) return;
    last = performance.now() - 20;
    step();
  });
  surface.addEventListener('keyup', ({ code }) => held.delete(code));
  surface.addEventListener('blur', () => held.clear());
}

/**
 * @param {HTMLElement} surface
 * @param {Movements} move
 */
export function watchGestures(surface, move) {
  watchPointers(surface, move);
  watchKeys(surface, move);
}
