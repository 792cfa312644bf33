import type { VNode } from 'preact';
import type { LedgerEntry } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';
import type { Wording } from './wording.js';

/** Opens each pool that the entries drew from, and shows what came out. */
export function Chests({ entries = [], wording }: { entries: LedgerEntry[] | undefined; wording: Wording }): VNode {
  const { t, asset, amounts } = wording;
  const draws = entries.flatMap((entry) => entry.draws ?? []);
  const pools = [...new Set(draws.map(({ pool }) => pool))];
  return (
    <div class={pools.length > 0 ? 'chests' : 'unseen'} aria-live="polite">
      {pools.map((pool) => {
        const own = draws.filter((draw) => draw.pool === pool);
        const won = own.flatMap((draw) => Object.entries(draw.won).map(([asset, amount]) => ({ asset, amount })));
        const prize = amounts(sumByAsset(won));
        const name = own.length > 1 ? amounts({ [pool]: own.length }) : asset(pool, 1);
        return (
          <div key={name} class="chest" part="chest">
            <svg viewBox="0 0 64 64" aria-hidden="true">
              {prize && <path class="rays" d="M42 15l1-7M49 19l6-6M52 27l8-1" />}
              {prize && <circle class="gold" cx="40" cy="27" r="6" />}
              <path class="wood" d="M10 35h44v18a4 4 0 0 1-4 4H14a4 4 0 0 1-4-4z" />
              <path class="gold" d="M27 35h10v7a3 3 0 0 1-3 3h-4a3 3 0 0 1-3-3z" />
              <path class="wood lid" d="M10 35v-4a10 10 0 0 1 10-10h24a10 10 0 0 1 10 10v4z" />
            </svg>
            <p>
              {t(`From your ${name}`, `${name}已开启`)} <b>{prize || t('Nothing this time', '这次没有中奖')}</b>
            </p>
          </div>
        );
      })}
    </div>
  );
}
