// The coloured rectangles that a piece of the world is drawn with.
import * as THREE from '../lib/three.js';

/** The faces of a block, numbered as the server does. */
export const [DOWN, UP, NORTH, SOUTH, WEST, EAST] = [0, 1, 2, 3, 4, 5];
/** Corners lie on a grid this much finer than the cells, and than the blocks of height. */
export const FINE = 8;

// For each face, its corners anticlockwise from outside: whether each is at the box's high x, y and z.
const CORNERS = [
  [0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1],
  [0, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0],
  [0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0],
  [0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1],
  [0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0],
  [1, 0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1],
];
// The sun stands in the south-west.
const SHADES = [110, 255, 150, 222, 196, 168];
const MOST_QUADS = 1 << 19;

export const MATERIAL = new THREE.ShaderMaterial({
  uniforms: { hazeBlocks: { value: 1 }, horizon: { value: [1, 1, 1] }, light: { value: [1, 1, 1] } },
  vertexShader: `
    uniform vec3 light;
    attribute vec4 paint;
    varying vec3 colour;
    varying vec3 seen;
    void main() {
      colour = paint.rgb * paint.a * light;
      seen = (modelViewMatrix * vec4(position, 1.0)).xyz;
      gl_Position = projectionMatrix * vec4(seen, 1.0);
    }`,
  fragmentShader: `
    uniform float hazeBlocks;
    uniform vec3 horizon;
    varying vec3 colour;
    varying vec3 seen;
    void main() {
      float depth = length(seen) / hazeBlocks;
      gl_FragColor = vec4(mix(colour, horizon, min(depth * (0.35 + 0.65 * depth), 1.0)), 1.0);
    }`,
});

// One piece is built at a time, so all share this room.
const positions = new Int16Array(MOST_QUADS * 12);
const paints = new Uint32Array(MOST_QUADS * 4);
let count = 0;

/**
 * One face of a box, in fine units. What is past the limit is left out.
 * @param {number} face
 * @param {number} colour Red in the lowest byte.
 * @param {number} x
 * @param {number} y
 * @param {number} z
 * @param {number} width
 * @param {number} height
 * @param {number} depth
 */
export function addQuad(face, colour, x, y, z, width, height, depth) {
  if (count === MOST_QUADS) return;
  const corners = CORNERS[face];
  for (let i = 0, at = count * 12; i < 12; i += 3, at += 3) {
    positions[at] = x + corners[i] * width;
    positions[at + 1] = y + corners[i + 1] * height;
    positions[at + 2] = z + corners[i + 2] * depth;
  }
  paints.fill(colour | (SHADES[face] << 24), count * 4, ++count * 4);
}

/**
 * @param {Uint8Array} bytes
 * @param {number} at Of the red, which green and blue follow.
 */
export const colourAt = (bytes, at) => bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16);

/** @typedef {THREE.Mesh<THREE.BufferGeometry, THREE.ShaderMaterial>} QuadMesh */

/** @param {number} quads */
function newMesh(quads) {
  const order = new Uint32Array(quads * 6).map((_, i) => Math.floor(i / 6) * 4 + [0, 1, 2, 0, 2, 3][i % 6]);
  const geometry = new THREE.BufferGeometry()
    .setIndex(new THREE.BufferAttribute(order, 1))
    .setAttribute('position', new THREE.BufferAttribute(new Int16Array(quads * 12), 3))
    .setAttribute('paint', new THREE.BufferAttribute(new Uint8Array(quads * 16), 4, true));
  // The quadtree knows what is in view.
  geometry.boundingSphere = new THREE.Sphere();
  return Object.assign(new THREE.Mesh(geometry, MATERIAL), { frustumCulled: false });
}

/** @param {QuadMesh} mesh */
export const roomOf = (mesh) => mesh.geometry.attributes.position.count / 4;

const MOST_SPARE_MESHES = 12;
/** @type {QuadMesh[]} */
const spare = [];

/** The quads added since the last call, in a mesh that is reused if one fits. */
export function takeQuads() {
  const fitting = spare.findIndex((mesh) => roomOf(mesh) >= count && roomOf(mesh) <= 2 * count + 1024);
  const mesh = fitting >= 0 ? spare.splice(fitting, 1)[0] : newMesh(Math.ceil((count + 1) / 1024) * 1024);
  const { position, paint } = mesh.geometry.attributes;
  position.array.set(positions.subarray(0, count * 12));
  paint.array.set(new Uint8Array(paints.buffer, 0, count * 16));
  position.needsUpdate = paint.needsUpdate = true;
  mesh.geometry.setDrawRange(0, count * 6);
  count = 0;
  return mesh;
}

/** @param {QuadMesh} mesh */
export function giveBack(mesh) {
  spare.push(mesh.removeFromParent());
  if (spare.length > MOST_SPARE_MESHES) spare.shift()?.geometry.dispose();
}
