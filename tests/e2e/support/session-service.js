import { createHash } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { serve } from './server.js';
import { listen } from './web-servers.js';
import { configure } from './worlds.js';

// The account that the stand-in holds for a name. Its id is not the offline one.
export function accountOf(name) {
  const id = createHash('sha256').update(name).digest('hex').slice(0, 32);
  const textures = JSON.stringify({ profileId: id, textures: { SKIN: { url: `http://skins.invalid/${name}` } } });
  const skin = { name: 'textures', value: btoa(textures), signature: btoa(`signed for ${name}`) };
  return { id, uuid: id.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'), name, properties: [skin] };
}

// Stands in for the game's session service: it vouches only for a name that has announced the same server hash.
class SessionService {
  #hashes = new Map();
  // Name to a function that may delay the answer, or give { status, body } in its place.
  interceptors = new Map();
  asked = [];

  announce(name, hash) {
    this.#hashes.set(accountOf(name).id, hash);
  }

  async answer(request) {
    const { pathname, searchParams } = new URL(request.url, this.url);
    if (pathname === '/session/minecraft/join') {
      const { selectedProfile, serverId } = await json(request);
      this.#hashes.set(selectedProfile, serverId);
      return { status: 204 };
    }
    if (pathname !== '/session/minecraft/hasJoined') return { status: 404 };
    const name = searchParams.get('username');
    this.asked.push(name);
    const intercepted = await this.interceptors.get(name)?.();
    if (intercepted) return intercepted;
    const { id, properties } = accountOf(name);
    if (this.#hashes.get(id) !== searchParams.get('serverId')) return { status: 204 };
    return { status: 200, body: JSON.stringify({ id, name, properties }) };
  }
}

async function sessionService(t) {
  const service = new SessionService();
  const http = await listen(t, async (request, response) => {
    const { status, body } = await service.answer(request);
    response.writeHead(status, { 'content-type': 'application/json' }).end(body);
  });
  service.url = http.origin;
  return service;
}

// A server that checks who joins, with its stand-in as `sessions`.
export async function serveWithAuth(t, folder, settings = {}) {
  const sessions = await sessionService(t);
  configure(folder, { auth: 'online', session_url: sessions.url, ...settings });
  return Object.assign(await serve(t, folder, { auth: true }), { sessions });
}
