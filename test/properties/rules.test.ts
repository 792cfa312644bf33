import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/daybit.js';
import { onStorages } from '../support/storage.js';
import { play } from './play.js';
import { seeded } from './seed.js';
import { story } from './stories.js';

/** `archive` and `verify` read every program, so a long series moves on to a new database. */
const STORIES_PER_DATABASE = 10;

onStorages('all', (storage) => {
  test('random commands, rules, clocks, zones and merges give what a model made of dates gives', async () => {
    const clock = { now: 0 };
    // Each story rolls the same dice every time, so that a failure can be repeated and shrunk.
    let dice = 1;
    const randomInt = (bound) => {
      dice = (dice * 48_271) % 2_147_483_647;
      return dice % bound;
    };
    let stories = 0;
    let daybit;
    const expectSound = async () => expect((await daybit.verify()).problems).toEqual([]);
    const property = fc.asyncProperty(story, async (drawn) => {
      if (stories % STORIES_PER_DATABASE === 0) {
        await daybit?.close();
        const opened = await open(
          { ...(await storage.fresh()), now: () => new Date(clock.now) },
          { mayUpgrade: true, randomInt },
        );
        onTestFinished(() => opened.close());
        daybit = opened;
      }
      dice = 1;
      await play(daybit, clock, `p${stories++}`, drawn);
      if (stories % STORIES_PER_DATABASE === 1) await expectSound();
    });
    await fc.assert(property, seeded(storage.name, storage.name === 'sqlite' ? 22 : 1));
  });
});
