import { expect, test } from 'vitest';
import { Pacer } from '../src/plumbing/pacer.js';

test('branches whose every step fills a slice take one step between them in a turn of the event loop', async () => {
  const pacer = new Pacer();
  let turn = 0;
  let counting = setImmediate(function count() {
    turn++;
    counting = setImmediate(count);
  });
  const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  const turnsOfSteps = [];
  const branch = async () => {
    for (let step = 0; step < 3; step++) {
      await pacer.pause();
      turnsOfSteps.push(turn);
      block();
    }
  };
  block();
  await Promise.all([branch(), branch(), branch(), branch()]);
  clearImmediate(counting);
  expect(new Set(turnsOfSteps).size).toBe(12);
});
