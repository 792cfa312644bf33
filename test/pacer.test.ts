import { expect, test } from 'vitest';
import { Pacer } from '../src/plumbing/pacer.js';

test('branches whose every step fills a slice take one step between them in an iteration of the event loop', async () => {
  const pacer = new Pacer();
  let iteration = 0;
  let counting = setImmediate(function count() {
    iteration++;
    counting = setImmediate(count);
  });
  const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  const iterationsOfSteps = [];
  const branch = async () => {
    for (let step = 0; step < 3; step++) {
      await pacer.pause();
      iterationsOfSteps.push(iteration);
      block();
    }
  };
  block();
  await Promise.all([branch(), branch(), branch(), branch()]);
  clearImmediate(counting);
  expect(new Set(iterationsOfSteps).size).toBe(12);
});
