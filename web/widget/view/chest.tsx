import type { VNode } from 'preact';
import { sumByAsset } from '../../shared/words.js';
import type { ViewProps } from './view-props.js';

/** Opens the pools that the last write drew from, and shows what came out. */
export function Chests({ session, snapshot: { rules }, wording: { t, asset, amounts } }: ViewProps): VNode {
  const { write, result } = session.state.attempt ?? {};
  const rewards = result?.outcome === 'recorded' ? result.rewards : undefined;
  // A draw that wins nothing is not in the answer. Only the rewards promised for that day show that there was a draw.
  const promised = write && write.day === result?.day ? write.promised.map((reward) => reward.asset) : [];
  const pools = Object.keys(rules.pools ?? {}).filter(
    (pool) => rewards && (promised.includes(pool) || rewards.some((reward) => reward.pool === pool)),
  );
  return (
    <div class={pools.length > 0 ? 'chests' : 'unseen'} aria-live="polite">
      {pools.map((pool) => {
        const prize = amounts(sumByAsset(rewards?.filter((reward) => reward.pool === pool) ?? []));
        return (
          <div key={pool} class="chest" part="chest">
            <svg viewBox="0 0 64 64" aria-hidden="true">
              {prize && <path class="rays" d="M42 15l1-7M49 19l6-6M52 27l8-1" />}
              {prize && <circle class="gold" cx="40" cy="27" r="6" />}
              <path class="wood" d="M10 35h44v18a4 4 0 0 1-4 4H14a4 4 0 0 1-4-4z" />
              <path class="gold" d="M27 35h10v7a3 3 0 0 1-3 3h-4a3 3 0 0 1-3-3z" />
              <path class="wood lid" d="M10 35v-4a10 10 0 0 1 10-10h24a10 10 0 0 1 10 10v4z" />
            </svg>
            <p>
              {t(`From your ${asset(pool, 1)}`, `${asset(pool, 1)}已开启`)}{' '}
              <b>{prize || t('Nothing this time', '这次没有中奖')}</b>
            </p>
          </div>
        );
      })}
    </div>
  );
}
