import type { VNode } from 'preact';
import type { Debt } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';
import { Icon } from './icon.js';
import type { Wording } from './wording.js';

/** Explains why less will reach the balance than the user earns. */
export function Debts({ debts, wording: { t, amounts } }: { debts: Debt[]; wording: Wording }): VNode {
  const owed = amounts(sumByAsset(debts.filter(({ rule }) => rule === null)));
  const overpaid = amounts(sumByAsset(debts.filter(({ rule }) => rule !== null)));
  const texts = [
    owed &&
      t(
        `You owe ${owed}: a reward was taken back after you had used it. What you get next repays this first.`,
        `待扣回 ${owed}：有一笔奖励在使用后被撤回，之后的收入将先用于抵扣。`,
      ),
    overpaid &&
      t(`${overpaid} paid earlier will be taken from coming rewards.`, `此前多发的 ${overpaid}将从后续奖励中扣除。`),
  ];
  return (
    <>
      {texts.filter(Boolean).map((text) => (
        <p key={text} class="remark" part="debt">
          <Icon name="undo" />
          {text}
        </p>
      ))}
    </>
  );
}
