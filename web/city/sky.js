// The sky behind the blocks, and the light that it puts on them.
import { DEGREE } from '../app/projection.js';
import * as THREE from '../lib/three.js';
import { MATERIAL } from './quads.js';

/** @import { Sky } from '../app/skies.js' */

// In the south-west, as the faces are shaded.
const SUN_BEARING = -Math.PI / 4;

const VERTEX_SHADER = `
  varying vec3 ray;
  void main() {
    ray = vec3(position.x / projectionMatrix[0][0], position.y / projectionMatrix[1][1], -1.0) * mat3(viewMatrix);
    gl_Position = vec4(position.xy, 1.0, 1.0);
  }`;

const FRAGMENT_SHADER = `
  uniform vec3 zenith, horizon, glow, sun;
  uniform float stars;
  varying vec3 ray;
  void main() {
    vec3 way = normalize(ray);
    float up = max(way.y, 0.0), fromSun = distance(way, sun);
    vec3 lights = glow * (0.45 * exp(-5.0 * fromSun) + 2.0 * (1.0 - smoothstep(0.018, 0.022, fromSun)));
    vec3 cell = floor(way * 220.0);
    float chance = fract(sin(dot(cell, vec3(0.731, 1.377, 2.113))) * 9173.3);
    float spot = 1.0 - smoothstep(0.1, 0.45, distance(way * 220.0, cell + 0.5));
    lights += stars * smoothstep(0.985, 1.0, chance) * spot;
    // Nothing but haze at the horizon, so that far land fades into it.
    gl_FragColor = vec4(mix(zenith, horizon, exp(-5.0 * up * up / (up + 0.08))) + lights * smoothstep(0.0, 0.08, up), 1.0);
  }`;

/**
 * Returns the function that changes it.
 * @param {THREE.Scene} scene
 */
export function addSky(scene) {
  const uniforms = {
    zenith: { value: [0, 0, 0] },
    horizon: MATERIAL.uniforms.horizon,
    glow: { value: [0, 0, 0] },
    sun: { value: new THREE.Vector3() },
    stars: { value: 0 },
  };
  const material = new THREE.ShaderMaterial({ uniforms, vertexShader: VERTEX_SHADER, fragmentShader: FRAGMENT_SHADER });
  // It fills the screen, and comes last so that only what the blocks leave free is painted.
  const backdrop = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material);
  scene.add(Object.assign(backdrop, { frustumCulled: false, renderOrder: 1 }));

  return (/** @type {Sky} */ sky) => {
    uniforms.zenith.value = sky.zenith;
    uniforms.horizon.value = sky.horizon;
    uniforms.glow.value = sky.glow;
    uniforms.sun.value.setFromSphericalCoords(1, (90 - sky.sunDegrees) * DEGREE, SUN_BEARING);
    uniforms.stars.value = sky.stars;
    MATERIAL.uniforms.light.value = sky.light;
  };
}
