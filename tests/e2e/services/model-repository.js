// The 3D Model Repository, fossgis/3dmr. A site's `landmarks` are, by id, { glb } and any of the fields of its info.
import { json, page, reply } from './replies.js';

function repository({ path }, { sites }) {
  const [, what, id] = path.match(/^\/api\/(info|model)\/(\d+)$/) ?? [];
  const landmark = sites.map((site) => site.landmarks?.[id]).find(Boolean);
  if (!landmark) return page(404, 'Not Found');
  const { glb, ...fields } = landmark;
  if (what === 'model') return reply(200, 'model/gltf-binary', glb);
  const usual = { revision: 1, lat: null, lon: null, license: 0, author: 1, rotation: 0, scale: 1, tags: {} };
  return json({ id: Number(id), translation: [0, 0, 0], ...usual, ...fields });
}

// A box between two corners, in glTF's axes: x east, y up and z south.
export function glbBox(min, max) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [0, 1, 2].map((axis) => ((i >> axis) & 1 ? max : min)[axis]));
  const sides = ['0231', '4576', '0154', '2673', '0462', '1375'];
  const indices = sides.flatMap((side) => [0, 1, 2, 0, 2, 3].map((corner) => Number(side[corner])));
  const binary = Buffer.concat([Float32Array.from(corners), Uint16Array.from(indices)].map((a) => Buffer.from(a.buffer)));
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0.6, 0.1, 0.1, 1] } }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 8, type: 'VEC3', min, max },
      { bufferView: 1, componentType: 5123, count: 36, type: 'SCALAR' },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 96 },
      { buffer: 0, byteOffset: 96, byteLength: 72 },
    ],
    buffers: [{ byteLength: binary.length }],
  });
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const chunk = (type, bytes) => Buffer.concat([words(bytes.length), Buffer.from(type), bytes]);
  const body = Buffer.concat([chunk('JSON', Buffer.from(text.padEnd((text.length + 3) & ~3))), chunk('BIN\0', binary)]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + body.length), body]);
}

export const MODEL_REPOSITORY_HOSTS = { '3dmr.eu': repository };
