import { isUtf8 } from 'node:buffer';
import { insist, RULE } from './complaint.js';

const IDENTIFIER = /^([a-z0-9_.-]+:)?[a-z0-9_./-]+$/;

function checkIdentifier(id) {
  insist(IDENTIFIER.test(id), RULE.text, `"${id}" is not an identifier`);
  return id;
}

// Reads the protocol's data types. Running out of bytes, or leaving some, breaks `rule`.
export class Reader {
  offset = 0;

  constructor(buffer, rule = RULE.layout) {
    this.buffer = buffer;
    this.rule = rule;
  }

  get left() {
    return this.buffer.length - this.offset;
  }

  #advance(size) {
    if (size < 0 || size > this.left) insist(false, this.rule, `${size} bytes wanted, ${this.left} left`);
    this.offset += size;
    return this.offset - size;
  }

  end() {
    insist(this.left === 0, this.rule, `${this.left} bytes left over`);
  }

  take = (size) => this.buffer.subarray(this.#advance(size), this.offset);
  rest = () => this.take(this.left);
  bytes = () => this.take(this.varInt());
  u8 = () => this.buffer[this.#advance(1)];
  i8 = () => this.buffer.readInt8(this.#advance(1));
  u16 = () => this.buffer.readUInt16BE(this.#advance(2));
  i16 = () => this.buffer.readInt16BE(this.#advance(2));
  i32 = () => this.buffer.readInt32BE(this.#advance(4));
  i64 = () => this.buffer.readBigInt64BE(this.#advance(8));
  f32 = () => this.#finite(this.buffer.readFloatBE(this.#advance(4)));
  f64 = () => this.#finite(this.buffer.readDoubleBE(this.#advance(8)));
  angle = () => (this.i8() * 360) / 256;
  point = () => ({ x: this.f64(), y: this.f64(), z: this.f64() });
  identifier = () => checkIdentifier(this.string());
  optional = (read) => (this.bool() ? read() : undefined);

  #finite(number) {
    insist(Number.isFinite(number), RULE.range, `a number is ${number}`);
    return number;
  }

  // The game takes any other byte as true, but one is the first sign of a field out of place.
  bool = () => {
    const byte = this.u8();
    insist(byte <= 1, this.rule, `a boolean is ${byte}`);
    return byte === 1;
  };

  varInt = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      insist(shift < 35, this.rule, 'a VarInt is longer than 5 bytes');
      const byte = this.u8();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  };

  varLong = () => {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      insist(shift < 70n, this.rule, 'a VarLong is longer than 10 bytes');
      const byte = this.u8();
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return BigInt.asIntN(64, value);
    }
  };

  // A VarInt from 0 up to, and not including, `count`.
  choice(count, what) {
    const value = this.varInt();
    insist(value >= 0 && value < count, RULE.range, `there is no ${what} ${value}`);
    return value;
  }

  repeat(count, read) {
    insist(count >= 0 && count <= this.left, this.rule, `${count} elements cannot fit in ${this.left} bytes`);
    return Array.from({ length: count }, () => read());
  }

  list = (read) => this.repeat(this.varInt(), read);

  string = (limit = 32767, rule = this.rule) => {
    const bytes = this.bytes();
    insist(isUtf8(bytes), RULE.text, 'a string is not UTF-8');
    const text = bytes.toString();
    insist(text.length <= limit, rule, `"${text}" is longer than ${limit} characters`);
    return text;
  };

  uuid = () =>
    this.take(16)
      .toString('hex')
      .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

  // Signed fields of one long, from its highest bits down.
  bitFields(...widths) {
    const packed = this.i64();
    let shift = 64;
    return widths.map((width) => Number(BigInt.asIntN(width, packed >> BigInt((shift -= width)))));
  }

  position = () => {
    const [x, z, y] = this.bitFields(26, 26, 12);
    return { x, y, z };
  };

  // A name and the properties that carry the skin.
  profile() {
    const name = this.string(16, RULE.players);
    const properties = this.list(() => ({
      name: this.string(64),
      value: this.string(),
      signature: this.optional(() => this.string(1024)),
    }));
    insist(properties.length <= 16, RULE.players, `${name} has ${properties.length} properties`);
    return { name, properties };
  }
}
