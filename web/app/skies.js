/**
 * @typedef {object} Sky Colours are red, green and blue, from 0 to 1.
 * @property {string} name As in the address.
 * @property {number[]} zenith
 * @property {number[]} horizon Also the haze.
 * @property {number[]} light What the blocks' colours are multiplied by.
 * @property {number[]} glow Of the sun or the moon.
 * @property {number} sunDegrees Above the horizon.
 * @property {number} stars How bright they are.
 */

/** @type {Sky[]} */
export const SKIES = [
  {
    name: 'day',
    zenith: [0.36, 0.58, 0.91],
    horizon: [0.81, 0.88, 0.95],
    light: [1.08, 1.08, 1.08],
    glow: [0.6, 0.55, 0.4],
    sunDegrees: 45,
    stars: 0,
  },
  {
    name: 'sunset',
    zenith: [0.27, 0.33, 0.6],
    horizon: [0.97, 0.7, 0.52],
    light: [1.1, 0.84, 0.68],
    glow: [0.9, 0.6, 0.3],
    sunDegrees: 7,
    stars: 0,
  },
  {
    name: 'overcast',
    zenith: [0.56, 0.6, 0.65],
    horizon: [0.82, 0.84, 0.86],
    light: [0.88, 0.9, 0.94],
    glow: [0, 0, 0],
    sunDegrees: 45,
    stars: 0,
  },
  {
    name: 'night',
    zenith: [0.01, 0.02, 0.07],
    horizon: [0.08, 0.12, 0.22],
    light: [0.42, 0.5, 0.78],
    glow: [0.3, 0.33, 0.38],
    sunDegrees: 20,
    stars: 1,
  },
];
