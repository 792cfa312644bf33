import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canPack, decodeRows, decodeSlots, encodeRows, encodeSlots } from '../../src/formats/ledger-pack.js';
import { seeded } from './seed.js';

const between = (min, max) => fc.oneof(fc.integer({ min, max }), fc.constantFrom(min, max));
const int = between(-(2 ** 31), 2 ** 31 - 1);
const slot = fc.oneof(fc.nat(3), between(0, 2 ** 31 - 1));
const instant = between(1 - 2 ** 48, 2 ** 48 - 1);
const text = fc.oneof(fc.constantFrom('', '[]', '\ufeff\0'), fc.string({ unit: 'binary' }));
const rows = fc.array(
  fc.record(
    {
      filed_day: between(0, 84_005),
      slot,
      version: between(1, 2 ** 40 - 1),
      previous_day: fc.option(int),
      at_ms: instant,
      written_ms: fc.option(instant),
      rules_version: fc.option(int),
      day: fc.option(int),
      kind: text,
      changes: text,
      details: fc.option(text),
      note: fc.option(text),
      booked_day: fc.option(int),
      wallet_version: fc.option(between(1, 2 ** 48 - 1)),
    },
    { noNullPrototype: true },
  ),
  { minLength: 1, maxLength: 40 },
);
const DAMAGED = expect.objectContaining({ code: 'damaged' });

test('a pack gives back its rows and its slots exactly', () => {
  fc.assert(
    fc.property(rows, fc.uniqueArray(slot, { minLength: 1 }), (given, slots) => {
      expect(given.every(canPack)).toBe(true);
      expect(decodeRows('a', encodeRows('a', given))).toEqual(given);
      slots.sort((a, b) => a - b);
      expect(decodeSlots('a', encodeSlots('a', slots))).toEqual(slots);
    }),
    seeded('ledger pack', 200),
  );
});

test('a pack with a changed byte, without its end or under another name is damaged', () => {
  fc.assert(
    fc.property(rows, fc.nat(), fc.integer({ min: 1, max: 255 }), (given, place, bits) => {
      const pack = encodeRows('a', given);
      const at = place % pack.length;
      expect(() => decodeRows('b', pack)).toThrow(DAMAGED);
      expect(() => decodeRows('a', pack.subarray(0, at))).toThrow(DAMAGED);
      pack[at] ^= bits;
      expect(() => decodeRows('a', pack)).toThrow(DAMAGED);
    }),
    seeded('damaged ledger pack', 200),
  );
});
