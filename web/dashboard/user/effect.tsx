// What a write would do to a user, from its dry run.
import type { VNode } from 'preact';
import type { Amounts, Status, WriteResult } from '../../../src/index.js';
import type { Call } from '../../shared/http.js';
import { dayCount, sumByAsset } from '../../shared/words.js';
import { api } from '../api.js';
import { amountsList, signed } from '../format.js';
import { t } from '../preferences.js';
import { levelName, weekCount } from './figures.js';
import { balanceOf, readStatus, routeOf, type Subject } from './profile.js';

type Step<Value> = [before: Value, after: Value];

export interface Effect extends Pick<WriteResult, 'outcome' | 'reason'> {
  /** The signed changes. */
  balances: Amounts;
  debts: Amounts;
  /** By pool. A dry run draws nothing. */
  draws: Amounts;
  streak: Step<number>;
  weekStreak: Step<number | undefined>;
  level: Step<string | null | undefined>;
}

export interface Preview {
  effect: Effect;
  after: Status;
}

function mapAmounts(amounts: Amounts, change: (amount: number, asset: string) => number): Amounts {
  const changed = Object.entries(amounts).map(([asset, amount]) => [asset, change(amount, asset)]);
  return Object.fromEntries(changed);
}

function positive(amounts: Amounts): Amounts {
  return Object.fromEntries(Object.entries(amounts).filter(([, amount]) => amount > 0));
}

function difference(before: Amounts, after: Amounts): Amounts {
  const changes = new Map(Object.entries(after));
  for (const [asset, amount] of Object.entries(before)) changes.set(asset, (changes.get(asset) ?? 0) - amount);
  return Object.fromEntries([...changes].filter(([, amount]) => amount !== 0));
}

/** A dry run has no ledger entry, so its amounts are the difference between the status before and after. */
export async function readPreview(subject: Subject, part: string, dryRun: Call, pools: string[]): Promise<Preview> {
  const before = await readStatus(subject);
  const { outcome, reason, rewards, status: after } = await api<WriteResult>(routeOf(subject) + part, dryRun);
  const effect: Effect = {
    outcome,
    reason,
    balances: difference(before.balances, after.balances),
    debts: difference(sumByAsset(before.overpaid), sumByAsset(after.overpaid)),
    draws: sumByAsset(rewards.filter(({ asset }) => pools.includes(asset))),
    streak: [before.streak, after.streak],
    weekStreak: [before.week?.streak, after.week?.streak],
    level: [before.level?.id, after.level?.id],
  };
  return { effect, after };
}

/** One line of a list of facts. It is left out if it has no value. */
export function Fact({ name, value, detail }: { name: string; value: string; detail?: string }): VNode | null {
  if (!value) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>
        {value}
        {detail && <p class="quiet">{detail}</p>}
      </dd>
    </>
  );
}

export function EffectList({ preview, withStreak }: { preview: Preview; withStreak?: boolean }): VNode {
  const { balances, debts, draws, streak, weekStreak, level } = preview.effect;
  const left = amountsList(mapAmounts(balances, (_, asset) => balanceOf(preview.after, asset)));
  return (
    <dl class="facts">
      <Fact
        name={t('Balances', '余额')}
        value={amountsList(balances, signed) || t('No change', '不变')}
        detail={left && t(`leaves ${left}`, `之后为 ${left}`)}
      />
      <Fact
        name={t('New debt', '新增欠款')}
        value={amountsList(positive(debts))}
        detail={t('taken from what they earn later', '将从之后的入账中抵扣')}
      />
      <Fact name={t('Debt repaid', '抵扣欠款')} value={amountsList(positive(mapAmounts(debts, (amount) => -amount)))} />
      <Fact name={t('Draws', '抽奖')} value={amountsList(draws)} />
      {withStreak && <Fact name={t('Streak', '连签')} value={streak.map((days) => dayCount(t, days)).join(' → ')} />}
      {withStreak && weekStreak[0] !== undefined && (
        <Fact
          name={t('Weekly streak', '连续达标')}
          value={weekStreak.map((weeks = 0) => weekCount(weeks)).join(' → ')}
        />
      )}
      {level[0] !== level[1] && <Fact name={t('Level', '等级')} value={level.map(levelName).join(' → ')} />}
    </dl>
  );
}
