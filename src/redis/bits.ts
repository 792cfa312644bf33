// This file owns the bit order of Redis, as SETBIT counts it: offset 0 is the top bit of the first byte.

/** The offsets must be ascending. */
export function toRedisBits(offsets: Uint32Array): Buffer {
  const bytes = Buffer.alloc(((offsets.at(-1) ?? 0) >> 3) + 1);
  for (const offset of offsets) bytes[offset >> 3] = (bytes[offset >> 3] ?? 0) | (128 >> (offset & 7));
  return bytes;
}

export function fromRedisBits(bytes: Buffer): number[] {
  const offsets: number[] = [];
  for (let index = 0; index < bytes.length; index++) {
    for (let rest = bytes[index] ?? 0; rest !== 0; rest &= 255 >> (Math.clz32(rest) - 23)) {
      offsets.push(index * 8 + Math.clz32(rest) - 24);
    }
  }
  return offsets;
}
