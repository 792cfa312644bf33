import type { VNode } from 'preact';
import type { NeverPays, PreviewDay } from '../../../src/index.js';
import { api } from '../api.js';
import { useLoad } from '../load.js';
import { Notice } from '../parts/states.js';
import { t } from '../preferences.js';
import { type Draft, rulesOf } from './draft.js';
import { boardName, boostName, itemName, labels, poolName, ruleName, taskName } from './labels.js';

/** The server's own messages name keys of the rules, where these name the fields of the form. */
function explanationOf({ reason, part }: NeverPays): string {
  const { maxFreezes } = labels();
  const explanations: Record<NeverPays['reason'], string> = {
    no_day: t('The program runs on none of its days.', '它的生效日期都不在活动期间内。'),
    date_outside: t(`The program does not run on ${part}.`, `${part} 不在活动期间内。`),
    out_of_reach: t(
      `A user who begins with the program cannot reach ${part}, and is paid nothing from there on.`,
      `从活动开始才参加的用户，计数最多也到不了 ${part}，拿不到从这一档起的奖励。`,
    ),
    gives_nothing: t('It gives nothing.', '没有设置任何奖励。'),
    no_room: t(`It gives freezes, but “${maxFreezes}” is 0.`, `奖励中有保护卡，但“${maxFreezes}”为 0。`),
    covers_nothing: part
      ? t(`No rule that it covers pays ${part} on its days.`, `在它生效的日子里，适用的规则都不发放 ${part}。`)
      : t('It covers no reward on its days.', '在它生效的日子里，没有可加成的奖励。'),
    rounds_to_zero: t(
      `It adds less than 1 to ${part}, which is rounded down to 0.`,
      `多发的 ${part} 不足 1，向下取整后为 0。`,
    ),
    level_out_of_reach: t(
      `These rules give too little to reach the level ${part}.`,
      `仅靠这些规则发放的资产，用户达不到等级 ${part}。`,
    ),
    too_many_freezes: t(
      `It costs or gives more freezes than “${maxFreezes}”.`,
      `消耗或发放的保护卡超过了“${maxFreezes}”。`,
    ),
    no_stock: part
      ? t(`The stock of the prize ${part} is 0.`, `奖品 ${part} 的库存为 0。`)
      : t('Its stock is 0.', '库存为 0。'),
    misspelt: t(
      `No rule opens it, but a rule gives an asset called ${part}. Check the spelling.`,
      `没有规则会开启这个奖池，却有规则发放名称相近的资产 ${part}，请核对拼写。`,
    ),
    misspelt_asset: t(
      `No rule gives its asset, but one gives ${part}. Check the spelling.`,
      `没有规则发放它统计的资产，却有规则发放名称相近的 ${part}，请核对拼写。`,
    ),
    no_goal: t('It ranks progress, but the program has no daily goal.', '它统计的是进度，但活动没有设置每日目标。'),
    ranks_nothing: t(`It ranks freezes, but “${maxFreezes}” is 0.`, `它统计的是保护卡，但“${maxFreezes}”为 0。`),
  };
  return explanations[reason];
}

const NAMES = { rule: ruleName, boost: boostName, task: taskName, item: itemName, pool: poolName, board: boardName };

/** It asks with the program's own first day, which the preview of a running campaign leaves out. */
async function readNeverPays(draft: Draft): Promise<NeverPays[]> {
  const [first] = await api<PreviewDay[]>('program-previews', { body: { rules: rulesOf(draft), days: 1 } });
  return first?.neverPays ?? [];
}

/** Rules that are not sound show nothing here. The preview says what is wrong with them. */
export function NeverPaysNotice({ draft }: { draft: Draft }): VNode | null {
  const { last, error } = useLoad(() => readNeverPays(draft), [draft], { delayMs: 250 });
  if (error || !last?.length) return null;
  return (
    <Notice tone="warn">
      <div>
        <b>{t('These can never pay', '以下设置永远不会发放奖励')}</b>
        <ul>
          {last.map((item) => (
            <li key={item.message}>
              {NAMES[item.kind](item.id)}
              {t(': ', '：')}
              {explanationOf(item)}
            </li>
          ))}
        </ul>
      </div>
    </Notice>
  );
}
