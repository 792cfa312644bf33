// What a user's balances do not tell: what will lapse, and what will be withheld.
import type { VNode } from 'preact';
import type { Status } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';
import { amountsList, count } from '../format.js';
import { Panel, Table } from '../parts/panel.js';
import { t } from '../preferences.js';

export function Holdings({ status: { expiring, overpaid } }: { status: Status }): VNode | null {
  if (expiring.length + overpaid.length === 0) return null;
  const [expiry, debts] = [t('What expires', '即将过期'), t('Debts', '欠款')];
  const total = amountsList(sumByAsset(expiring));
  return (
    <div class="columns">
      {expiring.length > 0 && (
        <Panel
          title={expiry}
          hint={t(
            `In all: ${total}. Spending uses up what would lapse first.`,
            `合计 ${total}。消费时优先使用最早过期的部分。`,
          )}
        >
          <div class="short-list">
            <Table
              label={expiry}
              head={[t('Usable through', '有效期至'), t('Asset', '资产'), t('Amount', '数量')]}
              numbersFrom={2}
              rows={expiring.map(({ lastDay, asset, amount }) => [lastDay, asset, count(amount)])}
            />
          </div>
        </Panel>
      )}
      {overpaid.length > 0 && (
        <Panel
          title={debts}
          hint={t(
            'What a rule has overpaid is withheld from its next rewards. A debt from a merge or a reversal is repaid by any credit.',
            '规则多发的部分，会从它之后的奖励中抵扣；合并或冲正产生的欠款则由任意入账抵扣。',
          )}
        >
          <Table
            label={debts}
            head={[t('Rule', '规则'), t('Asset', '资产'), t('Amount', '数量')]}
            numbersFrom={2}
            rows={overpaid.map(({ rule, asset, amount }) => [
              rule ?? t('Any credit', '任意入账'),
              asset,
              count(amount),
            ])}
          />
        </Panel>
      )}
    </div>
  );
}
