// What issued an asset, and what it was spent on.
import type { VNode } from 'preact';
import type { ProgramRules } from '../../../src/index.js';
import { addAmounts, sum } from '../../../src/plumbing/collections.js';
import { count, listed, percent } from '../format.js';
import { CsvButton } from '../parts/download.js';
import { Panel, Table } from '../parts/panel.js';
import { t } from '../preferences.js';
import { type Books, totalOf } from './rewards-movements.js';

const PAYERS = { rule: 'rewards', boost: 'boosts', task: 'tasks' } as const;
type PayerKind = keyof typeof PAYERS;

/** `id` is null for what no rule, boost, task or item accounts for. */
interface Part {
  id: string | null;
  amount: number;
}

/** The largest first, and then the rest, so that they add up to the total. */
function partsOf({ rows }: Books, field: 'byRule' | 'byItem', total: number): Part[] {
  const named = addAmounts(
    new Map<string, number>(),
    rows.flatMap((row) => Object.entries(row[field])),
  );
  const parts = [...named].map(([id, amount]) => ({ id, amount })).sort((a, b) => b.amount - a.amount);
  return [...parts, { id: null, amount: total - sum([...named.values()]) }].filter(({ amount }) => amount > 0);
}

/** The rows of a table, with the total below them. `namesOf` gives the cells before the amount. */
function withTotal(parts: Part[], namesOf: (part: Part) => string[]): (string | VNode)[][] {
  const total = sum(parts.map(({ amount }) => amount));
  const [first] = parts;
  if (!first) return [];
  const blanks = namesOf(first).slice(1).fill('');
  return [
    ...parts.map((part) => [...namesOf(part), count(part.amount), percent(part.amount / total, 1)]),
    [<b key="name">{t('Total', '合计')}</b>, ...blanks, <b key="total">{count(total)}</b>, ''],
  ];
}

/** `rules` are those of every program that the books cover. An id that they no longer have is of no kind. */
export function Payers({ books, rules }: { books: Books; rules: ProgramRules[] }): VNode {
  const parts = partsOf(books, 'byRule', totalOf(books.rows, 'issued'));
  const names = { rule: t('Rule', '规则'), boost: t('Boost', '加成'), task: t('Task', '任务') };
  const kindsOf = ({ id }: Part): PayerKind[] =>
    (Object.keys(PAYERS) as PayerKind[]).filter((kind) =>
      rules.some((program) => program[PAYERS[kind]]?.some((payer) => payer.id === id)),
    );
  const title = t('What issued it', '发放来源');
  const csv = [
    ['asset', 'id', 'kind', 'issued'],
    ...parts.map((part) => [books.asset, part.id, kindsOf(part).join(' '), part.amount]),
  ];
  return (
    <Panel
      title={title}
      hint={t(
        'A prize counts for the rule or task that gave its draw. The rest is grants, goods and opening balances.',
        '奖品计入送出抽奖机会的规则或任务。“其他”包括手动发放、兑换所得和迁入余额。',
      )}
      actions={<CsvButton name={books.fileName('by-rule')} rows={csv} />}
    >
      <Table
        label={title}
        head={[t('Paid by', '来源'), t('Kind', '类型'), t('Issued', '发放'), t('Share', '占比')]}
        numbersFrom={2}
        rows={withTotal(parts, (part) => [
          part.id ?? t('The rest', '其他'),
          listed(kindsOf(part).map((kind) => names[kind])),
        ])}
        empty={t('Nothing was issued in this range.', '该时间范围内没有发放。')}
      />
    </Panel>
  );
}

export function Purchases({ books }: { books: Books }): VNode {
  const parts = partsOf(books, 'byItem', totalOf(books.rows, 'spent'));
  const title = t('What it was spent on', '消耗去向');
  const csv = [['asset', 'item', 'spent'], ...parts.map(({ id, amount }) => [books.asset, id, amount])];
  return (
    <Panel
      title={title}
      hint={t(
        'Before refunds. The rest is make-ups and other spending.',
        '未扣除退回。“其他”包括补签和商品以外的消耗。',
      )}
      actions={<CsvButton name={books.fileName('by-item')} rows={csv} />}
    >
      <Table
        label={title}
        head={[t('Item', '商品'), t('Spent', '消耗'), t('Share', '占比')]}
        numbersFrom={1}
        rows={withTotal(parts, ({ id }) => [id ?? t('The rest', '其他')])}
        empty={t('Nothing was spent in this range.', '该时间范围内没有消耗。')}
      />
    </Panel>
  );
}
