import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { onStorages, open } from '../support/storage.js';
import { play } from './play.js';
import { seeded } from './seed.js';
import { story } from './stories.js';

// Each story rolls the same dice every time, so that a failure can be repeated and shrunk.
const dice = vi.hoisted(() => ({ state: 1 }));
vi.mock('node:crypto', async (original) => {
  const crypto = await original();
  const roll = (bound) => {
    dice.state = (dice.state * 48_271) % 2_147_483_647;
    return dice.state % bound;
  };
  // A draw names one bound. Other callers name two.
  return { ...crypto, randomInt: (...bounds) => (bounds.length === 1 ? roll(...bounds) : crypto.randomInt(...bounds)) };
});

/** `archive` and `verify` read every program, so a long series moves on to a new database. */
const STORIES_PER_DATABASE = 10;

onStorages('all', (storage) => {
  test('random commands, rules, clocks, zones and merges give what a model made of dates gives', async () => {
    const clock = { now: 0 };
    let stories = 0;
    let daybit;
    const expectSound = async () => expect((await daybit.verify()).problems).toEqual([]);
    const property = fc.asyncProperty(story, async (drawn) => {
      if (stories % STORIES_PER_DATABASE === 0) {
        await daybit?.close();
        daybit = await open({ ...(await storage.fresh()), now: () => new Date(clock.now) });
      }
      dice.state = 1;
      await play(daybit, clock, `p${stories++}`, drawn);
      if (stories % STORIES_PER_DATABASE === 1) await expectSound();
    });
    await fc.assert(property, seeded(storage.name, storage.name === 'sqlite' ? 22 : 1));
  });
});
