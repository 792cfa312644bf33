// `estimate` on this build and on the other, each in a database of its own with the same users.
// `estimate:1000000,mariadb,campaign` names a number of users, storages and programs. Default: 30,000, and all of both.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { storages } from './builds.js';
import { campaignWith } from './campaigns.js';
import { print, times, whole } from './measure.js';
import { buildOther } from './other-build.js';
import { RULES, TODAY, textOf } from './population.js';
import { startChild } from './rig.js';

const USERS = 30_000;
const DAYS = 30;
const RANGE = { source: 'p', from: textOf(TODAY - DAYS), to: textOf(TODAY - 1) };

const habits = {
  rest: { weekdays: ['sun'] },
  weekGoal: 4,
  rewards: [
    ...RULES.rewards,
    { id: 'freeze', count: 'total', every: 5, give: { freezes: 1 } },
    { id: 'weeks', count: 'week_streak', every: 1, give: { points: 30, growth: 10 } },
    { id: 'record', count: 'longest', milestones: { 7: { growth: 5 }, 21: { points: 100 } } },
    { id: 'welcome', count: 'total', firstDays: 7, every: 1, give: { points: 2 } },
  ],
  boosts: [{ id: 'weekend', times: 2, weekdays: ['sat', 'sun'], assets: ['points'] }],
  assets: { growth: { expires: { days: 10 } } },
};

/** The release knows no levels, and ignored the stock. So this stock never runs out, and it plays `levels` without them. */
const programs = {
  plain: { rules: RULES },
  campaign: { rules: campaignWith({ total: 1e6 }) },
  habits: { rules: habits },
  levels: {
    rules: {
      ...habits,
      levels: { asset: 'growth', at: { silver: 15 } },
      boosts: [...habits.boosts, { id: 'silver', times: 1.5, level: 'silver' }],
    },
    forOther: habits,
  },
};

async function inOwnProcess(settings) {
  const { message, stop } = await startChild('estimate-side.ts', settings);
  await stop();
  return message;
}

/** The other build's answer must be all of ours, but for what levels add. Expected prizes are rounded to 12 digits. */
function assertAgree(ours, theirs) {
  const rounded = ({ users, checkIns, totals }) => ({
    users,
    checkIns,
    totals: totals
      .filter(({ rule }) => rule !== 'silver')
      .map(({ rule, asset, amount }) => `${rule} ${asset} ${amount.toPrecision(12)}`),
  });
  assert.deepEqual(rounded(ours), rounded(theirs));
}

export async function estimates(rig, parts = []) {
  const known = [...Object.keys(storages), ...Object.keys(programs)];
  const unknown = parts.find((part) => !known.includes(part) && !/^[1-9]\d*$/.test(part));
  if (unknown) throw new Error(`There is no part "${unknown}". Give a number of users, or ${known.join(', ')}.`);
  const chosen = (all) => {
    const named = Object.keys(all).filter((name) => parts.includes(name));
    return named.length > 0 ? named : Object.keys(all);
  };
  const population = { users: Number(parts.find(Number) ?? USERS), days: DAYS, density: 0.75 };
  const other = buildOther(rig.folder);
  const ownLibrary = fileURLToPath(new URL('../dist/index.js', import.meta.url));

  for (const on of chosen(storages)) {
    const server = await storages[on](rig);
    const [theirSide, ourSide] = await Promise.all(
      [other.library, ownLibrary].map(async (library, index) => {
        const side = { library, storage: await server.storage(`estimate_${on}_${index}`) };
        await inOwnProcess({ ...side, population });
        await server.prepare?.(`estimate_${on}_${index}`);
        return side;
      }),
    );

    const names = chosen(programs);
    const theirs = await inOwnProcess({
      ...theirSide,
      estimates: names.map((name) => ({ rules: programs[name].forOther ?? programs[name].rules, options: RANGE })),
    });
    // Nobody has a day before the range, so `newProgram` changes no answer.
    const ours = await inOwnProcess({
      ...ourSide,
      estimates: names.flatMap((name) =>
        [false, true].map((newProgram) => ({ rules: programs[name].rules, options: { ...RANGE, newProgram } })),
      ),
    });

    const rows = names.flatMap((name, index) => {
      const baseline = theirs[index];
      const sides = { [other.commit]: baseline, 'this build': ours[2 * index], newProgram: ours[2 * index + 1] };
      return Object.entries(sides).map(([side, { answer, ms, waitMs, peakMb }]) => {
        assertAgree(answer, baseline.answer);
        return [`${name}, ${side}`, (ms / 1000).toFixed(1), times(baseline.ms / ms), whole(peakMb), whole(waitMs)];
      });
    });
    print(`Estimates for ${whole(population.users)} users over ${DAYS} days, ${on}`, [
      ['', 'seconds', 'ratio', 'peak MB so far', "a check-in's p99 ms"],
      ...rows,
    ]);
  }
}
