import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/daybit.js';
import { onStorages, TWO_PER_ENGINE } from '../support/storage.js';
import { reached } from './model/reached.js';
import { play } from './play.js';
import { seeded } from './seed.js';
import { story } from './stories.js';

/** `archive` and `verify` read every program, so a long series moves on to a new database. */
const STORIES_PER_DATABASE = 5;
/** A series as long as this, which DAYBIT_TEST_RUNS asks for, must reach every rare branch. */
const LONG_SERIES = 200;

onStorages(TWO_PER_ENGINE, (storage) => {
  test('random commands, rules, clocks, zones, merges and erasures give what a model made of dates gives', async () => {
    const clock = { now: 0 };
    // Each story rolls the same dice every time, so that a failure can be repeated and shrunk.
    let dice = 1;
    const randomInt = (bound) => {
      dice = (dice * 48_271) % 2_147_483_647;
      return dice % bound;
    };
    let stories = 0;
    let daybit;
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
    });
    await fc.assert(property, seeded(storage.name, storage.name === 'sqlite' ? 22 : 1));
    if (stories >= LONG_SERIES) expect(Object.keys(reached).filter((branch) => reached[branch] === 0)).toEqual([]);
  });
});
