// Rules that can be saved, but may not do what was meant.
import type { ComponentChildren, VNode } from 'preact';
import type { NeverPays, ProgramRules } from '../../../src/index.js';
import { assetsIn } from '../assets.js';
import { listed } from '../format.js';
import { Notice } from '../parts/states.js';
import { t } from '../preferences.js';
import { type Draft, type Place, placeIn } from './draft.js';
import { boardName, boostName, expiryName, itemName, labels, poolName, ruleName, taskName } from './labels.js';

export interface Warning {
  kind: 'never_pays' | 'expired';
  /** Of its box. */
  place: Place;
  name: string;
  text: string;
}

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

const BOXES = {
  rule: ['rewards', ruleName],
  boost: ['boosts', boostName],
  task: ['tasks', taskName],
  item: ['items', itemName],
  pool: ['pools', poolName],
  board: ['boards', boardName],
} as const;

export function warningsOf(draft: Draft, neverPays: NeverPays[], today: string): Warning[] {
  const unpaid = neverPays.flatMap((item): Warning | [] => {
    const [list, nameOf] = BOXES[item.kind];
    const index = draft[list].findIndex(({ id }) => id.trim() === item.id);
    if (index < 0) return [];
    return { kind: 'never_pays', place: placeIn(list, index), name: nameOf(item.id), text: explanationOf(item) };
  });
  const expired = draft.assets.flatMap(({ id, unit, on }, index): Warning | [] => {
    if (draft.wallet || unit !== 'on' || on === '' || on >= today) return [];
    const text = t(
      `${on} is past, so whatever is paid lapses at the end of that same day.`,
      `${on} 已经过去，今后发放的都会在发放当天结束时过期。`,
    );
    return { kind: 'expired', place: placeIn('assets', index), name: expiryName(id), text };
  });
  return [...unpaid, ...expired];
}

export function WarningList({ title, children }: { title: string; children: ComponentChildren[] }): VNode | null {
  if (children.length === 0) return null;
  return (
    <Notice tone="warn">
      <div>
        <b>{title}</b>
        <ul class="warnings">
          {children.map((line, index) => (
            <li key={index}>{line}</li>
          ))}
        </ul>
      </div>
    </Notice>
  );
}

/** With `onShow`, each name leads to its box. */
export function Warnings({ warnings, onShow }: { warnings: Warning[]; onShow?(place: Place): void }): VNode {
  const linesOf = (kind: Warning['kind']): VNode[] =>
    warnings
      .filter((warning) => warning.kind === kind)
      .map(({ place, name, text }) => (
        <>
          {onShow ? (
            <button type="button" class="link" onClick={() => onShow(place)}>
              {name}
            </button>
          ) : (
            name
          )}
          {t(': ', '：')}
          {text}
        </>
      ));
  return (
    <>
      <WarningList title={t('These can never pay', '以下设置永远不会发放奖励')}>{linesOf('never_pays')}</WarningList>
      <WarningList title={t('These expire at once', '以下资产发放当天即过期')}>{linesOf('expired')}</WarningList>
    </>
  );
}

/** Any name makes an asset, so a typo such as "10 point" would make one too. */
export function NewAssets({ saved, edited }: { saved?: ProgramRules; edited?: ProgramRules }): VNode | null {
  const known = assetsIn(saved ?? {});
  const added = listed(assetsIn(edited ?? {}).filter((asset) => !known.includes(asset)));
  if (!saved || !added) return null;
  return (
    <Notice tone="warn">
      {t(`New to this program, so check the spelling: ${added}`, `以下是本活动的新资产，请核对拼写：${added}`)}
    </Notice>
  );
}
