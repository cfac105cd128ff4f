// The login state: key exchange, a proxy's forwarding, compression.
import { constants, createHash, createPublicKey, publicEncrypt, randomBytes } from 'node:crypto';
import { insist, RULE } from './complaint.js';
import * as field from './fields.js';

// A signed big-endian number in hexadecimal.
function serverHash(...parts) {
  const digest = createHash('sha1').update(Buffer.concat(parts)).digest('hex');
  return BigInt.asIntN(160, BigInt(`0x${digest}`)).toString(16);
}

function sendClientInformation(client) {
  const [fullChat, rightHand, allParticles] = [0, 1, 0];
  client.send(
    'client_information',
    [field.string('en_us'), field.u8(client.options.viewDistance), field.varInt(fullChat), field.bool(true)],
    [field.u8(client.options.skinParts), field.varInt(rightHand), field.bool(false), field.bool(true)],
    field.varInt(allParticles),
  );
}

// Answers the server's `hello` through `sendKey`, and encrypts the link from then on.
export function exchangeKeys({ name, link }, reader, sessions, sendKey) {
  const [serverId, der, challenge, authenticate] = [reader.string(20), reader.bytes(), reader.bytes(), reader.bool()];
  const secret = randomBytes(16);
  if (authenticate) sessions?.announce(name, serverHash(Buffer.from(serverId), secret, der));
  const key = createPublicKey({ key: der, format: 'der', type: 'spki' });
  const sealed = (data) => field.bytes(publicEncrypt({ key, padding: constants.RSA_PKCS1_PADDING }, data));
  sendKey(sealed(secret), sealed(challenge));
  link.encrypt(secret);
}

export const loginPackets = {
  login_disconnect(client, reader) {
    const reason = JSON.parse(reader.string(262144));
    const parts = [reason, ...(reason.extra ?? [])].map((part) => part.text ?? part.translate ?? part);
    insist(
      parts.every((part) => typeof part === 'string'),
      RULE.text,
      'the reason is no JSON text',
    );
    client.farewell = parts.join('');
  },

  hello(client, reader) {
    exchangeKeys(client, reader, client.options.sessions, (...fields) => client.send('key', ...fields));
    client.encrypted = true;
  },

  custom_query(client, reader) {
    const [transaction, channel, request] = [reader.varInt(), reader.identifier(), reader.rest()];
    const answer = client.options.answerQuery?.(channel, request);
    client.send('custom_query_answer', field.varInt(transaction), field.bool(answer), answer ?? []);
  },

  login_compression(client, reader) {
    client.link.threshold = reader.varInt();
  },

  login_finished(client, reader) {
    client.profile = { uuid: reader.uuid(), ...reader.profile() };
    if (client.game.since('26.2')) reader.uuid();
    client.send('login_acknowledged');
    client.state = 'configuration';
    client.send('custom_payload', field.string('minecraft:brand'), field.string('vanilla'));
    sendClientInformation(client);
  },
};
